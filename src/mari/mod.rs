//! M.A.R.I. and the crazy factory: grow a set of instructions, one a turn, until it walks a robot to the exit.
//!
//! ```
//! use throughway::mari::Room;
//!
//! let room: Room = " p2 p1\n1...E\n#####\n#####\n#####\n#####\n#####\n#####\n".parse()?;
//! assert_eq!(room.solution().unwrap().to_string(), "p1\np1 p2\n");
//! # Ok::<(), throughway::Error>(())
//! ```

mod distance;
mod explain;
mod generate;
mod judge;
mod memo;
mod motion;
mod node;
mod op;
mod parse;
mod program;
mod reference;
mod room;
mod search;
mod solver;
mod stride;
mod tails;
#[cfg(test)]
mod tests;
mod turn;
mod window;
mod world;

pub use room::{Room, Solution};

use crate::engine::{Effort, Halt};
use crate::puzzle::{Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Line};

const NO_SOLUTION: &str = "No solution.";

impl Room {
    /// The solution with the fewest sets, and of those the one whose text sorts first.
    ///
    /// It is found on the calling thread; a [`Solver`](crate::Solver) shares a hard room among its threads.
    pub fn solution(&self) -> Option<Solution> {
        Effort::unlimited(|effort| solver::solve(self, effort))
    }
}

impl std::str::FromStr for Room {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::tasks::read_one::<Mari>(text)
    }
}

pub(crate) struct Mari;

impl Puzzle for Mari {
    const NAME: &str = "mari";
    const CHUNK_BYTES: usize = 16 << 10;
    const COST: Cost = Cost::Unbounded;
    const PARAGRAPHS: bool = true;

    type Layout = ();
    type Scenario = Room;
    type Answer = Option<Solution>;

    fn claims(line: &Line) -> bool {
        let known = line.words().filter(|word| op::Op::from_name(word.text).is_some()).count();
        let is_whole_row = || parse::is_row(line) && line.squares().count() == room::WIDTH;
        2 * known >= line.words().count()
            || is_whole_row() && line.squares().any(|(_, tile)| matches!(tile, b'#' | b'.'))
    }

    fn layout(_: &[Line]) {}

    fn starts_scenario(head: &[Line]) -> bool {
        head.first().is_some_and(|line| parse::lists_instructions(line) && Self::claims(line))
    }

    fn is_terminated((): ()) -> bool {
        false
    }

    fn next_cut((): (), text: &[u8], from: usize) -> Option<Cut> {
        parse::BLOCK.next_start(text, from).map(Cut::between)
    }

    fn read((): (), cursor: &mut Cursor) -> Item<Room> {
        parse::read(cursor)
    }

    fn solve(room: &mut Room, effort: &mut Effort) -> Result<Option<Solution>, Halt> {
        solver::solve(room, effort)
    }

    fn write_answer(answer: &Option<Solution>, _: u64, out: &mut Vec<u8>) {
        match answer {
            Some(solution) => solution.0.iter().for_each(|set| op::write_ops(set, out)),
            None => {
                out.extend_from_slice(NO_SOLUTION.as_bytes());
                out.push(b'\n');
            }
        }
    }
}
