//! A shortest route. An ordinary maze goes to the flood. A larger one is searched here, with one
//! cache miss a step.
//!
//! The ends of the paths are numbered, so that `end ^ 1` is the other end of a path. A hash table
//! gives each point its first end, and `next` links the other ends at that point. The table holds
//! no points, since an end names its point. That takes 16 to 24 bytes a path beside the paths
//! themselves.

use super::chains::MAX_PATHS;
use super::flood;
use crate::maze::model::Maze;
use crate::maze::point::{Point, hash, hash_multiplier};
use crate::parallel::{Budget, SolveError};
use crate::sys::prefetch;

const NONE: u32 = u32::MAX;
/// Ends handled between two looks at the clock.
const POLL_INTERVAL: usize = 1 << 14;
/// How many ends ahead a slot is fetched into the cache.
const LOOKAHEAD: usize = 24;

/// The points of a shortest route, with both ends, if there is one.
pub(crate) fn shortest_route(
    maze: &Maze,
    budget: &mut Budget,
) -> Result<Option<Vec<Point>>, SolveError> {
    if maze.start == maze.end {
        return Ok(Some(vec![maze.start]));
    }
    if maze.paths.len() <= MAX_PATHS {
        return Ok(flood::shortest_route(maze, hash_multiplier()));
    }
    let ends = maze.paths.as_flattened();
    if ends.len() >= NONE as usize / 2 {
        return Err(SolveError::Refused("the maze has too many paths to keep a route".into()));
    }
    let Some((mut next, first)) = link_ends(ends, maze.start, budget)? else { return Ok(None) };

    // An entry has the end by which a point was entered, and the entry that it was entered from.
    // Walking a point's ring of ends clears it, which marks the point as visited.
    let mut queue = vec![(first, NONE)];
    let mut read = 0;
    while let Some(&(entered, _)) = queue.get(read) {
        if read % POLL_INTERVAL == 0 {
            budget.check()?;
        }
        if ends[entered as usize] == maze.end {
            let entries = std::iter::successors(Some(queue[read]), |&(_, from)| {
                queue.get(from as usize).copied()
            });
            drop(next);
            let mut route: Vec<_> = entries.map(|(end, _)| ends[end as usize]).collect();
            route.reverse();
            return Ok(Some(route));
        }
        let mut end = entered;
        while let following = std::mem::replace(&mut next[end as usize], NONE)
            && following != NONE
        {
            if next[end as usize ^ 1] != NONE {
                prefetch(&ends[end as usize ^ 1]);
                queue.push((end ^ 1, read as u32));
            }
            end = following;
        }
        read += 1;
    }
    Ok(None)
}

/// Links the ends at each point into a ring. Returns the links and an end at `start`, if there is
/// one.
fn link_ends(
    ends: &[Point],
    start: Point,
    budget: &Budget,
) -> Result<Option<(Vec<u32>, u32)>, SolveError> {
    let slots = ends.len() + ends.len() / 8;
    let mut table = vec![NONE; slots];
    let mut next = vec![NONE; ends.len()];
    let multiplier = hash_multiplier();
    let home = |point: Point| (((hash(point.0, multiplier) >> 32) * slots as u64) >> 32) as usize;
    let find = |table: &[u32], point: Point| {
        let mut slot = home(point);
        while table[slot] != NONE && ends[table[slot] as usize] != point {
            slot = if slot + 1 == slots { 0 } else { slot + 1 };
        }
        slot
    };

    for (end, &point) in ends.iter().enumerate() {
        if let Some(&far) = ends.get(end + LOOKAHEAD) {
            if end % POLL_INTERVAL == 0 {
                budget.check()?;
            }
            prefetch(&table[home(far)]);
            let first = table[home(ends[end + LOOKAHEAD / 2])] as usize;
            prefetch(ends.as_ptr().wrapping_add(first));
            prefetch(next.as_ptr().wrapping_add(first));
        }
        let slot = find(&table, point);
        if table[slot] == NONE {
            table[slot] = end as u32;
        }
        next[end] = end as u32;
        next.swap(end, table[slot] as usize);
    }
    let first = table[find(&table, start)];
    Ok((first != NONE).then_some((next, first)))
}
