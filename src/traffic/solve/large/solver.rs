//! Lets the methods take turns until the bounds meet, or until one proves the board trapped.
//!
//! Turns are measured in work and never by the clock, so the plan does not depend on the threads or their speed.

use super::bounds::Bounds;
use super::cores::Cores;
use super::lanes::Progress;
use super::model::Model;
use super::search::Search;
use super::{pairs, subset};
use crate::parallel::{Allowance, Budget, MemoryCap, SolveError};
use crate::traffic::board::Position;
use crate::traffic::options::Metric;
use crate::traffic::solve::axis::Axis;

/// Turns are counted in units. In one, the search stores a child, and SAT does this much work.
const SAT_WORK: u64 = 120;
const MAX_TURN: u64 = 2_000_000;
/// A board that is still open after this many units is given up, so that every run ends.
const MAX_UNITS: u64 = 2_000_000_000;

/// Which methods take part. Tests use each alone, and all with short turns.
#[derive(Clone, Copy)]
pub(crate) struct Methods {
    /// The axes along which the lane search runs.
    pub axes: &'static [Axis],
    pub pairs: bool,
    pub sat: bool,
    /// The search starts again on a subset once SAT has refuted this many rounds, and again at twice as many.
    pub subset_rounds: usize,
    /// The length of the first turn, in units.
    pub first_turn: u64,
    /// See [`Bounds::good_enough`].
    pub good_enough: usize,
    /// In place of the cap of the process.
    pub memory: Option<&'static MemoryCap>,
}

impl Methods {
    pub const ALL: Self = Self {
        axes: &[Axis::Vertical, Axis::Horizontal],
        pairs: true,
        sat: true,
        subset_rounds: 24,
        first_turn: 2_000,
        good_enough: 0,
        memory: None,
    };
}

/// Bounds the cost of a board whose exit is in the east. Unless there is an error, the best plan is optimal or good enough, or there
/// is none and the board is trapped.
pub(crate) fn solve(
    board: &Position,
    metric: Metric,
    methods: Methods,
    budget: &mut Budget,
) -> (Bounds, Result<(), SolveError>) {
    let mut bounds = Bounds { lower: 1, good_enough: methods.good_enough, ..Bounds::default() };
    let Some(model) = Model::of(board, metric) else { return (bounds, Ok(())) };
    let ending = close_bounds(&model, methods, &mut bounds, budget);
    for slide in bounds.best.iter_mut().flat_map(|(plan, _)| plan) {
        slide.vehicle = model.sliders[slide.vehicle].index;
    }
    (bounds, ending)
}

fn close_bounds(
    model: &Model,
    mut methods: Methods,
    bounds: &mut Bounds,
    budget: &mut Budget,
) -> Result<(), SolveError> {
    let axes = methods.axes;
    let mut search = (!axes.is_empty()).then(|| Search::among(model, axes, vec![0], 0));
    let mut cores = None::<Cores>;
    let mut memory = Allowance::new(methods.memory.unwrap_or_else(MemoryCap::shared));
    let mut turn = methods.first_turn;
    let end = budget.states + MAX_UNITS;
    while budget.states < end && (search.is_some() || methods.sat || methods.pairs) {
        // The method with the higher bound gets most of the turn. Only the search can prove a board trapped, so it
        // keeps a fair share until there is a plan.
        let sat_bound = cores.as_ref().map(|cores| cores.lower_bound);
        let (search_turn, sat_turn) = match search.as_ref().map(|search| search.lower_bound) {
            bound if bound > sat_bound => (turn, turn / 4),
            _ if bounds.best.is_some() => (turn / 8, turn),
            _ => (turn / 2, turn),
        };
        if let Some(running) = &mut search {
            memory.bytes_elsewhere = cores.as_ref().map_or(0, Cores::bytes);
            let progress = running.advance(1 + search_turn, &mut memory, budget);
            bounds.lower = bounds.lower.max(running.lower_bound);
            if !record(progress?, model, bounds) {
                search = None;
            }
        }

        memory.bytes_elsewhere = search.as_ref().map_or(0, Search::bytes);
        if !bounds.is_decided() && methods.sat {
            budget.states += sat_turn;
            methods.sat = cores.get_or_insert_with(|| Cores::new(model)).advance(
                1 + sat_turn * SAT_WORK,
                bounds,
                &mut memory,
                budget,
            )?;
            cores.take_if(|_| !methods.sat);
        }
        // The pairs take a time that is cubic in the vehicles, so they wait until the turns are about as long.
        if methods.pairs && turn >= (model.sliders.len() as u64).pow(3) / 8 {
            methods.pairs = false;
            bounds.is_trapped =
                bounds.is_trapped || bounds.best.is_none() && pairs::proves_trapped(model, budget)?;
        }
        if let Some(cores) = &cores
            && let Some(search) = &mut search
            && bounds.best.is_none()
            && !bounds.is_trapped
            && cores.lower_bound > methods.subset_rounds
        {
            *search = Search::among(
                model,
                axes,
                subset::trapping_vehicles(model, methods.subset_rounds, budget)?,
                search.lower_bound,
            );
            methods.subset_rounds *= 2;
        }
        if bounds.is_decided() {
            return Ok(());
        }
        budget.show(|| bounds.describe(model.metric));
        turn = (turn + turn.div_ceil(2)).min(MAX_TURN);
    }
    Err(SolveError::Refused("no answer within the limits on memory and work".into()))
}

/// Notes what a search has found, and returns false if it has run out of memory.
fn record(progress: Progress, model: &Model, bounds: &mut Bounds) -> bool {
    match progress {
        Progress::Solved(plan) => bounds.lower = bounds.offer(plan, model.metric),
        Progress::Trapped => bounds.is_trapped = true,
        Progress::Paused => {}
        Progress::TooLarge => return false,
    }
    true
}
