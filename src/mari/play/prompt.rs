//! Poses a room as a question.

use super::game::{RoomInPlay, spelled};
use crate::mari::op::Op;
use crate::mari::puzzle::Mari;
use crate::mari::room::{HEIGHT, NO_SOLUTION, Room};
use crate::mari::solve::solver;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Measure, ModelAnswer, Pose};
use crate::text::Page;

impl Pose for Mari {
    fn write_prompt(room: &Room, page: &mut Page) {
        room.write_prompt(&[], page);
    }

    fn model_answer(room: &Room, budget: &mut Budget) -> Result<ModelAnswer, SolveError> {
        let solution = solver::solve(room, budget)?;
        let text =
            solution.as_ref().map_or(NO_SOLUTION.into(), |solution| solution.lines().join("\n"));
        Ok(ModelAnswer {
            depth: solution.map(|solution| solution.0.len() as u32),
            text: text.into(),
        })
    }

    fn write_group(room: &Room, page: &mut Page) {
        page.words("room-").hex(Self::group(room), 16);
    }
}

fn meaning(op: Op) -> &'static str {
    match op {
        Op::P1 => "take one step forward",
        Op::P2 => "take two steps forward",
        Op::Tl => "turn left",
        Op::Tr => "turn right",
        Op::Zl => {
            "turn left the first time it runs, right the next time, and so on, also across turns; \
             each copy counts for itself"
        }
        Op::Zr => {
            "turn right the first time it runs, left the next time, and so on, also across turns; \
             each copy counts for itself"
        }
        Op::X2 => {
            "run the next instruction twice; the robot fails if it runs an x2 that is last in the \
             set"
        }
        Op::Bk => "stop here; what follows stays in the set, but does not run",
        Op::Nop => "do nothing; it must be last in every set that holds it",
        Op::Uk => {
            "slide the door by one square along its rail, or back; the robot fails if it has no \
             key, or if the door would hit it"
        }
    }
}

/// Writes the sentences whose conditions hold, each on a line of a list.
fn bullets<const N: usize>(page: &mut Page, sentences: [(bool, &str); N]) {
    for (_, sentence) in sentences.into_iter().filter(|&(applies, _)| applies) {
        page.words("- ").words(sentence).end_line();
    }
}

impl Room {
    fn write_legend(&self, page: &mut Page) {
        bullets(
            page,
            [
                (true, "0, 1, 2 or 3 is the robot, facing up, right, down or left."),
                (true, ". is floor, # is a wall, and E is an exit."),
                (
                    self.gears != 0,
                    "G is a gear. The robot pushes it ahead, but only on to empty floor.",
                ),
                (
                    self.key != 0,
                    "k is the key. The robot takes it when an instruction ends on it, and not by \
                     passing over it. It keeps the key.",
                ),
                (
                    self.door != 0,
                    "d is the door, two squares long, and r is the free square of its rail. The \
                     robot may walk on r.",
                ),
            ],
        );
    }

    /// Only the house rules that can come up in this room.
    fn write_house_rules(&self, page: &mut Page) {
        let count = |op| self.instructions.iter().filter(|&&other| other == op).count();
        let doubles = |op| count(Op::X2) > 0 && count(op) > 0;
        bullets(
            page,
            [
                (count(Op::X2) > 1, "x2 x2 runs the next instruction four times."),
                (
                    count(Op::X2) > 0 && self.key != 0,
                    "Each run of a doubled instruction counts by itself, so the first can take the \
                     key.",
                ),
                (
                    doubles(Op::Zl) || doubles(Op::Zr),
                    "A doubled instruction that alternates turns one way and then the other.",
                ),
                (
                    doubles(Op::Bk),
                    "x2 may stand before bk, and may be last if a bk keeps it from running.",
                ),
                (doubles(Op::Nop), "x2 may stand before nop."),
                (count(Op::Nop) > 0 && count(Op::Bk) > 0, "nop must be last even behind a bk."),
                (
                    count(Op::Uk) > 0 && self.door == 0,
                    "This room has no door, so the robot fails if it runs uk.",
                ),
            ],
        );
    }

    /// A name that a room shares with its mirrored, turned and shifted copies, in any order of its
    /// instructions. It is the same in every release.
    pub fn group(&self) -> String {
        Page::plain(|page| Mari::write_group(self, page))
    }

    fn write_prompt(&self, played: &[String], page: &mut Page) {
        page.words("Program a robot to reach an exit of this room.").end_paragraph();
        for row in 0..HEIGHT {
            page.out.extend_from_slice(&self.row(row));
            page.end_line();
        }
        self.write_legend(page.end_line());
        page.end_line().words(
            "The program is a list of instructions, called the set. In each turn you insert \
             exactly one unused instruction anywhere in the set, and then the whole set runs from \
             its start. The robot and the room stay as the last turn left them. Instructions may \
             stay unused. The robot fails if it walks into anything that does not give way, or \
             leaves the room. You win when a turn ends while the robot stands on an exit",
        );
        page.words(if self.key == 0 { "" } else { " and holds the key" })
            .words(". Use as few turns as possible.")
            .end_paragraph();
        for op in Op::ALL.into_iter().filter(|op| self.instructions.contains(op)) {
            page.words("- ").words(op.name()).words(": ").words(meaning(op)).words(".").end_line();
        }
        self.write_house_rules(page);
        let (set, pool) = self.set_and_pool();
        let listed = |ops: &[Op]| if ops.is_empty() { "(empty)".into() } else { spelled(ops) };
        page.end_line().words("The set before the first turn: ").words(&listed(set)).end_line();
        page.words("Unused instructions: ").words(&listed(pool)).end_line();
        if !played.is_empty() {
            page.words("These sets have been played since: ")
                .words(&played.join(" / "))
                .words(". Give only those that follow.")
                .end_line();
        }
        page.end_line().words(
            "Give the whole set of each turn, with spaces between its instructions and a slash \
             between turns. If the room cannot be won, answer with the words no solution. Put \
             your final answer in answer tags, in the form <answer>first set / second set / \
             ...</answer>",
        );
    }
}

impl RoomInPlay {
    /// The rules, this room and the form of the answer, as a question that [`score`](Self::score)
    /// can mark.
    pub fn prompt(&self) -> String {
        Page::plain(|page| self.room().write_prompt(&self.played(), page))
    }
}
