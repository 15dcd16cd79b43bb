//! A plain breadth-first search over whole boards, to check the fast solvers against.
#![cfg(test)]

use std::collections::HashSet;
use std::collections::VecDeque;

use super::board::{LargeBoard, MAX_SIDE, Slide};
use super::replay::Replay;
use crate::puzzle::Metric;

/// The least cost, or `None` if the own car is trapped. `Err` if there are more than `max_states` to look at.
pub(crate) fn fewest(board: &LargeBoard, metric: Metric, max_states: usize) -> Result<Option<usize>, ()> {
    let reach = if metric == Metric::Steps { 1 } else { MAX_SIDE as isize };
    let (mut seen, mut queue) =
        (HashSet::from([board.vehicles.clone()]), VecDeque::from([Replay::new(board)]));
    while let Some(state) = queue.pop_front() {
        if state.has_won {
            // A car that starts at the edge still takes a move to drive off.
            return Ok(Some(state.moves.max(usize::from(metric == Metric::Moves))));
        } else if seen.len() > max_states {
            return Err(());
        }
        for (vehicle, sign) in (0..board.vehicles.len()).flat_map(|vehicle| [(vehicle, -1), (vehicle, 1)]) {
            for distance in 1..=reach {
                let mut next = state.clone();
                if next.play(Slide { vehicle, distance: sign * distance }).is_err() {
                    break;
                } else if seen.insert(next.board.vehicles.clone()) {
                    queue.push_back(next);
                }
            }
        }
    }
    Ok(None)
}
