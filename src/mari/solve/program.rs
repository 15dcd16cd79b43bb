//! The part of a set that runs, packed a nibble an instruction.
//!
//! What stands behind a `bk` never runs again, whatever is inserted later, so it is left out. And a
//! `zl` that has swapped is stored as the `zr` that it now is. Both merge many sets into one.

use super::world::{Geometry, World};
use crate::mari::op::Op;

const LOW_BITS: u64 = 0x11_1111_1111;

/// The first instruction is the lowest nibble. `bk` is 0 and never stored, so the length shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Program(pub u64);

/// What follows the stored instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Open,
    Nop,
    Break,
}

impl Program {
    #[inline]
    pub fn len(self) -> usize {
        (67 - self.0.leading_zeros() as usize) / 4
    }

    #[inline]
    pub fn get(self, index: usize) -> Op {
        Op::from_nibble(self.0 >> (4 * index))
    }

    #[inline]
    pub fn first(self, count: usize) -> Self {
        Self(self.0 & ((1 << (4 * count)) - 1))
    }

    #[inline]
    pub fn after(self, count: usize) -> Self {
        Self(self.0 >> (4 * count))
    }

    #[inline]
    pub fn inserted(self, index: usize, op: Op) -> Self {
        let rest = (self.after(index).0 << 4) | op as u64;
        Self(self.first(index).0 | (rest << (4 * index)))
    }

    /// The program after one run: every `zl` and `zr` has swapped, unless an `x2` made it swap
    /// back.
    #[inline]
    pub fn after_run(self) -> Self {
        // `x2` is 0111, and only `zl` and `zr`, 1000 and 1001, have the high bit.
        let doubles = self.0 & (self.0 >> 1) & (self.0 >> 2);
        // One that is doubled swaps twice, and so stays as it is.
        let swapping = (self.0 >> 3) & !(doubles << 4) & LOW_BITS;
        Self(self.0 ^ swapping)
    }

    /// `None` if the robot fails.
    #[inline]
    pub(super) fn run(
        mut self,
        geometry: &Geometry,
        mut world: World,
        ending: Ending,
    ) -> Option<World> {
        let mut doublings = 0;
        while self.0 != 0 {
            (world, doublings) = match self.get(0) {
                Op::X2 => (world, doublings + 1),
                op => (geometry.perform(world, op, doublings)?, 0),
            };
            self = self.after(1);
        }
        (doublings == 0 || ending != Ending::Open).then_some(world)
    }
}
