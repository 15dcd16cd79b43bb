//! A position between two turns, and the positions that one turn leads to.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::distance::{Distances, UNREACHABLE};
use super::memo::RESERVED_BITS;
use super::motion::Motion;
use super::program::{Ending, Program};
use super::room::{MAX_INSTRUCTIONS, Op, Room};
use super::stride::{Movers, most_steps};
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
    /// The instructions that are worth inserting where they run, `x2`, `bk` and `nop` apart.
    plain: ArrayVec<Op, 7>,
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
        let plain = [Op::P2, Op::P1, Op::Tl, Op::Tr, Op::Zl, Op::Zr, Op::Uk].into_iter();
        let plain =
            plain.filter(|&op| copies[op as usize] != 0 && (op != Op::Uk || arena.can_unlock)).collect();
        (Self { arena, copies, plain, most_sets }, root)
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
    /// [`Motion`]. So an insertion is judged in constant time, and only those that pass and touch a gear,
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
        let tails = Tails::of(node);
        let spent: ArrayVec<(Op, u32), 8> = (self
            .plain
            .iter()
            .chain(&[Op::X2])
            .filter(|&&op| self.has(node, op)))
        .map(|&op| {
            (op, if IS_LAST { 0 } else { most_steps(node.running.plus(op), node.spare.minus(op), sets - 1) })
        })
        .collect();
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
            for (choice, &(op, range)) in spent.iter().enumerate() {
                let (first, rest) = tails.with_inserted(op, &gap);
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
            for (op, range) in bits(promising).map(|choice| spent[choice as usize]) {
                let (first, rest) = tails.with_inserted(op, &gap);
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
                offer(child, if IS_LAST { 0 } else { most_steps(child.running, child.spare, sets - 1) })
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

/// The motion of a program from each of its gaps to its end.
struct Tails {
    motions: [Motion; MAX_INSTRUCTIONS + 1],
    /// For each gap: the next instruction that is not `x2`, the `x2` before it, and the gap after it.
    targets: [(Op, u8, u8); MAX_INSTRUCTIONS + 1],
    /// The gap from which only `x2` follow, if those would be left with nothing to double.
    dangling_from: usize,
}

impl Tails {
    #[inline(always)]
    fn of(node: &Node) -> Self {
        let length = node.program.len();
        let mut tails = Self {
            motions: [Motion::STILL; MAX_INSTRUCTIONS + 1],
            targets: [(Op::Nop, 0, length as u8); MAX_INSTRUCTIONS + 1],
            dangling_from: if node.ending == Ending::Open { length } else { usize::MAX },
        };
        for index in (0..length).rev() {
            let (op, (target, doublings, after)) = (node.program.get(index), tails.targets[index + 1]);
            let target = if op == Op::X2 { (target, doublings + 1, after) } else { (op, 0, index as u8 + 1) };
            tails.targets[index] = target;
            tails.motions[index] = if op == Op::X2 && tails.dangling_from == index + 1 {
                tails.dangling_from = index;
                Motion::FATAL
            } else {
                Motion::of(target.0, target.1.into()).then(&tails.motions[usize::from(target.2)])
            };
        }
        tails
    }

    /// The two motions that run from a gap on, once `op` is inserted there.
    #[inline]
    fn with_inserted(&self, op: Op, gap: &Gap) -> (&Motion, &Motion) {
        if op != Op::X2 {
            return (Motion::of(op, gap.doublings), &self.motions[gap.index]);
        }
        let (target, doublings, after) = self.targets[gap.index];
        let rest =
            if gap.index >= self.dangling_from { &Motion::FATAL } else { &self.motions[usize::from(after)] };
        (Motion::of(target, gap.doublings + u32::from(doublings) + 1), rest)
    }
}
