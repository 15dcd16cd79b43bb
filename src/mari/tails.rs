//! Where the rest of a set would take the robot, from each place where an instruction could be inserted.
//!
//! Walls are ignored, so a square is right for a run that survives, and says nothing about whether it does.

use super::motion::{Motion, Offsets, Pose};
use super::op::{MAX_INSTRUCTIONS, Op};
use super::program::Program;
use super::room::STEP;

/// The rest of a program, from one gap on.
#[derive(Clone, Copy)]
pub(super) struct Tail {
    whole: Offsets,
    /// The next instruction that is not `x2`, the `x2` before it, and what follows it.
    target: Op,
    doublings: u8,
    after_target: Offsets,
}

/// Where a run ends, by what is inserted: no move, a turn, or steps.
pub(super) struct Ends {
    pub straight: u8,
    pub left: u8,
    pub right: u8,
    pub one_further: u8,
    pub two_further: u8,
}

impl Tail {
    pub const EMPTY: Self =
        Self { whole: Offsets::NONE, target: Op::Bk, doublings: 0, after_target: Offsets::NONE };

    /// Fills in the tail at each gap of a program but the last, which stays empty.
    #[inline]
    pub fn load(tails: &mut [Self; MAX_INSTRUCTIONS + 1], program: Program) {
        let mut tail = Self::EMPTY;
        for index in (0..program.len()).rev() {
            tail = match program.get(index) {
                Op::X2 => Self { doublings: tail.doublings + 1, ..tail },
                target => Self { target, doublings: 0, after_target: tail.whole, ..tail },
            };
            tail.whole = Motion::of(tail.target, tail.doublings.into()).before(tail.after_target);
            tails[index] = tail;
        }
    }

    /// The last squares, if the robot comes to the gap in this pose and no `x2` stands before it.
    #[inline]
    pub fn ends(&self, pose: Pose) -> Ends {
        let [straight, right, _, left] = self.whole.ends_from(pose);
        let further = |steps: u8| (straight + steps * STEP[usize::from(pose % 4)]) % 64;
        Ends { straight, left, right, one_further: further(1), two_further: further(2) }
    }

    /// The last square, if the robot comes to the gap in this pose and finds `op`, which is not `x2`.
    #[inline]
    pub fn end_with(&self, op: Op, pose: Pose, doublings_before: u32) -> u8 {
        self.whole.ends_from(Motion::of(op, doublings_before).from(pose).0)[0]
    }

    /// The same for an inserted `x2`.
    #[inline]
    pub fn end_with_x2(&self, pose: Pose, doublings_before: u32) -> u8 {
        let doublings = doublings_before + u32::from(self.doublings) + 1;
        self.after_target.ends_from(Motion::of(self.target, doublings).from(pose).0)[0]
    }
}
