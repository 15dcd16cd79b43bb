//! A random game in an empty room, where `uk` does nothing. The generator builds a room around it.

use arrayvec::ArrayVec;

use crate::mari::op::{MAX_INSTRUCTIONS, Op};
use crate::mari::room::INSIDE;
use crate::mari::solve::motion::{Motion, Pose};
use crate::mari::solve::program::Program;
use crate::puzzle::Rng;

/// Gaps that are tried for each instruction.
const TRIES: usize = 4;

pub(super) struct Draft {
    /// At the end of the game.
    pub pose: Pose,
    pub route: u64,
    /// Squares where an instruction ended before the first `uk`.
    pub stops: u64,
    /// Squares entered after it.
    pub unlocked_route: Option<u64>,
    /// Squares just ahead of the robot as it entered each one: where gears would go.
    pub ahead: u64,
}

impl Draft {
    /// Inserts each of `ops` in turn. Most games leave the room, so they are traced only once they
    /// are whole.
    #[inline]
    pub fn draw(start: Pose, mut program: Program, ops: &[Op], rng: &mut Rng) -> Option<Self> {
        let (mut pose, mut played) = (start, ArrayVec::<_, MAX_INSTRUCTIONS>::new());
        for &op in ops {
            (program, pose) = (0..TRIES).find_map(|_| {
                let gap = rng.below(program.len() + 1);
                let next = match op {
                    Op::Nop => program,
                    Op::Bk => program.first(gap),
                    _ => program.inserted(gap, op),
                };
                Some((next, end_inside(next, pose)?))
            })?;
            played.push(program);
            program = program.after_run();
        }
        let mut draft =
            Self { pose: start, route: 1 << (start / 4), stops: 0, unlocked_route: None, ahead: 0 };
        played.into_iter().for_each(|program| draft.trace(program));
        Some(draft)
    }

    fn trace(&mut self, program: Program) {
        let mut doublings = 0;
        for op in (0..program.len()).map(|index| program.get(index)) {
            if op == Op::X2 {
                doublings += 1;
                continue;
            }
            let (pose, swept) = Motion::of(op, std::mem::take(&mut doublings)).from(self.pose);
            self.pose = pose;
            self.route |= swept;
            self.ahead |= if swept == 0 { 0 } else { Motion::of(Op::P1, 0).from(pose).1 };
            match &mut self.unlocked_route {
                Some(route) => *route |= swept,
                None if op == Op::Uk => self.unlocked_route = Some(0),
                None => self.stops |= 1 << (pose / 4),
            }
        }
    }
}

/// Where a run ends, unless it leaves the room or its last instruction is `x2`.
#[inline(always)]
fn end_inside(mut program: Program, mut pose: Pose) -> Option<Pose> {
    let mut route = 0;
    let mut doublings = 0;
    while program.0 != 0 {
        let (end, swept) = Motion::of(program.get(0), doublings).from(pose);
        doublings = std::hint::select_unpredictable(program.get(0) == Op::X2, doublings + 1, 0);
        pose = end;
        route |= swept;
        program = program.after(1);
    }
    ((route & !INSIDE) | u64::from(doublings) == 0).then_some(pose)
}
