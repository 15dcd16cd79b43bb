//! Judges a program's answer for a room by replaying it.

use super::game::RoomInPlay;
use crate::mari::op::{MAX_INSTRUCTIONS, Op};
use crate::mari::puzzle::Mari;
use crate::mari::room::{NO_SOLUTION, Room, Solution};
use crate::mari::solve::solver;
use crate::mari::solve::solver::some_solutions;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Transcript};
use crate::text::quoted;

impl Check for Mari {
    type Expected = (Room, Option<Solution>);

    fn expect(room: &mut Room, budget: &mut Budget) -> Result<Self::Expected, SolveError> {
        Ok((room.clone(), solver::solve(room, budget)?))
    }

    fn validate(room: &Room, budget: &mut Budget) -> Result<(), SolveError> {
        let found = match &some_solutions(room, 2, budget)?[..] {
            [_] => return Ok(()),
            [first, second] => {
                format!(
                    "several solutions, such as `{}` and `{}`",
                    first.on_one_line(),
                    second.on_one_line()
                )
            }
            _ => "no solution".into(),
        };
        Err(SolveError::Refused(format!("found {found}; expected exactly one").into()))
    }

    fn judge(
        (room, solution): &Self::Expected,
        _: u64,
        transcript: &mut Transcript,
    ) -> Result<(), Mismatch> {
        let first_line = transcript.lines_read() + 1;
        let lines: Vec<_> =
            std::iter::from_fn(|| transcript.next_line().filter(|line| !line.is_empty()))
                .take(MAX_INSTRUCTIONS + 1)
                .collect();
        let verdict = match solution {
            _ if lines.is_empty() => Err((0, String::new())),
            None if lines == [NO_SOLUTION.as_bytes()] => Ok(()),
            Some(_) if lines[0] == NO_SOLUTION.as_bytes() => Err((0, String::new())),
            None if lines[0] == NO_SOLUTION.as_bytes() => {
                Err((1, "text follows the answer".into()))
            }
            _ => judge_sets(room, &lines),
        };
        verdict.map_err(|(index, reason)| Mismatch {
            line: first_line + index as u64,
            expected: format!(
                "`{}`",
                solution.as_ref().map_or(NO_SOLUTION.into(), Solution::on_one_line)
            ),
            found: if lines.is_empty() {
                "no answer".into()
            } else {
                lines
                    .iter()
                    .map(|line| quoted(line))
                    .collect::<Vec<_>>()
                    .join(" / ")
                    .replace("` / `", " / ")
            },
            reason,
        })
    }
}

/// Accepts any legal, winning answer. Otherwise names the line that fails, from 0, and why.
fn judge_sets(room: &Room, lines: &[Vec<u8>]) -> Result<(), (usize, String)> {
    let mut game = RoomInPlay::from(room.clone());
    for (index, line) in lines.iter().enumerate() {
        let fail = |reason: String| (index, format!("set {}{reason}", index + 1));
        let set = (line.split(|&byte| byte == b' ').enumerate())
            .map(|(at, word)| {
                let op = Op::from_name(word).filter(|op| op.name().as_bytes() == word);
                op.ok_or_else(|| {
                    fail(format!(
                        ", instruction {}: {} is not an instruction",
                        at + 1,
                        quoted(word)
                    ))
                })
            })
            .collect::<Result<Vec<_>, _>>()?;
        game = game.after(&set).map_err(fail)?;
    }
    if game.is_solved() {
        return Ok(());
    }
    let lack = if game.now().is_on_exit() {
        "on an exit, but without the key"
    } else {
        "short of the exit"
    };
    Err((lines.len() - 1, format!("set {}, the last, leaves the robot {lack}", lines.len())))
}
