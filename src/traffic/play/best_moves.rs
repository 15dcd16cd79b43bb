//! Finds the moves that start an optimal solution.

use crate::parallel::{Budget, SolveError};
use crate::plan::Undecided;
use crate::text::counted;
use crate::traffic::board::Position;
use crate::traffic::options::Metric;
use crate::traffic::solve::{self, packed};
use crate::traffic::vehicle::Move;

/// Up to this many moves, the shortcuts answer most of the boards that follow, and sharing a search
/// gains nothing.
const SHALLOW: usize = 5;

pub(crate) fn best_moves(
    board: &Position,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Vec<Move>, SolveError> {
    let Some(plan) = solve::solution(board, metric, budget)? else { return Ok(Vec::new()) };
    let optimum = solve::cost(&plan, metric);
    let mut moves = Vec::new();
    let mut followers = Vec::new();
    for slide in board.slides() {
        // If one move wins, it is the own car's.
        if optimum == 1 && slide.vehicle != 0 {
            continue;
        }
        let mut after = board.clone();
        let driven = after.apply(slide).expect("a listed move");
        let spent = metric.cost([driven as isize].into_iter()) as u32;
        // A move that spends all of the optimum must win at once.
        if spent < optimum || spent == optimum && after.arrival.is_some() {
            moves.push(board.spell(slide));
            followers.push((after, spent));
        }
    }

    let as_packed = |(after, spent): &(Position, u32)| Some((after.packed()?, *spent));
    let packed: Option<Vec<_>> =
        if plan.len() > SHALLOW { followers.iter().map(as_packed).collect() } else { None };
    let are_best = match packed {
        Some(boards) => packed::solver::are_within(&boards, optimum, metric, budget),
        None => followers
            .iter()
            .map(|(after, spent)| is_within(after, optimum - spent, metric, budget))
            .collect(),
    };
    let are_best = are_best.map_err(|error| with_optimum(error, plan, metric))?;
    Ok(moves
        .into_iter()
        .zip(are_best)
        .filter_map(|(step, is_best)| is_best.then_some(step))
        .collect())
}

fn is_within(
    board: &Position,
    cost: u32,
    metric: Metric,
    budget: &mut Budget,
) -> Result<bool, SolveError> {
    let left = if board.arrival.is_some() {
        Some(0)
    } else {
        solve::rough_distance(board, metric, cost as usize, budget)?
    };
    Ok(left == Some(cost))
}

/// Solving after a move failed: reports the original board's optimum as the bounds.
fn with_optimum(error: SolveError, plan: Vec<Move>, metric: Metric) -> SolveError {
    let cause = if let SolveError::Undecided(stopped) = error { stopped.0 } else { error };
    let optimum = solve::cost(&plan, metric);
    let message = format!(
        "the board takes {}, but not every move from it is decided",
        counted(optimum as usize, metric.unit())
    );
    let bounds = Undecided { at_least: optimum, at_most: Some(optimum), best: Some(plan), message };
    SolveError::Undecided(Box::new((cause, bounds)))
}
