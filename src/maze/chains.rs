//! The paths of an ordinary maze, indexed for a search.
//!
//! A hash table of points spends its time on mispredicted branches. Here one pass threads the ends of the paths
//! into a chain for each hash value, without comparing any points. A search tells the points of a chain apart
//! as it walks, with no branch but its own loop, and it seldom needs all of them.

use std::cell::RefCell;

use super::model::Maze;
use super::point::Point;
use crate::sys::with_best_instructions;

pub(super) const MAX_PATHS: usize = 1 << 13;
/// Arrays that any `u16` can index need no bounds checks. Only the part in use is ever touched.
const ENDS: usize = 1 << 16;
const NONE: u16 = u16::MAX;
const SLOTS_PER_PATH: usize = 8;

/// An end of a path. Ends are numbered so that `^ 1` gives the other end.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Link {
    next: u16,
    /// A bit for each side of the search that has been here. Every walk at a point meets the same end first, so
    /// that end's bits say who owns the point.
    sides: u16,
}

/// A walk along a chain, in search of the ends at one point.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Walk {
    at: u16,
    /// The end by which the point was entered.
    entered: u16,
}

/// What a walk finds at one end.
pub(super) struct Step {
    /// The sides that were here before, if the end is at the walk's point.
    pub owners: u16,
    /// The rest of the walk, and whether it is needed.
    pub rest: (Walk, bool),
    /// The walk at the other end of the path, and whether it is needed.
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
    /// A column for each side.
    pub walks: [[Walk; 2]; ENDS],
    /// For each row, the one that it was reached from.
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

/// Runs a search on a maze of up to [`MAX_PATHS`] paths. Any multiplier gives the same results, since the ends at
/// one point keep their order.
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

    /// The walks that start a search, unless the point is on no path. The first is at the point. It does not leave
    /// by the end that it entered by, so the second is at the other end of that path.
    #[inline(always)]
    pub fn roots(&self, point: Point) -> Option<[Walk; 2]> {
        let mut at = self.heads[self.slot(point)];
        while *self.ends.get(usize::from(at))? != point {
            at = self.links[usize::from(at)].next;
        }
        Some([Walk { at, entered: at }, self.entering_by(at ^ 1)])
    }

    /// Looks at the walk's next end, and claims it for `side`, 0 or 1, if it is at the walk's point.
    #[inline(always)]
    pub fn step(&mut self, walk: Walk, side: usize) -> Step {
        let (Walk { at, entered }, Link { next, sides }) = (walk, self.links[usize::from(walk.at)]);
        let is_here = self.ends[usize::from(at)] == self.point(walk);
        self.links[usize::from(at)].sides = sides | u16::from(is_here) << side;
        let owners = sides & u16::from(is_here).wrapping_neg();
        Step {
            owners,
            rest: (Walk { at: next, entered }, (next != NONE) & (owners == 0)),
            onward: (self.entering_by(at ^ 1), is_here & (sides == 0) & (at != entered)),
        }
    }
}
