//! A position between two turns, and the positions that one turn leads to.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::distance::{Distances, UNREACHABLE};
use super::memo::RESERVED_BITS;
use super::program::{Ending, Program};
use super::room::{Op, Room};
use super::stride::{Movers, most_steps};
use super::tails::Tails;
use super::world::{Arena, World};
use crate::bits::bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub world: World,
    pub program: Program,
    pub ending: Ending,
    /// The unused instructions, a bit each; see [`Rules::copies`].
    pub unused: u16,
    pub running: Movers,
    pub spare: Movers,
}

impl Node {
    #[inline]
    pub fn key(&self) -> u128 {
        let set = self.program.0 << 12 | (self.ending as u64) << 10 | u64::from(self.unused);
        u128::from(self.world.0) << 64 | u128::from(set << RESERVED_BITS)
    }

    /// Whether the robot could walk far enough in this many sets.
    #[inline]
    pub fn is_in_range(&self, distance: u32, sets: u32) -> bool {
        distance != u32::from(UNREACHABLE) && distance <= most_steps(self.running, self.spare, sets)
    }
}

/// What a search knows about its room.
pub(super) struct Rules {
    pub arena: Arena,
    /// By instruction, the bits of its copies in [`Node::unused`]. Copies are used lowest first.
    pub copies: [u16; Op::ALL.len()],
    /// The instructions that are worth inserting where they run, `bk` and `nop` apart.
    runnable: ArrayVec<Op, 8>,
    /// No solution has more sets.
    pub most_sets: u32,
}

/// A place where an instruction can be inserted.
#[derive(Clone, Copy)]
struct Gap {
    index: usize,
    /// The world when the run gets here, and the `x2` just before.
    world: World,
    doublings: u32,
    running_before: Movers,
}

impl Rules {
    pub fn new(room: &Room) -> (Self, Node) {
        let (arena, world) = Arena::new(room);
        let (set, pool) = room.set_and_pool();
        let mut root = Node {
            world,
            program: Program::default(),
            ending: Ending::Open,
            unused: 0,
            running: Movers::default(),
            spare: Movers::default(),
        };
        match set.first() {
            None => {}
            Some(Op::Bk) => root.ending = Ending::Break,
            Some(Op::Nop) => root.ending = Ending::Nop,
            Some(&op) => (root.program, root.running) = (Program(op as u64), Movers::of(op)),
        }
        let (mut copies, mut most_sets) = ([0; Op::ALL.len()], 0);
        let can_break = room.instructions.contains(&Op::Bk);
        for (index, &op) in pool.iter().enumerate() {
            // A set holds one `nop` at most, and a `uk` that cannot run must hide behind a `bk`.
            let is_second_nop = op == Op::Nop && (root.ending == Ending::Nop || copies[op as usize] != 0);
            if !is_second_nop && (op != Op::Uk || arena.can_unlock || can_break) {
                copies[op as usize] |= 1 << index;
                (root.unused, root.spare, most_sets) =
                    (root.unused | 1 << index, root.spare.plus(op), most_sets + 1);
            }
        }
        let runnable = [Op::P2, Op::P1, Op::X2, Op::Tl, Op::Tr, Op::Zl, Op::Zr, Op::Uk].into_iter();
        let runnable =
            runnable.filter(|&op| copies[op as usize] != 0 && (op != Op::Uk || arena.can_unlock)).collect();
        (Self { arena, copies, runnable, most_sets }, root)
    }

    #[inline]
    pub fn has(&self, node: &Node, op: Op) -> bool {
        node.unused & self.copies[op as usize] != 0
    }

    /// The node with one copy of `op` used up, and nothing else changed.
    #[inline]
    pub fn spending(&self, node: &Node, op: Op) -> Node {
        let copies = node.unused & self.copies[op as usize];
        Node { unused: node.unused ^ copies & copies.wrapping_neg(), spare: node.spare.minus(op), ..*node }
    }

