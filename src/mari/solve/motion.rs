//! An instruction as a rigid motion.
//!
//! Nothing in a room bends the robot's path: things only stop it, or are changed by it. So what an
//! instruction does is the same everywhere, given the direction at its start, and one rotation of a
//! bitboard places its whole path in the room. A path that leaves the room crosses the border
//! first, so wrapping does no harm.

use crate::mari::op::Op;
use crate::mari::room::STEP;

/// A square's number times four, plus a direction.
pub(crate) type Pose = u8;

/// Three `x2` make eight steps, which no room holds, or whole turns; more change nothing.
const MAX_DOUBLINGS: usize = 3;

/// What one instruction does.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Motion {
    /// By starting direction: the squares entered, for a start on square 0.
    swept: [u64; 4],
    /// By starting direction: what it adds to the pose, wrapping.
    shift: [u8; 4],
}

/// By instruction, and by the number of `x2` before it.
static SINGLE: [[Motion; MAX_DOUBLINGS + 1]; 16] = {
    let mut table = [[Motion::STILL; MAX_DOUBLINGS + 1]; 16];
    let mut index = 0;
    while index < Op::ALL.len() * (MAX_DOUBLINGS + 1) {
        let op = index / (MAX_DOUBLINGS + 1);
        let doublings = index % (MAX_DOUBLINGS + 1);
        table[op][doublings] = Motion::build(Op::ALL[op], 1 << doublings);
        index += 1;
    }
    table
};

impl Motion {
    const STILL: Self = Self { swept: [0; 4], shift: [0; 4] };

    const fn build(op: Op, times: u8) -> Self {
        let (steps, right_turns) = match op {
            Op::P1 => (times, 0),
            Op::P2 => (2 * times, 0),
            Op::Tl => (0, 3 * times),
            Op::Tr => (0, times),
            // An even number of alternating turns cancels out.
            Op::Zl => (0, 3 * (times % 2)),
            Op::Zr => (0, times % 2),
            Op::Bk | Op::Nop | Op::Uk | Op::X2 => (0, 0),
        };
        let mut motion = Self::STILL;
        let mut direction = 0;
        while direction < 4 {
            let mut square = 0;
            let mut step = 0;
            while step < steps {
                square = (square + STEP[direction]) % 64;
                motion.swept[direction] |= 1 << square;
                step += 1;
            }
            motion.shift[direction] =
                (4 * square + (direction as u8 + right_turns) % 4).wrapping_sub(direction as u8);

            direction += 1;
        }
        motion
    }

    /// One instruction, behind `doublings` copies of `x2`.
    #[inline]
    pub fn of(op: Op, doublings: u32) -> &'static Self {
        &SINGLE[op as usize][(doublings as usize).min(MAX_DOUBLINGS)]
    }

    /// The pose at the end, and the squares entered on the way.
    #[inline]
    pub fn from(&self, pose: Pose) -> (Pose, u64) {
        let direction = usize::from(pose % 4);
        (
            pose.wrapping_add(self.shift[direction]),
            self.swept[direction].rotate_left(u32::from(pose / 4)),
        )
    }
}
