//! Traffic Jam, also known as Rush Hour: slide vehicles until the own car can drive off to the east.
//!
//! ```
//! use throughway::traffic::Board;
//!
//! let board: Board = "
//!     ....a.
//!     xx..a.
//!     ......
//!     ......
//!     ......
//!     ......".parse()?;
//! assert_eq!(board.fewest_moves(), Some(2));
//! let moves: Vec<String> = board.solution().unwrap().iter().map(ToString::to_string).collect();
//! assert_eq!(moves, ["a+2", "x+6"]);
//! # Ok::<(), throughway::Error>(())
//! ```

mod board;
mod explain;
mod flaw;
mod frontier;
mod generate;
mod goals;
mod judge;
mod layout;
mod parse;
mod placements;
mod reach;
mod reference;
mod search;
mod seen;
pub(crate) mod solver;
#[cfg(test)]
mod tests;

pub use board::{Board, Move};
use layout::Layout;
use solver::Strategy;

use crate::engine::{Effort, Halt};
use crate::puzzle::{Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Line, push_number};

impl Board {
    /// The fewest moves that get the own car off the board, or `None` if it is trapped.
    pub fn fewest_moves(&self) -> Option<u32> {
        Effort::unlimited(|effort| solver::fewest_moves(self, Strategy::DEFAULT, effort))
    }

    /// One shortest solution, or `None` if the own car is trapped. Which one may change between releases.
    pub fn solution(&self) -> Option<Vec<Move>> {
        Effort::unlimited(|effort| solver::solution(self, Strategy::DEFAULT, effort))
    }
}

impl std::str::FromStr for Board {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::tasks::read_one::<Traffic>(text)
    }
}

pub(crate) struct Traffic;

impl Puzzle for Traffic {
    const NAME: &str = "traffic";
    const CHUNK_BYTES: usize = 48 << 10;
    const COST: Cost = Cost::Uneven;

    type Layout = Layout;
    type Scenario = Board;
    type Answer = Option<u32>;

    fn claims(line: &Line) -> bool {
        layout::is_surely_row(line) || parse::one_line_board(line).is_some()
    }

    fn layout(head: &[Line]) -> Layout {
        Layout::of(head)
    }

    fn starts_scenario(head: &[Line]) -> bool {
        Layout::starts_board(head)
    }

    fn is_terminated(layout: Layout) -> bool {
        layout == Layout::Counted
    }

    fn next_cut(layout: Layout, text: &[u8], from: usize) -> Option<Cut> {
        layout.next_start(text, from).map(Cut::between)
    }

    #[inline]
    fn read(layout: Layout, cursor: &mut Cursor) -> Item<Board> {
        parse::read(layout, cursor)
    }

    #[inline]
    fn solve(board: &mut Board, effort: &mut Effort) -> Result<Option<u32>, Halt> {
        solver::fewest_moves(board, Strategy::DEFAULT, effort)
    }

    #[inline]
    fn write_answer(answer: &Option<u32>, number: u64, out: &mut Vec<u8>) {
        if let Some(moves) = *answer {
            out.extend_from_slice(b"Scenario #");
            push_number(out, number);
            out.extend_from_slice(b" requires ");
            push_number(out, moves.into());
            out.extend_from_slice(b" moves.\n");
        } else {
            out.extend_from_slice(b"You are trapped in scenario #");
            push_number(out, number);
            out.extend_from_slice(b".\n");
        }
    }
}
