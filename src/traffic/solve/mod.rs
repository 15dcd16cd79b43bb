//! Picks the solver for a board, and puts its plan into the board's own names and orientation.

pub(crate) mod axis;
pub(crate) mod large;
pub(crate) mod packed;

use self::large::solver::Methods;
use self::packed::board::Packed;
use self::packed::strategy::Strategy;
use super::board::Position;
use super::options::Metric;
use super::vehicle::{Move, Slide};
use crate::parallel::{Budget, SolveError};
use crate::plan::Undecided;

#[inline]
pub(crate) fn packed_distance(
    board: &Packed,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    packed::solver::distance(board, metric, Strategy::DEFAULT, budget)
}

#[inline]
pub(crate) fn packed_solution(
    board: &Packed,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    packed::solver::solution(board, metric, Strategy::DEFAULT, budget)
}

/// The least cost, or `None` if the own car is trapped.
pub(crate) fn distance(
    board: &Position,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    match board.packed().filter(|_| board.arrival.is_none()) {
        Some(packed) => packed_distance(&packed, metric, budget),
        None => Ok(solution(board, metric, budget)?.map(|moves| cost(&moves, metric))),
    }
}

/// Like [`distance`], for a caller to whom all costs up to `good_enough` are alike. Any of those may stand for another.
pub(crate) fn rough_distance(
    board: &Position,
    metric: Metric,
    good_enough: usize,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    match board.packed() {
        Some(packed) => packed_distance(&packed, metric, budget),
        None => Ok(solution_by(Methods { good_enough, ..Methods::ALL }, board, metric, budget)?
            .map(|moves| cost(&moves, metric))),
    }
}

pub(crate) fn cost(moves: &[Move], metric: Metric) -> u32 {
    metric.cost(moves.iter().map(|step| step.distance as isize)) as u32
}

/// An optimal solution, or `None` if the own car is trapped. The car leaves in moves, and stops at the edge in steps.
pub(crate) fn solution(
    board: &Position,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    let Some(packed) = board.packed().filter(|_| board.arrival.is_none()) else {
        return solution_by(Methods::ALL, board, metric, budget);
    };
    let Some(moves) = packed_solution(&packed, metric, budget)? else { return Ok(None) };
    let index =
        |step: &Move| if &step.name == "x" { 0 } else { step.vehicle() as usize - usize::from(b'a') + 1 };
    let mut slides: Vec<_> =
        moves.iter().map(|it| Slide { vehicle: index(it), distance: it.distance as isize }).collect();
    if metric == Metric::Moves {
        slides[moves.len() - 1].distance -= board.own_car().length as isize;
    }
    replayed(board, slides, metric).map(Some)
}

/// [`solution`], by these methods of the solver for any size.
pub(crate) fn solution_by(
    methods: Methods,
    board: &Position,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    if board.arrival.is_some() {
        return Ok(Some(Vec::new()));
    } else if board.is_solved() {
        return replayed(board, vec![Slide { vehicle: 0, distance: 0 }], metric).map(Some);
    } else if !board.has_exit_in_line() {
        return Ok(None);
    }
    let (bounds, ending) = large::solver::solve(&board.facing_east(), metric, methods, budget);
    let message = bounds.describe(metric);
    let at_most = bounds.upper().map(|cost| cost as u32);
    let best = bounds.best.map(|(plan, _)| replayed(board, plan, metric)).transpose()?;
    let Err(cause) = ending else { return Ok(best) };
    let bounds = Undecided { at_least: bounds.lower as u32, at_most, best, message };
    Err(SolveError::Undecided(Box::new((cause, bounds))))
}

/// Turns slides on the board facing east into moves on the board itself, and replays them there.
///
/// The last slide takes the own car to the edge, and may be of 0 squares.
fn replayed(board: &Position, mut slides: Vec<Slide>, metric: Metric) -> Result<Vec<Move>, SolveError> {
    let own = board.own_car();
    match slides.last_mut() {
        Some(last) if metric == Metric::Moves => last.distance += own.length as isize,
        _ => slides.retain(|slide| slide.distance != 0),
    }
    for slide in slides.iter_mut().filter(|it| board.vehicles[it.vehicle].is_horizontal == own.is_horizontal)
    {
        slide.distance *= board.exit.sign();
    }
    let mut end = board.clone();
    if slides.iter().all(|&slide| end.apply(slide).is_ok()) && end.is_solved() {
        Ok(slides.into_iter().map(|slide| board.spell(slide)).collect())
    } else {
        Err(SolveError::Refused("the solution does not replay, which is a bug".into()))
    }
}
