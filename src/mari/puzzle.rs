//! How the engine reads, solves and answers rooms.

use super::formats;
use super::op::{MAX_INSTRUCTIONS, Ops};
use super::op::{Op, write_ops};
use super::room::{NO_SOLUTION, Room, Solution, WIDTH};
use super::solve::solver;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Line, Lines};

pub(crate) struct Mari;

impl Puzzle for Mari {
    const NAME: &str = "mari";
    const CHUNK_BYTES: usize = 16 << 10;
    const COST: Cost = Cost::Unbounded;
    const ANSWER_HEAP_BYTES: usize = MAX_INSTRUCTIONS * size_of::<Ops>();
    const BLANK_LINE_BETWEEN: bool = true;

    type Options = ();
    type Dialect = ();
    type Scenario = Room;
    type Answer = Option<Solution>;

    fn is_own_line(line: &Line) -> bool {
        let known = line.words().filter(|word| Op::from_name(word.text).is_some()).count();
        let is_whole_row = || formats::is_row(line) && line.squares().count() == WIDTH;
        2 * known >= line.words().count()
            || is_whole_row() && line.squares().any(|(_, tile)| matches!(tile, b'#' | b'.'))
    }

    fn dialect(_: &[Line], (): &()) {}

    fn evident_dialect(text: &[u8], (): &()) -> Option<()> {
        formats::lists_instructions(&Lines::new(text).next()?).then_some(())
    }

    fn describe((): ()) -> &'static str {
        "M.A.R.I. rooms"
    }

    fn starts_scenario(head: &[Line], (): &()) -> bool {
        head.first()
            .is_some_and(|line| formats::lists_instructions(line) && Self::is_own_line(line))
    }

    fn is_terminated((): ()) -> bool {
        false
    }

    fn next_cut((): (), text: &[u8], from: usize) -> Option<Cut> {
        formats::BLOCK.next_start(text, from).map(Cut::between)
    }

    fn read((): (), cursor: &mut Cursor) -> Item<Room> {
        formats::read(cursor)
    }

    fn solve(room: &mut Room, budget: &mut Budget) -> Result<Option<Solution>, SolveError> {
        solver::solve(room, budget)
    }

    fn write_answer(answer: &Option<Solution>, _: u64, out: &mut Vec<u8>) {
        match answer {
            Some(solution) => solution.0.iter().for_each(|set| write_ops(set, out)),
            None => {
                out.extend_from_slice(NO_SOLUTION.as_bytes());
                out.push(b'\n');
            }
        }
    }

    const IS_BATCHED: bool = false;
    const EASIEST_INPUT: &str = " p1\n1E###\n#####\n#####\n#####\n#####\n#####\n#####\n";

    fn write(room: &Room, (): &(), out: &mut Vec<u8>) -> Result<(), String> {
        room.write(out);
        Ok(())
    }
}
