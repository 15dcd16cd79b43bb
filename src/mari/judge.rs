//! Judges an answer by replaying it, and makes rooms smaller.

use super::op::{MAX_INSTRUCTIONS, Op};
use super::parse::assemble;
use super::play::RoomInPlay;
use super::puzzle::Mari;
use super::room::{HEIGHT, NO_SOLUTION, Room, Solution, avoids_house_rules};
use super::solver::{self, solutions, some_solutions};
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Measure, Mismatch, Problem, Profile, Request, Rng, StressTest, Transcript, Trap};
use crate::sys::bits;
use crate::text::quoted;

/// Squares are given as masks.
pub(crate) enum Edit {
    /// Drops an instruction, and leaves one exit, on this square: a shorter game ends elsewhere.
    RemoveInstruction(usize, u64),
    RemoveDoor,
    /// Takes away a gear, the key or an exit.
    Clear(u64),
    WallUp(u64),
}

impl Check for Mari {
    type Expected = (Room, Option<Solution>);

    fn expect(room: &mut Room, budget: &mut Budget) -> Result<Self::Expected, SolveError> {
        Ok((room.clone(), solver::solve(room, budget)?))
    }

    fn validate(room: &Room, budget: &mut Budget) -> Result<(), SolveError> {
        let found = match &some_solutions(room, 2, budget)?[..] {
            [_] => return Ok(()),
            [first, second] => {
                format!("several solutions, such as `{}` and `{}`", first.on_one_line(), second.on_one_line())
            }
            _ => "no solution".into(),
        };
        Err(SolveError::Refused(format!("found {found}; expected exactly one").into()))
    }

    fn judge((room, solution): &Self::Expected, _: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        let first_line = transcript.lines_read() + 1;
        let lines: Vec<_> = std::iter::from_fn(|| transcript.next_line().filter(|line| !line.is_empty()))
            .take(MAX_INSTRUCTIONS + 1)
            .collect();
        let verdict = match solution {
            _ if lines.is_empty() => Err((0, String::new())),
            None if lines == [NO_SOLUTION.as_bytes()] => Ok(()),
            Some(_) if lines[0] == NO_SOLUTION.as_bytes() => Err((0, String::new())),
            None if lines[0] == NO_SOLUTION.as_bytes() => Err((1, "text follows the answer".into())),
            _ => judge_sets(room, &lines),
        };
        verdict.map_err(|(index, reason)| Mismatch {
            line: first_line + index as u64,
            expected: format!("`{}`", solution.as_ref().map_or(NO_SOLUTION.into(), Solution::on_one_line)),
            found: if lines.is_empty() {
                "no answer".into()
            } else {
                lines.iter().map(|line| quoted(line)).collect::<Vec<_>>().join(" / ").replace("` / `", " / ")
            },
            reason,
        })
    }
}

impl StressTest for Mari {
    const PROBLEM: Problem = Problem {
        title: "M.A.R.I. and the Crazy Factory",
        statement: include_str!("../../data/kattis/mari.tex"),
        solution: include_str!("../../examples/solutions/mari.c"),
        wrong: ["gap = 0;", "gap = played[turn - 1].size;"],
        slow: [
            "int last = search(turn + 1);",
            "int last = 0;\n            for (int tries = 0; tries < 1000 && last == 0; tries++) last = search(turn + 1);",
        ],
        sample: include_str!("../../data/mari.in"),
    };

    type Edit = Edit;

    fn batch_size(_: Profile) -> u64 {
        1
    }

    fn traps() -> Vec<Trap<Room>> {
        super::traps::all()
    }

    fn edits(room: &Room) -> Vec<Edit> {
        let masks = |squares| bits(squares).map(|square| 1u64 << square);
        let empty =
            room.floor & !(1 << room.robot | room.exits | room.gears | room.key | room.door | room.rail);
        let shorter = |index| {
            masks(room.exits).chain(masks(empty)).map(move |exit| Edit::RemoveInstruction(index, exit))
        };
        ((0..room.instructions.len()).flat_map(shorter))
            .chain([Edit::RemoveDoor])
            .chain(masks(room.gears | room.key | room.exits).map(Edit::Clear))
            .chain(masks(empty | room.gears).map(Edit::WallUp))
            .collect()
    }

    fn apply(room: &Room, edit: &Edit) -> Option<Room> {
        let mut next = room.clone();
        match *edit {
            Edit::RemoveInstruction(index, exit) => {
                next.instructions.remove(index);
                (next.exits, next.is_preloaded) = (exit, room.is_preloaded && index > 0);
            }
            Edit::RemoveDoor => {
                (next.door, next.rail) = (0, 0);
                next.is_preloaded &= room.instructions[0] != Op::Uk;
                next.instructions.retain(|op| *op != Op::Uk);
            }
            Edit::Clear(square) => [&mut next.gears, &mut next.key, &mut next.exits]
                .into_iter()
                .for_each(|layer| *layer &= !square),
            Edit::WallUp(square) => (next.floor, next.gears) = (room.floor & !square, room.gears & !square),
        }
        (next != *room && avoids_house_rules(&next) && solutions(&next, 2).len() == 1).then_some(next)
    }

    fn mutated(room: &Room, request: &Request, rng: &mut Rng) -> Option<Room> {
        let mut instructions = room.instructions.clone();
        let mut rows: [_; HEIGHT] = std::array::from_fn(|row| room.row(row));
        let tiles = rows.as_flattened_mut();
        for _ in 0..rng.pick(&[1, 1, 2, 3]) {
            let here = rng.below(tiles.len());
            let index = rng.below(instructions.len());
            match rng.below(10) {
                0 | 1 => instructions[index] = rng.pick(&Op::ALL),
                2 => _ = instructions.try_push(rng.pick(&Op::ALL)),
                3..=5 => tiles.swap(here, rng.below(tiles.len())),
                _ => {
                    tiles[here] =
                        rng.pick(if tiles[here].is_ascii_digit() { b"0123" } else { &b"....GG#k"[..] });
                }
            }
        }
        let next = assemble(instructions, room.is_preloaded, &rows).ok()?;
        let due = usize::from(request.solvable != Some(false));
        (Self::has_sizes(request, &next) && avoids_house_rules(&next) && solutions(&next, 2).len() == due)
            .then_some(next)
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
                    fail(format!(", instruction {}: {} is not an instruction", at + 1, quoted(word)))
                })
            })
            .collect::<Result<Vec<_>, _>>()?;
        game = game.after(&set).map_err(fail)?;
    }
    if game.is_solved() {
        return Ok(());
    }
    let lack = if game.now().is_on_exit() { "on an exit, but without the key" } else { "short of the exit" };
    Err((lines.len() - 1, format!("set {}, the last, leaves the robot {lack}", lines.len())))
}
