//! The positions that one turn leads to: the search's inner loop.
//!
//! The run up to each gap is done once for all insertions there, and the rest of the set is one offset. So
//! the square where an insertion would end is known in constant time, and only those that end near enough
//! to the exit are run.

use std::ops::ControlFlow;

use super::distance::Distances;
use super::motion::{Motion, Pose};
use super::node::{Node, Rules};
use super::op::{Op, OpSet};
use super::program::{Ending, Program};
use super::stride::{Movers, Ranges};
use super::tails::Tail;

/// A place where an instruction can be inserted, as a run finds it.
#[derive(Clone, Copy)]
struct Gap {
    index: usize,
    pose: Pose,
    /// The `x2` just before it.
    doublings: u32,
    /// The instruction before it. Inserting behind a twin gives the same set as inserting before it.
    twin: OpSet,
}

impl Gap {
    #[inline]
    fn first(node: &Node) -> Self {
        Self { index: 0, pose: node.world.pose(), doublings: 0, twin: OpSet::EMPTY }
    }

    /// The next gap, which `op` has taken the robot to.
    #[inline]
    fn behind(&self, op: Op, pose: Pose) -> Self {
        let doublings = if op == Op::X2 { self.doublings + 1 } else { 0 };
        Self { index: self.index + 1, pose, doublings, twin: OpSet::of(&[op]) }
    }
}

/// Those of `choices` whose insertion at a gap would end the run within range of the exit.
#[inline(always)]
fn promising(choices: OpSet, gap: &Gap, tail: &Tail, ranges: Ranges, at_best: &[u8; 64]) -> OpSet {
    let pose = gap.pose;
    let if_near =
        |ops: &[Op], end: u8| OpSet::of(ops).only_if(at_best[usize::from(end)] <= ranges.after(ops[0]));
    let mut promising = if gap.doublings == 0 {
        let ends = tail.ends(pose);
        if_near(&[Op::P1], ends.one_further)
            | if_near(&[Op::P2], ends.two_further)
            | if_near(&[Op::Tl, Op::Zl], ends.left)
            | if_near(&[Op::Tr, Op::Zr], ends.right)
            | if_near(&[Op::Uk], ends.straight)
    } else {
        let doubled = |op| if_near(&[op], tail.end_with(op, pose, gap.doublings));
        choices.without(OpSet::of(&[Op::X2])).iter().fold(OpSet::EMPTY, |all, op| all | doubled(op))
    };
    if choices.contains(Op::X2) {
        promising |= if_near(&[Op::X2], tail.end_with_x2(pose, gap.doublings));
    }
    promising & choices.without(gap.twin)
}

impl Rules {
    /// Offers `visit` the children that win or might win within `sets - 1` more sets, leaving out turns that
    /// only lose time.
    #[inline]
    pub fn children<B>(
        &self,
        node: &Node,
        distances: &Distances,
        sets: u32,
        mut visit: impl FnMut(Node) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (program, length) = (node.program, node.program.len());
        let (mut tails, choices) = ([Tail::EMPTY; _], node.available & self.runnable);
        Tail::load(&mut tails, program);
        let ranges = Ranges::of(node.running, node.spare, sets - 1);
        let mut offer = |child: Node, range: u8| {
            if distances.get(child.world) <= range { visit(child) } else { ControlFlow::Continue(()) }
        };

        // The world and the movers are those of the run up to the gap.
        let (mut gap, mut world, mut running) = (Gap::first(node), node.world, Movers::default());
        loop {
            for op in promising(choices, &gap, &tails[gap.index], ranges, distances.at_best()).iter() {
                let program = program.inserted(gap.index, op);
                let rest = program.after(gap.index);
                if let Some(world) = rest.run(&self.geometry, world, gap.doublings, node.ending) {
                    let (program, running) = (program.after_run(), node.running.plus(op));
                    offer(Node { world, program, running, ..self.after_using(node, op) }, ranges.after(op))?;
                }
            }

            // Ending an empty set moves nothing, and can wait until the set is to run again unchanged. Only
            // an `x2` that is to stand last needs an ending first.
            if length == 0 && (node.ending != Ending::Open || !node.available.contains(Op::X2)) {
                return ControlFlow::Continue(());
            }
            let mut stop_here = |base: Node, ending| {
                let child =
                    Node { world, program: program.first(gap.index).after_run(), ending, running, ..base };
                offer(child, Ranges::of(running, node.spare, sets - 1).unchanged())
            };
            if gap.index == length && node.ending == Ending::Break {
                // Anything can go behind the `bk`. Which instruction it is need not be settled: the limit
                // on sets leaves one over for each such turn.
                return stop_here(*node, Ending::Break);
            }
            if node.available.contains(Op::Bk) {
                stop_here(self.after_using(node, Op::Bk), Ending::Break)?;
            }
            if gap.index == length {
                if node.can_add_nop() {
                    stop_here(self.after_using(node, Op::Nop), Ending::Nop)?;
                }
                return ControlFlow::Continue(());
            }

            let op = program.get(gap.index);
            let Some(next) = self.geometry.perform(world, op, gap.doublings) else {
                return ControlFlow::Continue(());
            };
            (gap, world, running) = (gap.behind(op, next.pose()), next, running.plus(op));
        }
    }

    /// Whether one more turn can win. Few sets end on an exit, so the walk along the gaps minds only the
    /// walls, and a set that does is run from its start.
    #[inline]
    pub fn wins_at_once(&self, node: &Node, distances: &Distances) -> bool {
        let (program, length) = (node.program, node.program.len());
        let (mut tails, choices) = ([Tail::EMPTY; _], node.available & self.runnable);
        Tail::load(&mut tails, program);
        let wins = |program: Program, ending| {
            program
                .run(&self.geometry, node.world, 0, ending)
                .is_some_and(|world| self.geometry.is_won(world))
        };
        let mut gap = Gap::first(node);
        loop {
            let promising = promising(choices, &gap, &tails[gap.index], Ranges::NONE, distances.at_best());
            if promising.iter().any(|op| wins(program.inserted(gap.index, op), node.ending)) {
                return true;
            }
            if self.geometry.exits >> (gap.pose / 4) & 1 == 1
                && (node.available.contains(Op::Bk)
                    || gap.index == length && (node.ending == Ending::Break || node.can_add_nop()))
                && wins(program.first(gap.index), Ending::Break)
            {
                return true;
            }
            let op = program.get(gap.index);
            let (pose, swept) = Motion::of(op, gap.doublings).from(gap.pose);
            if (gap.index == length) | (swept & self.geometry.walls != 0) {
                return false;
            }
            gap = gap.behind(op, pose);
        }
    }
}
