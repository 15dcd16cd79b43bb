//! The positions that one turn leads to.

use std::ops::ControlFlow;

use super::distance::Distances;

use super::node::{Node, Rules};
use super::op::{Op, OpSet};
use super::preview::{Limits, Preview};
use super::program::Ending;
use super::stride::Ranges;
use crate::bits::bits;
use crate::sys::Cpu;

impl Rules {
    /// The instructions to try. `nop` stands for any turn that runs the set as it is.
    #[inline(always)]
    fn choices(&self, node: &Node) -> OpSet {
        // Anything can go behind a `bk`. Which instruction it is need not be settled: the limit on sets leaves one
        // over for each such turn.
        let can_repeat = (node.ending == Ending::Break) | node.can_add_nop();
        // Ending an empty set moves nothing, and can wait until the set is to run again unchanged. Only an `x2`
        // that is to stand last needs an ending first.
        let may_end = (node.program.0 != 0) | (node.ending == Ending::Open) & node.available.contains(Op::X2);
        let endings = node.available & OpSet::of(&[Op::Bk]) | OpSet::of(&[Op::Nop]).only_if(can_repeat);
        node.available & self.runnable | endings.only_if(may_end)
    }

    /// Previews the turns that win or might win within `sets - 1` more sets, leaving out those that only lose time.
    #[inline(always)]
    pub fn preview(&self, cpu: Cpu, node: &Node, distances: &Distances, sets: u32, preview: &mut Preview) {
        let ranges = Ranges::of(node.running, node.spare, sets - 1);
        let limits =
            Limits { open: self.open, distances: [distances.row(node.world), distances.at_best()], ranges };
        preview.fill(cpu, node, self.choices(node), &limits);
    }

    /// Plays the turns of a preview, and offers `visit` the children that are still within range.
    #[inline(always)]
    pub fn children<B>(
        &self,
        node: &Node,
        preview: &Preview,
        distances: &Distances,

        sets: u32,
        mut visit: impl FnMut(&Node) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for lane in bits(preview.promising.into()) {
            let (gap, op, pose) = preview.turn(lane);
            let mut child = self.after_inserting(node, gap, op);
            if preview.uncertain >> lane & 1 == 1 {
                let Some(moved) = self.after_run(child) else { continue };
                child = moved;
                if distances.get(child.world) > preview.ranges.after(op) {
                    continue;
                }
            } else {
                (child.world, child.program) = (node.world.with_pose(pose), child.program.after_run());
            }
            // A `bk` can cut off instructions that the range was counting on.
            if op != Op::Bk || child.is_in_range(distances.get(child.world), sets - 1) {
                visit(&child)?;
            }
        }
        ControlFlow::Continue(())
    }
}
