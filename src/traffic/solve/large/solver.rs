//! Lets the search and the SAT solver take turns until their bounds meet.
//!
//! Turns are measured in work and never by the clock, so the plan is the same on every machine.

use super::model::Model;
use super::sat::{Bounds, Planner};
use super::search::{Progress, Search};
use crate::parallel::{Budget, SolveError};
use crate::traffic::board::Position;
use crate::traffic::options::Metric;

/// The search gets this many states before a formula is built at all.
const FIRST_STATES: u64 = 8_000;
/// SAT slows down with depth, so a board that is by then known to be deeper than this gets more states first.
const SHALLOW_COST: usize = 9;
const DEEP_STATES: u64 = 100_000;
/// About as many states take as long as one conflict.
const STATES_PER_CONFLICT: u64 = 60;
const FIRST_CONFLICTS: u64 = 1_000;
const MAX_TURN_CONFLICTS: u64 = 50_000;
/// A board that is still open after this many conflicts is given up, so that every run ends.
const MAX_CONFLICTS: u64 = 4_000_000;

/// Which solvers take part. Tests use each alone.
#[derive(Clone, Copy)]
pub(crate) struct Methods {
    pub search: bool,
    pub sat: bool,
}

impl Methods {
    pub const ALL: Self = Self { search: true, sat: true };
}

/// Bounds the cost of a board whose exit is in the east. Unless there is an error, the best plan is optimal, or there
/// is none and the board is trapped.
pub(crate) fn solve(
    board: &Position,
    metric: Metric,
    methods: Methods,
    budget: &mut Budget,
) -> (Bounds, Result<(), SolveError>) {
    let mut bounds = Bounds { lower: 1, best: None };
    let Some(model) = Model::of(board, metric) else { return (bounds, Ok(())) };
    let ending = close_bounds(&model, methods, &mut bounds, budget);
    for slide in bounds.best.iter_mut().flat_map(|(plan, _)| plan) {
        slide.vehicle = model.sliders[slide.vehicle].index;
    }
    (bounds, ending)
}

/// On success the best plan is optimal, or there is none and the board is trapped.
fn close_bounds(
    model: &Model,
    mut methods: Methods,
    bounds: &mut Bounds,
    budget: &mut Budget,
) -> Result<(), SolveError> {
    let (mut search, mut planner, limits) = (Search::new(model), Planner::new(model), budget.clone());
    let (mut states, mut conflicts, mut spent) = (FIRST_STATES, FIRST_CONFLICTS, 0);
    while !bounds.have_met() {
        if methods.search {
            let mut progress = search.advance(states, budget);
            if spent == 0 && matches!(progress, Ok(Progress::Paused)) && search.lower_bound > SHALLOW_COST {
                progress = search.advance(DEEP_STATES, budget);
            }
            bounds.lower = bounds.lower.max(search.lower_bound);
            match progress? {
                Progress::Solved(plan) => bounds.best = Some((plan, bounds.lower)),
                Progress::Trapped => return Ok(()),
                Progress::TooLarge => methods.search = false,
                Progress::Paused => {}
            }
        } else if !methods.sat {
            return Err(SolveError::Refused("no answer within the limits on memory and work".into()));
        }
        if methods.sat && !bounds.have_met() {
            spent += conflicts;
            budget.states += conflicts * STATES_PER_CONFLICT;
            methods.sat = planner.advance(conflicts, bounds, &limits)? && spent < MAX_CONFLICTS;
            budget.show(|| bounds.describe(model.metric));
        }
        states = conflicts * STATES_PER_CONFLICT;
        conflicts = (2 * conflicts).min(MAX_TURN_CONFLICTS);
    }
    Ok(())
}
