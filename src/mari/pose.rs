//! Poses a room as a question.

use super::op::Op;
use super::play::{RoomInPlay, spelled};
use super::puzzle::Mari;
use super::room::{HEIGHT, NO_SOLUTION, Room};
use super::solver;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{ModelAnswer, Pose, stable_digest};

impl Pose for Mari {
    fn prompt(room: &Room) -> String {
        RoomInPlay::from(room.clone()).prompt()
    }

    fn model_answer(room: &Room, budget: &mut Budget) -> Result<ModelAnswer, SolveError> {
        let solution = solver::solve(room, budget)?;
        let text = solution.as_ref().map_or(NO_SOLUTION.into(), |solution| solution.lines().join("\n"));
        Ok(ModelAnswer { depth: solution.map(|solution| solution.0.len() as u32), text })
    }

    fn group(room: &Room) -> String {
        room.group()
    }
}

fn meaning(op: Op) -> &'static str {
    match op {
        Op::P1 => "take one step forward",
        Op::P2 => "take two steps forward",
        Op::Tl => "turn left",
        Op::Tr => "turn right",
        Op::Zl => {
            "turn left the first time it runs, right the next time, and so on, also across turns; each copy counts for itself"
        }
        Op::Zr => {
            "turn right the first time it runs, left the next time, and so on, also across turns; each copy counts for itself"
        }
        Op::X2 => "run the next instruction twice; the robot fails if it runs an x2 that is last in the set",
        Op::Bk => "stop here; what follows stays in the set, but does not run",
        Op::Nop => "do nothing; it must be last in every set that holds it",
        Op::Uk => {
            "slide the door by one square along its rail, or back; the robot fails if it has no key, or if the door would hit it"
        }
    }
}

/// The sentences whose conditions hold, each on a line of a list.
fn bullets<'a>(sentences: impl IntoIterator<Item = (bool, &'a str)>) -> String {
    sentences
        .into_iter()
        .filter(|&(applies, _)| applies)
        .map(|(_, sentence)| format!("- {sentence}\n"))
        .collect()
}

impl Room {
    fn legend(&self) -> String {
        bullets([
            (true, "0, 1, 2 or 3 is the robot, facing up, right, down or left."),
            (true, ". is floor, # is a wall, and E is an exit."),
            (self.gears != 0, "G is a gear. The robot pushes it ahead, but only on to empty floor."),
            (
                self.key != 0,
                "k is the key. The robot takes it when an instruction ends on it, and not by passing over it. It keeps the key.",
            ),
            (
                self.door != 0,
                "d is the door, two squares long, and r is the free square of its rail. The robot may walk on r.",
            ),
        ])
    }

    /// Only the house rules that can come up in this room.
    fn house_rules(&self) -> String {
        let count = |op| self.instructions.iter().filter(|&&other| other == op).count();
        let doubles = |op| count(Op::X2) > 0 && count(op) > 0;
        bullets([
            (count(Op::X2) > 1, "x2 x2 runs the next instruction four times."),
            (
                count(Op::X2) > 0 && self.key != 0,
                "Each run of a doubled instruction counts by itself, so the first can take the key.",
            ),
            (
                doubles(Op::Zl) || doubles(Op::Zr),
                "A doubled instruction that alternates turns one way and then the other.",
            ),
            (doubles(Op::Bk), "x2 may stand before bk, and may be last if a bk keeps it from running."),
            (doubles(Op::Nop), "x2 may stand before nop."),
            (count(Op::Nop) > 0 && count(Op::Bk) > 0, "nop must be last even behind a bk."),
            (count(Op::Uk) > 0 && self.door == 0, "This room has no door, so the robot fails if it runs uk."),
        ])
    }

    /// A name that a room shares with its mirrored, turned and shifted copies, in any order of its instructions. It is the same
    /// in every release.
    pub fn group(&self) -> String {
        // A mirror swaps left and right, so the name tells neither apart, nor where the robot faces.
        let unhanded = |&op: &Op| match op {
            Op::Tr => Op::Tl,
            Op::Zr => Op::Zl,
            other => other,
        };
        let mut instructions: Vec<_> = self.instructions.iter().map(unhanded).collect();
        instructions.sort_unstable();
        let mut squares = Vec::new();
        for row in 0..HEIGHT {
            let tiles = (0i8..).zip(self.row(row)).filter(|&(_, tile)| tile != b'#');
            squares.extend(tiles.map(|(column, tile)| {
                ([row as i8, column], if tile.is_ascii_digit() { b'0' } else { tile })
            }));
        }
        let outline = |symmetry: u8| {
            let sign = |bit: u8| if symmetry & bit == 0 { 1 } else { -1 };
            let moved = |[row, column]: [i8; 2]| {
                if symmetry & 4 == 0 {
                    [sign(1) * row, sign(2) * column]
                } else {
                    [sign(1) * column, sign(2) * row]
                }
            };
            let mut moved: Vec<_> = squares.iter().map(|&(square, tile)| (moved(square), tile)).collect();
            moved.sort_unstable();
            let [top, left] = moved[0].0;
            moved
                .iter()
                .flat_map(|&([row, column], tile)| [(row - top) as u8, (column - left) as u8, tile])
                .collect::<Vec<_>>()
        };
        let outline = (0..8).map(outline).min().unwrap_or_default();
        format!("room-{:016x}", stable_digest(spelled(&instructions).bytes().chain(outline)))
    }
}

impl RoomInPlay {
    /// The rules, this room and the form of the answer, as a question that [`score`](Self::score) can mark.
    pub fn prompt(&self) -> String {
        let room = self.room();
        let start = Self::from(room.clone());
        let (set, pool) = room.set_and_pool();
        let listed = |ops: &[Op]| if ops.is_empty() { "(empty)".into() } else { spelled(ops) };
        let offered = Op::ALL.into_iter().filter(|op| room.instructions.contains(op));
        let meanings: String = offered.map(|op| format!("- {}: {}.\n", op.name(), meaning(op))).collect();
        let with_key = if room.key == 0 { "" } else { " and holds the key" };
        let history = match &self.played()[..] {
            [] => String::new(),
            sets => format!(
                "These sets have been played since: {}. Give only those that follow.\n",
                sets.join(" / ")
            ),
        };
        format!(
            "Program a robot to reach an exit of this room.\n\n{}\n\n{}\n\
             The program is a list of instructions, called the set. In each turn you insert exactly one unused instruction \
             anywhere in the set, and then the whole set runs from its start. The robot and the room stay as the last turn left them. \
             Instructions may stay unused. The robot fails if it walks into anything that does not give way, or leaves the room. \
             You win when a turn ends while the robot stands on an exit{with_key}. Use as few turns as possible.\n\n\
             {meanings}{}\nThe set before the first turn: {}\nUnused instructions: {}\n{history}\n\
             Give the whole set of each turn, with spaces between its instructions and a slash between turns. If the room cannot be \
             won, answer with the words no solution. Put your final answer in answer tags, in the \
             form <answer>first set / second set / ...</answer>",
            start.rows().join("\n"),
            room.legend(),
            room.house_rules(),
            listed(set),
            listed(pool),
        )
    }
}
