//! An upper bound on the squares that the robot can walk in its remaining sets.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::distance::UNREACHABLE;
use crate::mari::op::Op;

/// The number of `p1`, of `p2` and of `x2` among some instructions, in one byte each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Movers(u32);

impl Movers {
    #[inline]
    pub fn of(op: Op) -> Self {
        static COUNTS: [u32; Op::ALL.len()] = [0, 0, 1, 1 << 8, 0, 0, 0, 1 << 16, 0, 0];
        Self(COUNTS[op as usize])
    }

    #[inline]
    pub fn plus(self, op: Op) -> Self {
        Self(self.0 + Self::of(op).0)
    }

    #[inline]
    pub fn minus(self, op: Op) -> Self {
        Self(self.0 - Self::of(op).0)
    }

    pub fn has(self, op: Op) -> bool {
        self.0 & (0xFF * Self::of(op).0) != 0
    }

    pub fn subsets(self) -> impl Iterator<Item = Self> {
        let [singles, doubles, doublings] = self.counts();
        (0..=singles).flat_map(move |a| {
            (0..=doubles)
                .flat_map(move |b| (0..=doublings).map(move |c| Self(a | (b << 8) | (c << 16))))
        })
    }

    #[inline]
    fn counts(self) -> [u32; 3] {
        [self.0 & 0xFF, (self.0 >> 8) & 0xFF, self.0 >> 16]
    }
}

/// Four bounds on the squares that the remaining sets can walk, in one byte each. The first holds
/// if this turn inserts no `p1`, `p2` or `x2`, and the others if it inserts one of those. All are
/// below [`UNREACHABLE`].
#[derive(Clone, Copy, Default)]
pub(super) struct Ranges(u32);

impl Ranges {
    /// `running` counts the set, and `spare` the unused instructions. The result does not depend on
    /// the room, and few different arguments occur, so results are kept in a table.
    #[inline]
    pub fn of(running: Movers, spare: Movers, sets: u32) -> Self {
        // An entry has the arguments in its low half. All zeros is the right one for no movers and
        // no sets.
        static TABLE: [AtomicU64; 1 << 12] = [const { AtomicU64::new(0) }; _];
        let arguments = running.0 | (spare.0 << 4) | (sets << 24);
        let entry = &TABLE[(arguments.wrapping_mul(0x9E37_79B1) >> 20) as usize];
        let mut held = entry.load(Relaxed);
        if held as u32 != arguments {
            held = (u64::from(Self::compute(running, spare, sets).0) << 32) | u64::from(arguments);
            entry.store(held, Relaxed);
        }
        Self((held >> 32) as u32)
    }

    #[cold]
    fn compute(running: Movers, spare: Movers, sets: u32) -> Self {
        let range =
            |running, spare| max_steps(running, spare, sets).min(u32::from(UNREACHABLE) - 1) as u8;
        let with =
            |op, copies| if copies == 0 { 0 } else { range(running.plus(op), spare.minus(op)) };
        let [singles, doubles, doublings] = spare.counts();
        let ranges = [
            range(running, spare),
            with(Op::P1, singles),
            with(Op::P2, doubles),
            with(Op::X2, doublings),
        ];
        Self(u32::from_le_bytes(ranges))
    }

    #[inline]
    pub fn bytes(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn unchanged(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub fn after(self, op: Op) -> u8 {
        static SHIFTS: [u8; Op::ALL.len()] = [0, 0, 8, 16, 0, 0, 0, 24, 0, 0];
        (self.0 >> SHIFTS[op as usize]) as u8
    }
}

/// The most squares in one run. Eight in a line would leave the room, so no instruction walks more
/// than four: a `p2` gains two from one `x2`, and a `p1` gains one from one and three from two.
#[inline]
fn longest_run(singles: u32, doubles: u32, doublings: u32) -> u32 {
    let on_doubles = doublings.min(doubles);
    let on_singles = (doublings - on_doubles).min(2 * singles);
    singles + 2 * doubles + 2 * on_doubles + 3 * on_singles / 2
}

/// The most squares in `sets` more sets. Set number K may use the best K instructions of `spare`,
/// whichever the earlier sets used, so this is an upper bound.
fn max_steps(running: Movers, spare: Movers, sets: u32) -> u32 {
    let [singles, doubles, doublings] = running.counts();
    let [spare_singles, spare_doubles, spare_doublings] = spare.counts();
    let best_set = |added: u32| {
        let with_doublings = |more_doublings: u32| {
            let more_doubles = spare_doubles.min(added - more_doublings);
            let more_singles = spare_singles.min(added - more_doublings - more_doubles);
            longest_run(singles + more_singles, doubles + more_doubles, doublings + more_doublings)
        };
        (0..spare_doublings.min(added) + 1).map(with_doublings).max().unwrap_or(0)
    };
    (1..sets + 1).map(best_set).sum()
}
