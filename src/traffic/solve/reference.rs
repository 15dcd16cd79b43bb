//! A plain breadth-first search over whole boards, to check the fast solvers against.

use std::collections::VecDeque;

use ahash::AHashSet;

use crate::traffic::board::Position;
use crate::traffic::options::Metric;

/// The least cost, or `None` if the own car is trapped. `Err` if there are more than `max_states`
/// to look at.
pub(crate) fn fewest(
    board: &Position,
    metric: Metric,
    max_states: usize,
) -> Result<Option<u32>, ()> {
    let key = |board: &Position| {
        board.vehicles.iter().map(|vehicle| vehicle.position() as u8).collect::<Vec<_>>()
    };
    let mut seen = AHashSet::from([key(board)]);
    let mut queue = VecDeque::from([(board.clone(), 0)]);
    while let Some((board, cost)) = queue.pop_front() {
        if board.is_solved() {
            // A car that starts at the edge still takes a move to drive off.
            return Ok(Some(
                cost.max(u32::from(metric == Metric::Moves && board.arrival.is_none())),
            ));
        } else if seen.len() > max_states {
            return Err(());
        }
        for slide in board
            .slides()
            .into_iter()
            .filter(|slide| metric == Metric::Moves || slide.distance.abs() == 1)
        {
            let mut next = board.clone();
            next.apply(slide).expect("a listed move");
            if seen.insert(key(&next)) {
                queue.push_back((next, cost + 1));
            }
        }
    }
    Ok(None)
}
