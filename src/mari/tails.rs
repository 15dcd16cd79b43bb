//! What the rest of a set does, from each place where an instruction could be inserted.

use super::motion::Motion;
use super::program::{Ending, Program};
use super::room::{MAX_INSTRUCTIONS, Op};

/// The motion of a program from each of its gaps to its end.
pub(super) struct Tails {
    motions: [Motion; MAX_INSTRUCTIONS + 1],
    /// For each gap: the next instruction that is not `x2`, the `x2` before it, and the gap after it.
    targets: [(Op, u8, u8); MAX_INSTRUCTIONS + 1],
    /// The gap from which only `x2` follow, if those would be left with nothing to double.
    dangling_from: usize,
}

impl Tails {
    pub const EMPTY: Self = Self {
        motions: [Motion::STILL; MAX_INSTRUCTIONS + 1],
        targets: [(Op::Nop, 0, MAX_INSTRUCTIONS as u8); MAX_INSTRUCTIONS + 1],
        dangling_from: usize::MAX,
    };

    #[inline]
    pub fn load(&mut self, program: Program, ending: Ending) {
        let length = program.len();
        if ending == Ending::Open {
            self.dangling_from = length;
        }
        for index in (0..length).rev() {
            let (op, (target, doublings, after)) = (program.get(index), self.targets[index + 1]);
            let target = if op == Op::X2 { (target, doublings + 1, after) } else { (op, 0, index as u8 + 1) };
            self.targets[index] = target;
            self.motions[index] = if op == Op::X2 && self.dangling_from == index + 1 {
                self.dangling_from = index;
                Motion::FATAL
            } else {
                Motion::of(target.0, target.1.into()).then(&self.motions[usize::from(target.2)])
            };
        }
    }

    /// The two motions that run from a gap on, once `op` is inserted there.
    #[inline]
    pub fn with_inserted(&self, op: Op, gap: usize, doublings_before: u32) -> (&Motion, &Motion) {
        if op != Op::X2 {
            return (Motion::of(op, doublings_before), &self.motions[gap]);
        }
        let (target, doublings, after) = self.targets[gap];
        let rest = if gap >= self.dangling_from { &Motion::FATAL } else { &self.motions[usize::from(after)] };
        (Motion::of(target, doublings_before + u32::from(doublings) + 1), rest)
    }
}
