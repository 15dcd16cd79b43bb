//! A room, and a solution to it.
//!
//! Square (row, column) is bit `6 * (row + 1) + column` of a bitboard. That leaves a border of
//! unused bits all around the room, which count as wall, so no step needs a bounds check.

use super::op::{Op, Ops, write_ops};
use crate::sys::bits;

pub(crate) const WIDTH: usize = 5;
pub(crate) const HEIGHT: usize = 7;

/// The squares of the room.
pub(super) const INSIDE: u64 = 0o37_37_37_37_37_37_37_00;
/// What a step adds to a square's number, modulo 64, for north, east, south and west.
pub(super) const STEP: [u8; 4] = [58, 1, 6, 63];

pub(super) const fn square(row: usize, column: usize) -> u8 {
    (6 * (row + 1) + column) as u8
}

pub(super) const fn row_and_column(square: u8) -> (usize, usize) {
    (square as usize / 6 - 1, square as usize % 6)
}

/// The squares one step from these, the border's included.
pub(super) fn neighbours(squares: u64) -> u64 {
    (squares << 1) | (squares >> 1) | (squares << 6) | (squares >> 6)
}

/// A room of M.A.R.I.'s factory, with the instructions on offer.
///
/// Parse one from the judge's format. A space before the first instruction means that the set
/// starts empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Room {
    pub(super) instructions: Ops,
    /// Whether the first instruction is in the set from the start.
    pub(super) is_preloaded: bool,
    /// Every square that is not wall.
    pub(super) floor: u64,
    pub(super) exits: u64,
    pub(super) gears: u64,
    pub(super) key: u64,
    /// The door's two squares, and the one of its rail that it does not cover.
    pub(super) door: u64,
    pub(super) rail: u64,
    pub(super) robot: u8,
    pub(super) facing: u8,
}

impl Room {
    /// The set before the first turn, and the instructions that can be added to it.
    pub(super) fn set_and_pool(&self) -> (&[Op], &[Op]) {
        self.instructions.split_at(usize::from(self.is_preloaded))
    }

    /// A row as the input has it.
    pub(super) fn row(&self, row: usize) -> [u8; WIDTH] {
        let tiles = self.tiles()[row];
        std::array::from_fn(|column| {
            if square(row, column) == self.robot { b'0' + self.facing } else { tiles[column] }
        })
    }

    /// All the tiles, with the floor under the robot.
    pub(super) fn tiles(&self) -> [[u8; WIDTH]; HEIGHT] {
        let mut tiles: [u8; 64] =
            std::array::from_fn(|square| [b'#', b'.'][((self.floor >> square) & 1) as usize]);
        for (squares, tile) in [
            (self.rail, b'r'),
            (self.door, b'd'),
            (self.key, b'k'),
            (self.gears, b'G'),
            (self.exits, b'E'),
        ] {
            bits(squares).for_each(|square| tiles[square as usize] = tile);
        }
        std::array::from_fn(|row| {
            std::array::from_fn(|column| tiles[usize::from(square(row, column))])
        })
    }

    /// Whether the door and rail, if there are any, make `ddr` or `rdd` along a row or a column.
    pub(super) fn has_sound_door(&self) -> bool {
        let track = self.door | self.rail;
        let Some(first) = bits(track).next() else { return true };
        let runs_with_step = |step: u32| {
            let [near, middle, far] = [0, 1, 2].map(|index| 1 << (first + index * step));
            let has_rail_at_end = self.rail == near || self.rail == far;
            track == near | middle | far && has_rail_at_end && self.door == track ^ self.rail
        };
        // A step of 1 goes along a row, and one of 6 along a column.
        runs_with_step(1) || runs_with_step(6)
    }

    /// Appends the room in the judge's format.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        self.write_instructions(out);
        for row in 0..HEIGHT {
            out.extend(self.row(row).into_iter().chain([b'\n']));
        }
    }

    pub(super) fn write_instructions(&self, out: &mut Vec<u8>) {
        if !self.is_preloaded {
            out.push(b' ');
        }
        write_ops(&self.instructions, out);
    }
}

/// The sets that take the robot to the exit, in the order that they are played.
///
/// It displays as the judge's output, one set a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution(pub(crate) Vec<Ops>);

impl Solution {
    /// The names of each set's instructions.
    pub fn sets(&self) -> Vec<Vec<&'static str>> {
        self.0.iter().map(|set| set.iter().map(|op| op.name()).collect()).collect()
    }

    pub(super) fn lines(&self) -> Vec<String> {
        self.sets().iter().map(|set| set.join(" ")).collect()
    }

    pub(super) fn on_one_line(&self) -> String {
        self.lines().join(" / ")
    }
}

impl std::fmt::Display for Solution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// What a room has that could make some line of play meet a house rule, whatever its outcome.
pub(super) fn house_rule_feature(room: &Room) -> Option<&'static str> {
    let count = |op| room.instructions.iter().filter(|&&other| other == op).count();
    let track = room.door | room.rail;
    let is_track_vertical = track & (track << 6) != 0;
    let has_hard_case_for_doubling =
        room.key != 0 || [Op::Zl, Op::Zr, Op::Bk, Op::Nop].map(count) != [0; 4];
    if count(Op::X2) > 1 {
        Some("more than one x2")
    } else if count(Op::X2) == 1 && has_hard_case_for_doubling {
        Some("an x2 beside a key, zl, zr, bk or nop")
    } else if count(Op::Nop) > 0 && count(Op::Bk) > 0 {
        Some("a nop that may stand behind a bk")
    } else if count(Op::Uk) > 0 && track == 0 {
        Some("a uk and no door")
    } else if is_track_vertical {
        Some("a vertical door")
    } else {
        None
    }
}

pub(super) fn avoids_house_rules(room: &Room) -> bool {
    house_rule_feature(room).is_none()
}

/// The answer to a room that cannot be won.
pub(super) const NO_SOLUTION: &str = "No solution.";
