//! Judges a program's answer for a room by replaying it.

use super::game::RoomInPlay;
use crate::mari::op::{MAX_INSTRUCTIONS, Op, write_ops};
use crate::mari::puzzle::Mari;
use crate::mari::room::{NO_SOLUTION, Room, Solution};
use crate::mari::solve::solver::{self, some_solutions};
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Transcript};
use crate::text::quoted;

/// What is wrong with an answer.
struct WrongLine {
    /// The line within the answer, from 0.
    index: usize,
    /// Empty where the expected answer says enough.
    reason: String,
}

impl Check for Mari {
    type Expected = (Room, Option<Solution>);

    fn expect(room: &mut Room, budget: &mut Budget) -> Result<Self::Expected, SolveError> {
        Ok((room.clone(), solver::solve(room, budget)?))
    }

    fn answer((_, solution): &Self::Expected) -> &Option<Solution> {
        solution
    }

    fn is_word_of_answer(word: &str) -> bool {
        word == "solution" || Op::from_name(word.as_bytes()).is_some()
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
        let mut lines = Vec::new();
        while lines.len() <= MAX_INSTRUCTIONS
            && let Some(line @ [_, ..]) = transcript.next_line()
        {
            lines.push(line.to_vec());
        }
        let Err(wrong) = judge_lines(room, solution.as_ref(), &lines) else { return Ok(()) };
        let expected = solution.as_ref().map_or(NO_SOLUTION.into(), Solution::on_one_line);
        let quoted_lines: Vec<_> = lines.iter().map(|line| quoted(line)).collect();
        let found = if lines.is_empty() {
            "no answer".into()
        } else {
            quoted_lines.join(" / ").replace("` / `", " / ")
        };
        let line = first_line + wrong.index as u64;
        Err(Mismatch { line, expected: format!("`{expected}`"), found, reason: wrong.reason })
    }
}

fn judge_lines(
    room: &Room,
    solution: Option<&Solution>,
    lines: &[Vec<u8>],
) -> Result<(), WrongLine> {
    let plainly_wrong = WrongLine { index: 0, reason: String::new() };
    let Some(first) = lines.first() else { return Err(plainly_wrong) };
    let denies = first == NO_SOLUTION.as_bytes();
    match solution {
        Some(_) if denies => Err(plainly_wrong),
        None if denies && lines.len() > 1 => {
            Err(WrongLine { index: 1, reason: "text follows the answer".into() })
        }
        None if denies => Ok(()),
        Some(solution) if spells(solution, lines) => Ok(()),
        _ => judge_sets(room, lines),
    }
}

/// Whether the lines are our own answer, as they nearly always are in a right output.
fn spells(solution: &Solution, lines: &[Vec<u8>]) -> bool {
    let mut text = Vec::new();
    let mut is_spelled = |(set, line): (_, &Vec<u8>)| {
        text.clear();
        write_ops(set, &mut text);
        text.trim_ascii_end() == line
    };
    solution.0.len() == lines.len()
        && solution.0.iter().map(|set| &set[..]).zip(lines).all(&mut is_spelled)
}

/// Reads a set as the judge prints it. The error is the end of a sentence that starts with the set.
fn read_set(line: &[u8]) -> Result<Vec<Op>, String> {
    let mut set = Vec::new();
    for word in line.split(|&byte| byte == b' ') {
        match Op::from_name(word) {
            Some(op) if op.name().as_bytes() == word => set.push(op),
            _ => {
                return Err(format!(
                    ", instruction {}: {} is not an instruction",
                    set.len() + 1,
                    quoted(word)
                ));
            }
        }
    }
    Ok(set)
}

/// Accepts any legal answer that wins.
fn judge_sets(room: &Room, lines: &[Vec<u8>]) -> Result<(), WrongLine> {
    let sets = lines.iter().map(|line| read_set(line));
    let played = RoomInPlay::from(room.clone()).play_sets(sets);
    let count = played.legal_sets();
    match played.fault() {
        None => Ok(()),
        Some(reason) => Err(WrongLine { index: count.min(lines.len() - 1), reason }),
    }
}
