//! Searches in an ordinary maze, whose two ends differ: a flood for the answer, and one by levels
//! for a route.

use std::hint::select_unpredictable;

use super::chains::{Queue, Step, with_chains};
use crate::maze::model::Maze;
use crate::maze::point::Point;

/// Floods from both ends. The two sides take turns, so that one runs while the other waits for
/// memory. They stop when they meet or when either has filled its part.
pub(crate) fn connects(maze: &Maze, multiplier: u64) -> bool {
    with_chains(
        maze,
        multiplier,
        #[inline(always)]
        |mut chains, Queue { walks: queue, .. }| {
            let (Some(start), Some(goal)) = (chains.roots(maze.start), chains.roots(maze.end))
            else {
                return false;
            };
            queue[..2].copy_from_slice(&[[start[0], goal[0]], [start[1], goal[1]]]);
            // The queue is used as a ring.
            let mut read = 0u16;
            let mut written = [2u16; 2];
            let mut strangers = 0;
            while read != written[0] && read != written[1] && strangers == 0 {
                for (side, written) in written.iter_mut().enumerate() {
                    let Step { owners, rest, onward } =
                        chains.step(queue[usize::from(read)][side], side);
                    strangers |= owners & (2 >> side);
                    for (walk, is_needed) in [rest, onward] {
                        queue[usize::from(*written)][side] = walk;
                        *written = written.wrapping_add(is_needed.into());
                    }
                }
                read = read.wrapping_add(1);
            }
            strangers != 0
        },
    )
}

/// A breadth-first search from the end, so that the way back is the route.
pub(crate) fn shortest_route(maze: &Maze, multiplier: u64) -> Option<Vec<Point>> {
    with_chains(
        maze,
        multiplier,
        #[inline(always)]
        |mut chains, Queue { walks: queue, parents }| {
            let _ = chains.roots(maze.start)?;
            let [mut walk, second] = chains.roots(maze.end)?;
            queue[0][0] = walk;
            queue[1][0] = second;
            parents[1] = 0;
            let mut read = 0u16;
            let mut written = 2u16;
            while chains.point(walk) != maze.start {
                let Step { rest, onward, .. } = chains.step(walk, 0);
                queue[usize::from(written)][0] = onward.0;
                parents[usize::from(written)] = read;
                written += u16::from(onward.1);
                walk = select_unpredictable(rest.1, rest.0, queue[usize::from(read + 1)][0]);
                read += u16::from(!rest.1);
                if read == written {
                    return None;
                }
            }
            let rows = std::iter::successors(Some(usize::from(read)), |&row| {
                (row != 0).then(|| parents[row].into())
            });
            let mut route = Vec::with_capacity(usize::from(read.min(120)) + 1);
            route.extend(rows.map(|row| chains.point(queue[row][0])));
            Some(route)
        },
    )
}
