//! The three formats of 6×6 boards, and where a board starts in each.

use super::bare;
use super::grid::{BLOCK, count_of, is_row};
use super::one_line::{is_comment, one_line_board};
use crate::puzzle::BoardOptions;
use crate::text::{Line, Lines};
use crate::traffic::board::SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// The judge's: a vehicle count above each grid, and a 0 at the end.
    Counted,
    /// Grids with nothing above them.
    Bare,
    /// 36 characters a board, as in Fogleman's database.
    OneLine,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub format: Format,
    /// The own car's letter in lower case, if the user has named it.
    pub own_car: Option<u8>,
}

impl Layout {
    pub fn of(head: &[Line], options: BoardOptions) -> Self {
        let boards = head.iter().filter(|line| !is_comment(line) && one_line_board(line).is_some()).count();
        let format = if boards > head.iter().filter(|line| !is_comment(line) && is_row(line)).count() {
            Format::OneLine
        } else if head.first().is_some_and(|line| count_of(line).is_some())
            || head.iter().any(|line| count_of(line).is_some_and(|count| count > 0))
            || head.iter().skip(SIDE + 1).any(|line| count_of(line).is_some())
        {
            Format::Counted
        } else {
            Format::Bare
        };
        Self { format, own_car: options.own_car.map(|letter| letter.to_ascii_lowercase()) }
    }

    pub fn starts_board(self, head: &[Line]) -> bool {
        head.first().is_some_and(|first| match self.format {
            Format::Counted => count_of(first).is_some() && head.get(1).is_none_or(is_row),
            Format::OneLine => is_comment(first) || one_line_board(first).is_some(),
            // A word such as `Sample` could pass for a row, so here the grid must be legal.
            Format::Bare => {
                head.first_chunk().is_some_and(|rows| bare::read_rows(rows, self.own_car).is_ok())
                    && head.iter().all(|line| count_of(line).is_none())
            }
        })
    }

    /// The start of the first board at or after `from`.
    pub fn next_start(self, text: &[u8], from: usize) -> Option<usize> {
        match self.format {
            Format::Counted => BLOCK.next_start(text, from),
            Format::OneLine => Lines::starting_from(text, from).complete().next().map(|line| line.start),
            Format::Bare => bare::next_start(text, from, self.own_car, &|_| None),
        }
    }
}
