//! The paths of an ordinary maze, indexed for a search.
//!
//! Each path has two ends. A chain is a linked list of all the ends whose points have one hash
//! value, so it may mix several points. Building the chains compares no points, which avoids the
//! mispredicted branches of a hash table. The search compares points, without a branch, only in the
//! chains that it visits.

use std::cell::RefCell;

use crate::maze::model::Maze;
use crate::maze::point::Point;
use crate::sys::with_best_instructions;

pub(crate) const MAX_PATHS: usize = 1 << 13;
/// Arrays that any `u16` can index need no bounds checks. Only the part in use is ever touched.
const ENDS: usize = 1 << 16;
const NONE: u16 = u16::MAX;
const SLOTS_PER_PATH: usize = 8;

/// An end of a path. Ends are numbered so that `^ 1` gives the other end.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Link {
    next: u16,
    /// Bit 0 is set once the search from the start has been here, and bit 1 once the search from
    /// the end has. All walks meet the ends of a point in the same order, so the bits of its first
    /// end tell who has reached it.
    sides: u16,
}

/// A walk along a chain, in search of the ends at one point.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Walk {
    at: u16,
    /// The end by which the point was entered.
    entered: u16,
}

/// What a walk finds at one end.
pub(crate) struct Step {
    /// The sides that were here before, if the end is at the walk's point.
    pub owners: u16,
    /// The walk at the next end of the chain. The flag is false if the chain ends or the point was
    /// reached before.
    pub rest: (Walk, bool),
    /// A walk at the point that this end's path leads to. The flag is false if that path must not
    /// be followed.
    pub onward: (Walk, bool),
}

#[derive(bytemuck::Zeroable)]
struct Scratch {
    heads: [u16; ENDS],
    links: [Link; ENDS],
    queue: Queue,
}

/// Room for a search. Each end starts one walk at most.
#[derive(bytemuck::Zeroable)]
pub(super) struct Queue {
    /// The two queues side by side: column 0 for the search from the start, and column 1 for that
    /// from the end.
    pub walks: [[Walk; 2]; ENDS],
    /// For each place in the queue, the place of the walk that queued it.
    pub parents: [u16; ENDS],
}

pub(super) struct Chains<'a> {
    ends: &'a [Point],
    /// For each hash value, the first end of its chain.
    heads: &'a mut [u16; ENDS],
    links: &'a mut [Link; ENDS],
    multiplier: u64,
    shift: u32,
}

/// Runs a search on a maze of up to [`MAX_PATHS`] paths. Any multiplier gives the same results,
/// since the ends at one point keep their order.
#[inline(always)]
pub(super) fn with_chains<T>(
    maze: &Maze,
    multiplier: u64,
    search: impl FnOnce(Chains, &mut Queue) -> T,
) -> T {
    thread_local! {
        static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(bytemuck::zeroed_box());
    }
    SCRATCH.with_borrow_mut(|scratch| {
        with_best_instructions(
            #[inline(always)]
            move |_| {
                let Scratch { heads, links, queue } = &mut **scratch;
                let slots = (maze.paths.len() * SLOTS_PER_PATH).next_power_of_two().clamp(2, ENDS);
                heads[..slots].fill(NONE);
                let ends = maze.paths.as_flattened();
                let chains = Chains { ends, heads, links, multiplier, shift: 64 - slots.ilog2() };
                for (end, &point) in ends.iter().enumerate().take(ENDS) {
                    let next = std::mem::replace(&mut chains.heads[chains.slot(point)], end as u16);
                    chains.links[end] = Link { next, sides: 0 };
                }
                search(chains, queue)
            },
        )
    })
}

impl Chains<'_> {
    #[inline(always)]
    fn slot(&self, point: Point) -> usize {
        usize::from((point.0.wrapping_mul(self.multiplier) >> self.shift) as u16)
    }

    #[inline(always)]
    fn entering_by(&self, entered: u16) -> Walk {
        Walk { at: self.heads[self.slot(self.ends[usize::from(entered)])], entered }
    }

    #[inline(always)]
    pub fn point(&self, walk: Walk) -> Point {
        self.ends[usize::from(walk.entered)]
    }

    /// The two walks that start a search from a point, or `None` if it is on no path. A walk never
    /// leaves by the path that it entered by, so the first covers all paths of the point but one,
    /// and the second follows that one.
    #[inline(always)]
    pub fn roots(&self, point: Point) -> Option<[Walk; 2]> {
        let mut at = self.heads[self.slot(point)];
        while *self.ends.get(usize::from(at))? != point {
            at = self.links[usize::from(at)].next;
        }
        Some([Walk { at, entered: at }, self.entering_by(at ^ 1)])
    }

    /// Looks at the walk's next end, and claims it for `side`, 0 or 1, if it is at the walk's
    /// point.
    #[inline(always)]
    pub fn step(&mut self, walk: Walk, side: usize) -> Step {
        let Walk { at, entered } = walk;
        let Link { next, sides } = self.links[usize::from(walk.at)];
        let is_here = self.ends[usize::from(at)] == self.point(walk);
        self.links[usize::from(at)].sides = sides | (u16::from(is_here) << side);
        let owners = sides & u16::from(is_here).wrapping_neg();
        Step {
            owners,
            rest: (Walk { at: next, entered }, (next != NONE) & (owners == 0)),
            onward: (self.entering_by(at ^ 1), is_here & (sides == 0) & (at != entered)),
        }
    }
}
