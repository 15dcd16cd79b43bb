//! Picks the solver for a board, and puts its plan into the board's own names and orientation.

pub(crate) mod axis;
pub(crate) mod large;
pub(crate) mod packed;
#[cfg(test)]
pub(crate) mod reference;

use self::large::methods::Methods;
use self::packed::board::Packed;
use self::packed::strategy::Strategy;
use super::board::Position;
use super::options::{Metric, Search};
use super::vehicle::{Move, Slide};
use crate::parallel::{Budget, SolveError};
use crate::picture::Side;
use crate::plan::Undecided;

#[inline]
pub(crate) fn packed_distance(
    board: &Packed,
    metric: Metric,
    search: Search,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    packed::solver::distance(board, metric, *Strategy::of(search), budget)
}

#[inline]
pub(crate) fn packed_solution(
    board: &Packed,
    metric: Metric,
    search: Search,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    packed::solver::solution(board, metric, *Strategy::of(search), budget)
}

/// Bitboards cannot show that a move has already won.
fn packed_unless_won(board: &Position) -> Option<Packed> {
    if board.arrival.is_some() { None } else { board.packed() }
}

/// The least cost, or `None` if the own car is trapped.
pub(crate) fn distance(
    board: &Position,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    match packed_unless_won(board) {
        Some(packed) => packed_distance(&packed, metric, Search::Auto, budget),
        None => Ok(solution(board, metric, budget)?.map(|moves| cost(&moves, metric))),
    }
}

/// Like [`distance`], for a caller to whom all costs up to `good_enough` are alike. Any of those
/// may stand for another.
pub(crate) fn rough_distance(
    board: &Position,
    metric: Metric,
    good_enough: usize,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    match board.packed() {
        Some(packed) => packed_distance(&packed, metric, Search::Auto, budget),
        None => Ok(solution_by(Methods { good_enough, ..Methods::ALL }, board, metric, budget)?
            .map(|moves| cost(&moves, metric))),
    }
}

pub(crate) fn cost(moves: &[Move], metric: Metric) -> u32 {
    metric.cost(moves.iter().map(|step| step.distance as isize)) as u32
}

/// An optimal solution, or `None` if the own car is trapped. The car leaves in moves, and stops at
/// the edge in steps.
pub(crate) fn solution(
    board: &Position,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    searched_solution(board, metric, Search::Auto, budget)
}

/// [`solution`], by this search if the board is 6×6.
pub(crate) fn searched_solution(
    board: &Position,
    metric: Metric,
    search: Search,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    let Some(packed) = packed_unless_won(board) else {
        return solution_by(Methods::ALL, board, metric, budget);
    };
    let Some(moves) = packed_solution(&packed, metric, search, budget)? else { return Ok(None) };
    let index = |step: &Move| {
        if &step.name == "x" { 0 } else { step.vehicle() as usize - usize::from(b'a') + 1 }
    };
    let mut slides: Vec<_> = moves
        .iter()
        .map(|step| Slide { vehicle: index(step), distance: step.distance as isize })
        .collect();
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
    let turned = (board.exit.side != Side::East).then(|| board.facing_east());
    let (bounds, ending) =
        large::solver::solve(turned.as_ref().unwrap_or(board), metric, methods, budget);
    let Err(cause) = ending else {
        return bounds.best.map(|(plan, _)| replayed(board, plan, metric)).transpose();
    };
    let message = bounds.describe(metric);
    let at_most = bounds.upper().map(|cost| cost as u32);
    let best = bounds.best.map(|(plan, _)| replayed(board, plan, metric)).transpose()?;
    let bounds = Undecided { at_least: bounds.lower as u32, at_most, best, message };
    Err(SolveError::Undecided(Box::new((cause, bounds))))
}

/// Turns slides on the board facing east into moves on the board itself, and replays them there.
///
/// The last slide takes the own car to the edge, and may be of 0 squares.
fn replayed(
    board: &Position,
    mut slides: Vec<Slide>,
    metric: Metric,
) -> Result<Vec<Move>, SolveError> {
    let own = board.own_car();
    for slide in &mut slides {
        if board.vehicles[slide.vehicle].is_horizontal == own.is_horizontal {
            slide.distance *= board.exit.sign();
        }
    }
    if !board.is_solved_by(&slides) {
        return Err(SolveError::Refused("the solution does not replay, which is a bug".into()));
    }
    match slides.last_mut() {
        Some(last) if metric == Metric::Moves => {
            last.distance += board.exit.sign() * own.length as isize;
        }
        _ => slides.retain(|slide| slide.distance != 0),
    }
    Ok(slides.into_iter().map(|slide| board.spell(slide)).collect())
}
