//! The positions that one turn leads to.

use std::ops::ControlFlow;

use super::distance::Distances;

use super::node::{Node, Rules};
use super::preview::{Preview, StepBounds};
use super::program::Ending;
use super::stride::Ranges;
use crate::mari::op::{Op, OpSet};
use crate::sys::{Cpu, bits};

impl Rules {
    /// The instructions that this turn may insert. `nop` stands for every insertion that leaves the
    /// run unchanged.
    #[inline(always)]
    fn choices(&self, node: &Node) -> OpSet {
        // An instruction behind a `bk` is never run, so the search does not choose which one goes
        // there. Some instruction is always left for it, because there are never more sets than
        // instructions.
        let can_repeat = (node.ending == Ending::Break) | node.can_add_nop();
        // An ending is a `bk` or a `nop`. Inserting one into an empty set wastes a turn, as it
        // could be inserted later. The exception is a set that will hold `x2` alone, which is legal
        // only before an ending.
        let may_end = (node.program.0 != 0)
            | ((node.ending == Ending::Open) & node.available.contains(Op::X2));
        let endings =
            (node.available & OpSet::of(&[Op::Bk])) | OpSet::of(&[Op::Nop]).only_if(can_repeat);
        (node.available & self.runnable) | endings.only_if(may_end)
    }

    /// Fills `preview` with the turns that win, or that end near enough to an exit to win in
    /// `sets - 1` more sets.
    #[inline(always)]
    pub fn preview(
        &self,
        cpu: Cpu,
        node: &Node,
        distances: &Distances,
        sets: u32,
        preview: &mut Preview,
    ) {
        let ranges = Ranges::of(node.running, node.spare, sets - 1);
        let limits = StepBounds {
            open: self.open,
            distances: [distances.row(node.world), distances.at_best()],
            ranges,
        };
        preview.fill(cpu, node, self.choices(node), &limits);
    }

    /// Plays the turns of a preview. `visit` gets each resulting node from which an exit may still
    /// be reached in time.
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
            if (preview.uncertain >> lane) & 1 == 1 {
                let Some(moved) = self.after_run(child) else { continue };
                child = moved;
                if distances.get(child.world) > preview.ranges.after(op) {
                    continue;
                }
            } else {
                child.world = node.world.with_pose(pose);
                child.program = child.program.after_run();
            }
            // The preview assumed that the whole set runs. A `bk` shortens it, so the range is
            // checked again.
            if op != Op::Bk || child.is_in_range(distances.get(child.world), sets - 1) {
                visit(&child)?;
            }
        }
        ControlFlow::Continue(())
    }
}
