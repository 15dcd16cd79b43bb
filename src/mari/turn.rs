//! The positions that one turn leads to: the search's inner loop.
//!
//! The run up to each gap is done once for all insertions there, and the rest of the set is one offset. So
//! the square where an insertion would end is known in constant time, and only those that end near enough
//! to the exit are run.

use std::ops::ControlFlow;

use super::distance::Distances;
use super::node::{Node, Rules};
use super::op::{Op, OpSet};
use super::program::Ending;
use super::stride::{Movers, Ranges};
use super::tails::Tail;
use super::world::World;

/// A place where an instruction can be inserted.
#[derive(Clone, Copy)]
struct Gap {
    index: usize,
    /// The world when the run gets here, and the `x2` just before.
    world: World,
    doublings: u32,
    running_before: Movers,
    /// The instruction before it. Inserting behind a twin gives the same set as inserting before it.
    twin: OpSet,
}

/// Those of `choices` whose insertion at a gap would end the run within range of the exit.
#[inline(always)]
fn promising(choices: OpSet, gap: &Gap, tail: &Tail, ranges: Ranges, at_best: &[u8; 64]) -> OpSet {
    let pose = gap.world.pose();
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
    /// only lose time. `IS_LAST` says that `sets` is 1.
    #[inline]
    pub fn children<const IS_LAST: bool, B>(
        &self,
        node: &Node,
        distances: &Distances,
        sets: u32,
        mut visit: impl FnMut(Node) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (program, length) = (node.program, node.program.len());
        let (mut tails, choices) = ([Tail::EMPTY; _], node.on_offer & self.runnable);
        Tail::load(&mut tails, program);
        let ranges_of =
            |running, spare| if IS_LAST { Ranges::NONE } else { Ranges::of(running, spare, sets - 1) };
        let ranges = ranges_of(node.running, node.spare);
        let mut offer = |child: Node, range: u8| {
            if distances.get(child.world) <= range { visit(child) } else { ControlFlow::Continue(()) }
        };

        let mut gap = Gap {
            index: 0,
            world: node.world,
            doublings: 0,
            running_before: Movers::default(),
            twin: OpSet::EMPTY,
        };
        loop {
            for op in promising(choices, &gap, &tails[gap.index], ranges, distances.at_best()).iter() {
                let program = program.inserted(gap.index, op);
                if let Some(world) =
                    program.after(gap.index).run(&self.arena, gap.world, gap.doublings, node.ending)
                {
                    let (program, running) = (program.after_run(), node.running.plus(op));
                    offer(Node { world, program, running, ..self.spending(node, op) }, ranges.after(op))?;
                }
            }

            // Ending an empty set moves nothing, and can wait until the set is to run again unchanged. Only
            // an `x2` that is to stand last needs an ending first.
            if length == 0 && (node.ending != Ending::Open || !node.on_offer.contains(Op::X2)) {
                return ControlFlow::Continue(());
            }
            let mut stop_here = |base: Node, ending| {
                let (program, running) = (program.first(gap.index).after_run(), gap.running_before);
                offer(
                    Node { world: gap.world, program, ending, running, ..base },
                    ranges_of(running, node.spare).as_it_is(),
                )
            };
            if gap.index == length && node.ending == Ending::Break {
                // Anything can go behind the `bk`. Which instruction it is need not be settled: the limit
                // on sets leaves one over for each such turn.
                return stop_here(*node, Ending::Break);
            }
            if node.on_offer.contains(Op::Bk) {
                stop_here(self.spending(node, Op::Bk), Ending::Break)?;
            }
            if gap.index == length {
                if node.ending == Ending::Open && node.on_offer.contains(Op::Nop) {
                    stop_here(self.spending(node, Op::Nop), Ending::Nop)?;
                }
                return ControlFlow::Continue(());
            }

            let op = program.get(gap.index);
            let (world, doublings) = match op {
                Op::X2 => (gap.world, gap.doublings + 1),
                _ => match self.arena.perform(gap.world, op, gap.doublings) {
                    Some(world) => (world, 0),
                    None => return ControlFlow::Continue(()),
                },
            };
            let running_before = gap.running_before.plus(op);
            gap = Gap { index: gap.index + 1, world, doublings, running_before, twin: OpSet::of(&[op]) };
        }
    }
}
