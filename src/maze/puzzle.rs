//! How the engine reads, solves and answers mazes.

use super::formats::parse;
use super::formats::write::write_maze;
use super::model::Maze;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Fault, Line, push_number};

pub(crate) struct Mazes;

impl Puzzle for Mazes {
    const NAME: &str = "maze";
    const CHUNK_BYTES: usize = 1 << 20;
    const COST: Cost = Cost::BySize;

    type Options = ();
    type Dialect = ();
    type Scenario = Maze;
    type Answer = bool;

    fn heap_bytes(maze: &Maze) -> usize {
        size_of_val(&maze.paths[..])
    }

    fn is_own_line(line: &Line) -> bool {
        parse::ends_paths(line)
            || line.words().nth(1).is_some() && line.words().all(|word| word.number().is_some())
    }

    /// Lists of vehicles are lines of numbers too.
    fn is_plausible(head: &[Line]) -> bool {
        let starts = |pair: &[Line]| {
            parse::lone_number(&pair[0]).is_some_and(|count| pair[1].words().count() == 2 * count)
        };
        let is_numeric = |line: &Line| line.words().all(|word| word.number().is_some());
        head.iter().any(parse::ends_paths)
            || head.windows(2).any(|pair| starts(pair) && is_numeric(&pair[1]))
    }

    fn dialect(_: &[Line], (): &()) {}

    fn evident_dialect(text: &[u8], (): &()) -> Option<()> {
        text.first()?.is_ascii_digit().then_some(())
    }

    fn describe((): ()) -> &'static str {
        "N-Credible Mazes"
    }

    fn starts_scenario(head: &[Line], (): &()) -> bool {
        head.first().and_then(parse::lone_number).is_some()
    }

    fn is_terminated((): ()) -> bool {
        true
    }

    fn next_cut((): (), text: &[u8], from: usize) -> Option<Cut> {
        parse::next_cut(text, from)
    }

    fn read((): (), cursor: &mut Cursor) -> Item<Maze> {
        parse::read(cursor)
    }

    fn read_continuation(cursor: &mut Cursor) -> Result<Maze, Fault> {
        parse::read_continuation(cursor)
    }

    fn join(
        maze: &mut Maze,
        part: &Maze,
        keep_detail: bool,
        budget: &mut Budget,
    ) -> Result<(), SolveError> {
        maze.extend(&part.paths, keep_detail, budget)
    }

    fn solve(maze: &mut Maze, budget: &mut Budget) -> Result<bool, SolveError> {
        maze.connects(budget)
    }

    fn write_answer(&can_travel: &bool, number: u64, out: &mut Vec<u8>) {
        out.extend_from_slice(b"Maze #");
        push_number(out, number);
        out.extend_from_slice(if can_travel {
            b" can be travelled\n"
        } else {
            b" cannot be travelled\n"
        });
    }

    const IS_BATCHED: bool = true;
    const EASIEST_INPUT: &str = "1\n0 1\n0 1\n-1\n0\n";

    fn write(maze: &Maze, (): &(), out: &mut Vec<u8>) -> Result<(), String> {
        write_maze(maze, out);
        Ok(())
    }
}
