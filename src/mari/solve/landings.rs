//! For hard rooms: the squares from which the exit can be reached by moves of the right lengths.
//!
//! The bound on steps lets the robot walk less than it could. But a `p1` or `p2` that is in the set
//! runs in every turn, in a straight line and for its whole length. Here the robot turns at will
//! between its moves, takes them in any order, and meets only what can never move.

use ahash::AHashMap;

use super::distance::walkable;
use super::node::{Node, Rules};
use super::preview::Preview;
use super::stride::Movers;
use crate::mari::op::Op;
use crate::mari::room::{Room, STEP};
use crate::sys::bits;

/// What the squares depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Outlook {
    running: Movers,
    spare: Movers,
    may_break: bool,
    sets: u8,
}

impl Outlook {
    #[inline]
    fn of(node: &Node, sets: u32) -> Self {
        Self {
            running: node.running,
            spare: node.spare,
            may_break: node.available.contains(Op::Bk),
            sets: sets as u8,
        }
    }
}

#[derive(Clone, Copy)]
struct Turn {
    /// The squares from which the exit may be reached.
    starts: u64,
    /// By the instruction inserted, the squares where the run may end.
    ends: [u64; Op::ALL.len()],
}

pub(super) struct Landings {
    open: u64,
    exits: u64,
    has_several_breaks: bool,
    before_turn: AHashMap<Outlook, Turn>,
    /// By what is left to run, and the squares where the run may end.
    before_run: AHashMap<(Movers, u64), u64>,
}

impl Landings {
    pub fn new(room: &Room) -> Self {
        let (rules, root) = Rules::new(room);
        let mut landings = Self {
            open: walkable(room, &rules.geometry)[1] & !frozen_gears(room, rules.geometry.no_gears),
            exits: room.exits,
            has_several_breaks: room.instructions.iter().filter(|&&op| op == Op::Bk).count() > 1,
            before_turn: AHashMap::new(),
            before_run: AHashMap::new(),
        };
        (1..=rules.max_sets).for_each(|sets| _ = landings.before_turn(Outlook::of(&root, sets)));
        landings
    }

    /// Takes out of a preview the turns that end on other squares.
    #[inline(always)]
    pub fn prune(&self, node: &Node, sets: u32, preview: &mut Preview) {
        if preview.promising != 0
            && let Some(turn) = self.before_turn.get(&Outlook::of(node, sets))
        {
            for lane in bits(preview.promising.into()) {
                let (_, op, pose) = preview.turn(lane);
                preview.promising ^=
                    u32::from((turn.ends[op as usize] >> (pose / 4)) & 1 == 0) << lane;
            }
        }
    }

    fn before_turn(&mut self, outlook: Outlook) -> u64 {
        if let Some(turn) = self.before_turn.get(&outlook) {
            return turn.starts;
        }
        let mut turn = Turn { starts: self.exits, ends: [0; _] };
        for (op, next) in self.choices(outlook) {
            let ends = self.before_turn(next);
            turn.ends[op as usize] |= ends;
            turn.starts |= self.before_run(next.running, ends);
        }
        self.before_turn.insert(outlook, turn);
        turn.starts
    }

    fn choices(&self, outlook: Outlook) -> Vec<(Op, Outlook)> {
        let Some(sets) = outlook.sets.checked_sub(1) else { return Vec::new() };
        let same = Outlook { sets, ..outlook };
        let Outlook { running, spare, .. } = outlook;
        let mut choices =
            [Op::Nop, Op::Tl, Op::Tr, Op::Uk, Op::Zl, Op::Zr].map(|op| (op, same)).to_vec();
        for op in [Op::P1, Op::P2, Op::X2].into_iter().filter(|&op| spare.has(op)) {
            choices
                .push((op, Outlook { running: running.plus(op), spare: spare.minus(op), ..same }));
        }
        if !outlook.may_break {
            return choices;
        }
        for running in running.subsets() {
            choices.push((Op::Bk, Outlook { running, may_break: false, ..same }));
            if self.has_several_breaks {
                choices.push((Op::Bk, Outlook { running, ..same }));
            }
        }
        choices
    }

    fn before_run(&mut self, movers: Movers, ends: u64) -> u64 {
        // An `x2` that is left over can stand before a turn.
        if !movers.has(Op::P1) && !movers.has(Op::P2) {
            return ends;
        }
        if let Some(&squares) = self.before_run.get(&(movers, ends)) {
            return squares;
        }
        let mut squares = 0;
        for (op, mut length) in [(Op::P1, 1), (Op::P2, 2)] {
            let mut rest = movers.has(op).then(|| movers.minus(op));
            while length <= 4
                && let Some(later) = rest
            {
                let stops = self.before_run(later, ends);
                for step in STEP {
                    squares |=
                        (0..length).fold(stops, |at, _| at.rotate_right(step.into()) & self.open);
                }
                rest = later.has(Op::X2).then(|| later.minus(Op::X2));
                length *= 2;
            }
        }
        self.before_run.insert((movers, ends), squares);
        squares
    }
}

/// The largest set of gears of which none can be the first to move.
fn frozen_gears(room: &Room, no_gears: u64) -> u64 {
    let mut frozen = room.gears;
    loop {
        let behind = room.floor & !frozen;
        let beyond = !no_gears & !frozen;
        let movable = STEP.into_iter().fold(0, |all, step| {
            all | (behind.rotate_left(step.into()) & beyond.rotate_right(step.into()))
        });
        if frozen & movable == 0 {
            return frozen;
        }
        frozen &= !movable;
    }
}
