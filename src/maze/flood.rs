//! Connectivity of an ordinary maze, by a flood from the start.
//!
//! Union-find spends its time on mispredicted loops. Here one pass threads the ends of the paths into a
//! list for each point, and the flood follows the lists with no branch but its own loop. It visits only
//! the start's part of the maze, and stops at the end.

use std::cell::RefCell;

use super::model::Path;
use super::point::{Point, hash, hash_multiplier};

/// Ends of paths are numbered in 16 bits, from 2, so that 0 can mean none and `^ 1` gives the other end.
pub(super) const MOST_PATHS: usize = 1 << 13;
const ENDS: usize = 1 << 16;
const FIRST_END: usize = 2;

#[derive(bytemuck::Zeroable)]
struct Flood {
    /// For each slot of the hash table, the latest end at its point.
    heads: [u16; ENDS],
    /// For each end, the one before it at the same point, and that point's slot.
    links: [[u16; 2]; ENDS],
    points: [Point; 2 * MOST_PATHS + FIRST_END],
    queue: [u16; ENDS],
}

thread_local! {
    static FLOOD: RefCell<Box<Flood>> = RefCell::new(bytemuck::zeroed_box());
}

/// The table in use for one maze.
#[derive(Clone, Copy)]
struct Table {
    multiplier: u64,
    mask: u16,
}

impl Flood {
    /// The slot of a point: the one that holds it, or the empty one where it belongs.
    #[inline]
    fn slot(&self, table: Table, point: Point) -> u16 {
        let mut slot = (hash(point.0, table.multiplier) >> 48) as u16 & table.mask;
        loop {
            let head = self.heads[usize::from(slot)];
            // One comparison, so that the compiler cannot split it into unpredictable branches.
            if (self.points[usize::from(head)].0 ^ point.0).min(head.into()) == 0 {
                return slot;
            }
            slot = slot.wrapping_add(1) & table.mask;
        }
    }

    fn connects(&mut self, start: Point, goal: Point, paths: &[Path], visited: &mut u64) -> bool {
        let slots = (paths.len() * 32).next_power_of_two().min(ENDS);
        let table = Table { multiplier: hash_multiplier(), mask: (slots - 1) as u16 };
        self.heads[..slots].fill(0);
        let ends = paths.as_flattened();
        self.points[FIRST_END..][..ends.len()].copy_from_slice(ends);
        for (end, &point) in (FIRST_END as u16..).zip(ends) {
            let slot = self.slot(table, point);
            self.links[usize::from(end)] = [std::mem::replace(&mut self.heads[usize::from(slot)], end), slot];
        }

        let (start, goal) = (self.slot(table, start), self.slot(table, goal));
        if self.heads[usize::from(goal)] == 0 {
            return false;
        }
        // Taking a point's list marks the point as visited.
        self.queue[0] = std::mem::take(&mut self.heads[usize::from(start)]);
        let (mut read, mut written) = (0u16, u16::from(self.queue[0] != 0));
        while read < written {
            let end = usize::from(self.queue[usize::from(read)]);
            let ([sibling, _], [_, neighbour]) = (self.links[end], self.links[end ^ 1]);
            if neighbour == goal {
                break;
            }
            for next in [sibling, std::mem::take(&mut self.heads[usize::from(neighbour)])] {
                self.queue[usize::from(written)] = next;
                written += u16::from(next != 0);
            }
            read += 1;
        }
        *visited += u64::from(read);
        read < written
    }
}

/// Whether up to [`MOST_PATHS`] paths join two different points. Counts the ends of paths visited.
pub(super) fn connects(start: Point, goal: Point, paths: &[Path], visited: &mut u64) -> bool {
    FLOOD.with_borrow_mut(|flood| flood.connects(start, goal, paths, visited))
}