    /// Offers `visit` every child that wins or might win within `sets - 1` more sets. `IS_LAST` says that
    /// `sets` is 1.
    ///
    /// The run up to each gap is done once for all insertions there, and the rest of the set is one
    /// motion. So an insertion is judged in constant time, and only those that pass and touch a gear,
    /// the key or the door are run step by step.
    #[inline]
    pub fn children<const IS_LAST: bool, B>(
        &self,
        node: &Node,
        distances: &Distances,
        sets: u32,
        mut visit: impl FnMut(Node) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (program, length) = (node.program, node.program.len());
        let mut tails = Tails::EMPTY;
        tails.load(program, node.ending);
        let range = |running, spare| if IS_LAST { 0 } else { most_steps(running, spare, sets - 1) };
        let usual_range = range(node.running, node.spare);
        // Each instruction on offer, and how far the robot could still walk after a turn with it.
        let mut choices = ArrayVec::<(Op, u32), 8>::new();
        for &op in self.runnable.iter().filter(|&&op| self.has(node, op)) {
            let is_mover = Movers::of(op) != Movers::default();
            choices.push((
                op,
                if is_mover { range(node.running.plus(op), node.spare.minus(op)) } else { usual_range },
            ));
        }
        let mut offer = |child: Node, range: u32| {
            let distance = distances.get(child.world);
            if distance <= range.min(u32::from(UNREACHABLE) - 1) {
                visit(child)
            } else {
                ControlFlow::Continue(())
            }
        };

        let mut gap = Gap { index: 0, world: node.world, doublings: 0, running_before: Movers::default() };
        loop {
            let (eventful, row) = (self.arena.eventful(gap.world), distances.row(gap.world));
            let previous = gap.index.checked_sub(1).map(|index| program.get(index));
            let mut promising = 0;
            for (choice, &(op, range)) in choices.iter().enumerate() {
                let (first, rest) = tails.with_inserted(op, gap.index, gap.doublings);
                let (middle, swept_first) = first.from(gap.world.pose());
                let (end, swept_rest) = rest.from(middle);
                let swept = swept_first | swept_rest;
                let is_plain = (swept & eventful == 0) & !first.unlocks & !rest.unlocks;
                let is_near = if IS_LAST {
                    self.arena.exits >> (end / 4) & 1 == 1
                } else {
                    !is_plain | (u32::from(row[usize::from(end / 4)]) <= range)
                };
                // Inserting behind a twin gives the same set as inserting before it.
                promising |=
                    u64::from((swept & self.arena.walls == 0) & is_near & (previous != Some(op))) << choice;
            }
            for (op, range) in bits(promising).map(|choice| choices[choice as usize]) {
                let (first, rest) = tails.with_inserted(op, gap.index, gap.doublings);
                let (middle, swept_first) = first.from(gap.world.pose());
                let (end, swept_rest) = rest.from(middle);
                let program = program.inserted(gap.index, op);
                let world = if (swept_first | swept_rest) & eventful == 0 && !first.unlocks && !rest.unlocks {
                    Some(gap.world.with_pose(end))
                } else {
                    program.after(gap.index).run(&self.arena, gap.world, gap.doublings, node.ending)
                };
                if let Some(world) = world {
                    let child = Node {
                        world,
                        program: program.after_run(),
                        running: node.running.plus(op),
                        ..self.spending(node, op)
                    };
                    offer(child, range)?;
                }
            }

            let mut stop_here = |base: Node, ending| {
                let program = program.first(gap.index).after_run();
                let child = Node { world: gap.world, program, ending, running: gap.running_before, ..base };
                offer(
                    child,
                    if child.running == node.running {
                        usual_range
                    } else {
                        range(child.running, child.spare)
                    },
                )
            };
            if gap.index == length && node.ending == Ending::Break {
                // Anything can go behind the `bk`. Which instruction it is need not be settled: the limit
                // on sets leaves one over for each such turn.
                return stop_here(*node, Ending::Break);
            }
            if self.has(node, Op::Bk) {
                stop_here(self.spending(node, Op::Bk), Ending::Break)?;
            }
            if gap.index == length {
                if node.ending == Ending::Open && self.has(node, Op::Nop) {
                    stop_here(self.spending(node, Op::Nop), Ending::Nop)?;
                }
                return ControlFlow::Continue(());
            }

            let op = program.get(gap.index);
            let (index, running_before) = (gap.index + 1, gap.running_before.plus(op));
            gap = if op == Op::X2 {
                Gap { index, running_before, doublings: gap.doublings + 1, ..gap }
            } else {
                let Some(world) = self.arena.perform(gap.world, op, gap.doublings) else {
                    return ControlFlow::Continue(());
                };
                Gap { index, running_before, world, doublings: 0 }
            };
        }
    }
}
