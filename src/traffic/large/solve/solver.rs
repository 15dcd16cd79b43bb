//! Lets the search and the SAT solver take turns until their bounds meet.
//!
//! Turns are measured in work and never by the clock, so the plan is the same on every machine.

use super::model::Model;
use super::sat::{Bounds, Planner};
use super::search::{Progress, Search};
use crate::parallel::{Budget, SolveError, Undecided};
use crate::puzzle::Metric;
use crate::text::counted;
use crate::traffic::large::board::{LargeBoard, Slide};
use crate::traffic::large::replay::Replay;
use crate::traffic::search::solver::solution;
use crate::traffic::search::strategy::Strategy;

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
    pub const BOTH: Self = Self { search: true, sat: true };
}

/// A proved and replayed solution. Its last slide takes the own car to the edge, and may be of 0 squares.
pub(crate) struct Solution {
    pub slides: Vec<Slide>,
    pub cost: usize,
}

/// An optimal solution, or `None` if the own car is trapped.
pub(crate) fn solve(
    board: &LargeBoard,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<Solution>, SolveError> {
    let Some(small) = board.to_small().filter(|_| metric == Metric::Moves) else {
        return solve_with(board, metric, Methods::BOTH, budget);
    };
    let Some(moves) = solution(&small, Strategy::DEFAULT, budget)? else { return Ok(None) };
    let mut letters: Vec<_> = small.vehicles().iter().map(|vehicle| vehicle.letter).collect();
    letters[1..].sort_unstable();
    let index = |letter| letters.iter().position(|&other| other == letter).expect("a letter of this board");
    let mut slides: Vec<_> =
        moves.iter().map(|it| Slide { vehicle: index(it.letter), distance: it.distance.into() }).collect();
    slides.last_mut().into_iter().for_each(|last| last.distance -= board.own_car().length as isize);
    verified(board, slides, moves.len(), metric).map(Some)
}

pub(crate) fn solve_with(
    board: &LargeBoard,
    metric: Metric,
    methods: Methods,
    budget: &mut Budget,
) -> Result<Option<Solution>, SolveError> {
    if board.has_exit_in_line() && board.distance_to_exit() == 0 {
        return Ok(Some(Solution {
            slides: vec![Slide { vehicle: 0, distance: 0 }],
            cost: usize::from(metric == Metric::Moves),
        }));
    }
    let Some(model) = board.has_exit_in_line().then(|| Model::of(&board.facing_east(), metric)).flatten()
    else {
        return Ok(None);
    };
    let mut bounds = Bounds { lower: 1, best: None };
    let ending = close_bounds(&model, methods, &mut bounds, budget);
    let on_board = |slide: &Slide| Slide { vehicle: model.sliders[slide.vehicle].index, ..*slide };
    let best = bounds
        .best
        .as_ref()
        .map(|(plan, cost)| verified(board, plan.iter().map(on_board).collect(), *cost, metric))
        .transpose()?;
    match ending {
        Ok(()) => Ok(best),
        Err(cause) => Err(SolveError::Undecided(Box::new(Undecided {
            cause,
            summary: describe(&bounds, metric),
            lower: bounds.lower,
            upper: bounds.upper(),
            best: best.map(|best| board.witness(&best, metric)),
        }))),
    }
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
            budget.show(|| describe(bounds, model.metric));
        }
        states = conflicts * STATES_PER_CONFLICT;
        conflicts = (2 * conflicts).min(MAX_TURN_CONFLICTS);
    }
    Ok(())
}

fn describe(bounds: &Bounds, metric: Metric) -> String {
    match bounds.upper() {
        Some(upper) => format!("it takes from {} to {}", bounds.lower, counted(upper, metric.unit())),
        None => format!("it takes at least {}, if it can be solved", counted(bounds.lower, metric.unit())),
    }
}

/// Turns slides on the board facing east into slides on the board itself, and replays them there.
fn verified(
    board: &LargeBoard,
    mut slides: Vec<Slide>,
    cost: usize,
    metric: Metric,
) -> Result<Solution, SolveError> {
    for slide in slides
        .iter_mut()
        .filter(|it| board.vehicles[it.vehicle].is_horizontal == board.own_car().is_horizontal)
    {
        slide.distance *= board.exit.sign();
    }
    let mut replay = Replay::new(board);
    let is_legal = board.drive_off(&slides).all(|slide| replay.play(slide).is_ok());
    if is_legal && replay.has_left && replay.cost(metric) == cost {
        Ok(Solution { slides, cost })
    } else {
        Err(SolveError::Refused("the solution does not replay, which is a bug".into()))
    }
}

impl LargeBoard {
    /// The slides of a solution, with the last one carried on until the own car is off the board.
    pub(crate) fn drive_off<'a>(&self, slides: &'a [Slide]) -> impl Iterator<Item = Slide> + use<'a> {
        let beyond = self.exit.sign() * self.own_car().length as isize;
        let extended = move |(index, &slide): (usize, &Slide)| Slide {
            distance: slide.distance + if index + 1 == slides.len() { beyond } else { 0 },
            ..slide
        };
        slides.iter().enumerate().map(extended)
    }

    /// The slides that a metric counts: the own car leaves under moves, and stops at the edge under steps.
    pub(crate) fn counted_slides(&self, solution: &Solution, metric: Metric) -> Vec<Slide> {
        match metric {
            Metric::Moves => self.drive_off(&solution.slides).collect(),
            Metric::Steps => solution.slides.iter().copied().filter(|slide| slide.distance != 0).collect(),
        }
    }

    pub(crate) fn spell(&self, slide: Slide) -> String {
        format!("{}{:+}", self.names[slide.vehicle], slide.distance)
    }

    pub(crate) fn witness(&self, solution: &Solution, metric: Metric) -> Vec<String> {
        self.counted_slides(solution, metric).into_iter().map(|slide| self.spell(slide)).collect()
    }
}
