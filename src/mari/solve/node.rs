//! A position between two turns, and what a search knows about its room.

use wide::u8x16;

use super::lines::lines_of;
use super::memo::RESERVED_BITS;
use super::program::{Ending, Program};
use super::stride::{Movers, Ranges};
use super::world::{Geometry, World};
use crate::mari::op::{Op, OpSet};
use crate::mari::room::Room;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub world: World,
    /// The squares of the gears, the key and the door, as lines.
    pub things: u8x16,
    pub program: Program,
    pub ending: Ending,
    /// The unused instructions, a bit each; see [`Rules::copies`].
    pub unused: u16,
    /// The instructions that have an unused copy.
    pub available: OpSet,
    pub running: Movers,
    pub spare: Movers,
}

impl Node {
    #[inline]
    pub fn key(&self) -> u128 {
        let set = (self.program.0 << 12) | ((self.ending as u64) << 10) | u64::from(self.unused);
        (u128::from(self.world.0) << 64) | u128::from(set << RESERVED_BITS)
    }

    #[inline]
    pub fn can_add_nop(&self) -> bool {
        self.ending == Ending::Open && self.available.contains(Op::Nop)
    }

    /// Whether the robot could walk far enough in this many sets.
    #[inline]
    pub fn is_in_range(&self, distance: u8, sets: u32) -> bool {
        distance <= Ranges::of(self.running, self.spare, sets).unchanged()
    }
}

/// What a search knows about its room.
pub(super) struct Rules {
    pub geometry: Geometry,
    /// The squares that can ever be entered, as lines.
    pub open: u8x16,
    /// By instruction, the bits of its copies in [`Node::unused`]. Copies are used lowest first.
    copies: [u16; Op::ALL.len()],
    /// The instructions that are worth inserting where they run, `bk` and `nop` apart.
    pub runnable: OpSet,
    /// No solution has more sets.
    pub max_sets: u32,
}

impl Rules {
    pub fn new(room: &Room) -> (Self, Node) {
        let (geometry, world) = Geometry::new(room);
        let (set, pool) = room.set_and_pool();
        let mut root = Node {
            world,
            things: lines_of(geometry.special_squares(world)),
            program: Program::default(),
            ending: Ending::Open,
            unused: 0,
            available: OpSet::EMPTY,
            running: Movers::default(),
            spare: Movers::default(),
        };
        match set.first() {
            None => {}
            Some(Op::Bk) => root.ending = Ending::Break,
            Some(Op::Nop) => root.ending = Ending::Nop,
            Some(&op) => (root.program, root.running) = (Program(op as u64), Movers::of(op)),
        }
        let mut copies = [0; Op::ALL.len()];
        let mut max_sets = 0;
        let can_break = room.instructions.contains(&Op::Bk);
        for (index, &op) in pool.iter().enumerate() {
            // A set holds one `nop` at most, and a `uk` that cannot run must hide behind a `bk`.
            let is_second_nop =
                op == Op::Nop && (root.ending == Ending::Nop || copies[op as usize] != 0);
            if !is_second_nop && (op != Op::Uk || geometry.can_unlock || can_break) {
                copies[op as usize] |= 1 << index;
                root.available |= OpSet::of(&[op]);
                root.unused |= 1 << index;
                root.spare = root.spare.plus(op);
                max_sets += 1;
            }
        }
        let runnable = OpSet::of(&[Op::P1, Op::P2, Op::Tl, Op::Tr, Op::X2, Op::Zl, Op::Zr])
            | OpSet::of(&[Op::Uk]).only_if(geometry.can_unlock);
        (Self { open: lines_of(geometry.ever_open()), geometry, copies, runnable, max_sets }, root)
    }

    /// The node with `op` inserted at a gap of the part that runs, before the run.
    #[inline(always)]
    pub fn after_inserting(&self, node: &Node, gap: usize, op: Op) -> Node {
        let used = self.after_using(node, op);
        let program = node.program;
        match op {
            Op::Nop if node.ending == Ending::Break => *node,
            Op::Nop => Node { ending: Ending::Nop, ..used },
            Op::Bk => {
                let running =
                    (0..gap).fold(Movers::default(), |movers, at| movers.plus(program.get(at)));
                Node { program: program.first(gap), ending: Ending::Break, running, ..used }
            }
            _ => {
                Node { program: program.inserted(gap, op), running: node.running.plus(op), ..used }
            }
        }
    }

    /// The node after its set has run. `None` if the robot fails.
    #[inline(always)]
    pub fn after_run(&self, node: Node) -> Option<Node> {
        let world = node.program.run(&self.geometry, node.world, node.ending)?;
        let changed =
            self.geometry.special_squares(node.world) ^ self.geometry.special_squares(world);
        Some(Node {
            world,
            things: node.things ^ lines_of(changed),
            program: node.program.after_run(),
            ..node
        })
    }

    /// The node with one copy of `op` used up, and nothing else changed.
    #[inline]
    pub fn after_using(&self, node: &Node, op: Op) -> Node {
        let copies = node.unused & self.copies[op as usize];
        let spent = copies & copies.wrapping_neg();
        let available = node.available.without(OpSet::of(&[op]).only_if(spent == copies));
        Node { unused: node.unused ^ spent, available, spare: node.spare.minus(op), ..*node }
    }
}
