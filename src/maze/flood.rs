//! Connectivity of an ordinary maze, by a flood from both ends.
//!
//! Union-find over an ahash map spends its time on mispredicted branches, and made a run 2.5 times as long.
//! Here one pass threads the ends of the paths into a list for each point, and the flood follows the lists
//! with no branch but its own loop. The two sides take turns, so that one runs while the other waits for
//! memory, and they stop when they meet or when either has filled its part.

use std::cell::RefCell;

use super::model::Maze;
use super::point::{Point, SMALL_DIMENSIONS, hash, hash_multiplier};

pub(super) const MAX_PATHS: usize = 1 << 13;
/// Ends of paths are numbered from 2, so that 0 can mean none and `^ 1` gives the other end.
const FIRST_END: usize = 2;
/// Arrays that any `u16` can index need no bounds checks. Only the part in use is ever touched.
const ENDS: usize = 1 << 16;
const SLOTS_PER_PATH: usize = 16;

#[derive(bytemuck::Zeroable)]
struct Flood {
    /// For each slot of the hash table, the latest end at its point.
    heads: [u16; ENDS],
    /// For each end, the one before it at the same point, and that point's slot.
    links: [[u16; 2]; ENDS],
    /// For each end, counted from 0, where the search for its point's slot begins.
    homes: [u16; ENDS],
    /// The ends to leave by, for the flood from the start and for that from the goal.
    queue: [[u16; 2]; ENDS],
}

thread_local! {
    static FLOOD: RefCell<Box<Flood>> = RefCell::new(bytemuck::zeroed_box());
}

impl Flood {
    /// The slot that holds a point, or the empty one where it belongs, looking from `slot` on.
    #[inline]
    fn probe(&self, ends: &[Point], mut slot: u16, mask: u16, point: Point) -> u16 {
        loop {
            let head = self.heads[usize::from(slot)];
            let held = ends[usize::from(head).saturating_sub(FIRST_END)];
            // One comparison, so that the compiler cannot split it into unpredictable branches.
            if (held.0 ^ point.0).min(head.into()) == 0 {
                return slot;
            }
            slot = slot.wrapping_add(1) & mask;
        }
    }

    /// Threads the lists, and returns the slots of the maze's own two ends, unless one is on no path.
    fn link_hashed(&mut self, maze: &Maze) -> Option<[u16; 2]> {
        let (ends, slots) = (
            maze.paths.as_flattened(),
            (maze.paths.len() * SLOTS_PER_PATH).next_power_of_two().clamp(2, ENDS),
        );
        let (multiplier, mask, shift) = (hash_multiplier(), (slots - 1) as u16, 64 - slots.ilog2());
        let home = |point: Point| (hash(point.0, multiplier) >> shift) as u16;
        // Hashing is a pass of its own, so that a collision shows early and wastes little.
        let homes = &mut self.homes[..ends.len()];
        homes.iter_mut().zip(ends).for_each(|(slot, &point)| *slot = home(point));
        if !homes.contains(&home(maze.end)) || !homes.contains(&home(maze.start)) {
            return None;
        }
        self.heads[..slots].fill(0);
        for (index, &point) in ends.iter().enumerate() {
            self.link(FIRST_END + index, self.probe(ends, self.homes[index % ENDS], mask, point));
        }
        Some([maze.start, maze.end].map(|point| self.probe(ends, home(point), mask, point)))
    }

    /// The same for a grid so small that each point can have a slot.
    fn link_directly(&mut self, maze: &Maze) -> [u16; 2] {
        self.heads[..10usize.pow(maze.dimensions as u32)].fill(0);
        for (end, point) in (FIRST_END..).zip(maze.paths.as_flattened()) {
            self.link(end, point.small_index());
        }
        [maze.start, maze.end].map(Point::small_index)
    }

    #[inline]
    fn link(&mut self, end: usize, slot: u16) {
        self.links[end % ENDS] = [std::mem::replace(&mut self.heads[usize::from(slot)], end as u16), slot];
    }

    fn connects(&mut self, maze: &Maze, visited: &mut u64) -> bool {
        let slots = if maze.dimensions <= SMALL_DIMENSIONS {
            Some(self.link_directly(maze))
        } else {
            self.link_hashed(maze)
        };
        let Some([start, goal]) = slots else { return false };
        // A side marks a point as its own by swapping the point's list for its number, 0 or 1.
        for (side, slot) in [start, goal].into_iter().enumerate() {
            self.queue[0][side] = std::mem::replace(&mut self.heads[usize::from(slot)], side as u16);
        }
        if self.queue[0].iter().any(|&end| usize::from(end) < FIRST_END) {
            return false;
        }
        let (mut read, mut written, mut have_met) = (0u16, [1u16; 2], false);
        while read < written[0].min(written[1]) && !have_met {
            for (side, written) in written.iter_mut().enumerate() {
                let end = usize::from(self.queue[usize::from(read)][side]);
                let ([sibling, _], [_, neighbour]) = (self.links[end], self.links[end ^ 1]);
                let list = std::mem::replace(&mut self.heads[usize::from(neighbour)], side as u16);
                have_met |= list == 1 - side as u16;
                for next in [sibling, list] {
                    self.queue[usize::from(*written)][side] = next;
                    *written += u16::from(usize::from(next) >= FIRST_END);
                }
            }
            read += 1;
        }
        *visited += 2 * u64::from(read);
        have_met
    }
}

/// Whether a maze of up to [`MAX_PATHS`] paths joins its two different ends. Counts the steps taken.
pub(super) fn connects(maze: &Maze, visited: &mut u64) -> bool {
    FLOOD.with_borrow_mut(|flood| flood.connects(maze, visited))
}
