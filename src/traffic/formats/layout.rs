//! The three formats, and where a board starts in each.

use super::grid::{BLOCK, count_of, is_row, read_grid};
use super::one_line::one_line_board;
use crate::text::{Line, Lines};
use crate::traffic::board::SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// The judge's: a vehicle count above each grid, and a 0 at the end.
    Counted,
    /// Grids with nothing above them.
    Bare,
    /// 36 characters a board, as in Fogleman's database.
    OneLine,
}

impl Layout {
    pub(crate) fn of(head: &[Line]) -> Self {
        if head.iter().filter(|line| one_line_board(line).is_some()).count()
            > head.iter().filter(|line| is_row(line)).count()
        {
            Self::OneLine
        } else if head.first().is_some_and(|line| count_of(line).is_some())
            || head.iter().any(|line| count_of(line).is_some_and(|count| count > 0))
            || head.iter().skip(SIDE + 1).any(|line| count_of(line).is_some())
        {
            Self::Counted
        } else {
            Self::Bare
        }
    }

    pub(crate) fn starts_board(head: &[Line]) -> bool {
        head.first().is_some_and(|first| match Self::of(head) {
            Self::Counted => count_of(first).is_some() && head.get(1).is_none_or(is_row),
            Self::OneLine => one_line_board(first).is_some(),
            // A word such as `Sample` could pass for a row, so here the grid must make sense.
            Self::Bare => {
                head.first_chunk().is_some_and(|rows| read_grid(rows).is_ok())
                    && head.iter().all(|line| count_of(line).is_none())
            }
        })
    }

    /// The start of the first board at or after `from`.
    pub(crate) fn next_start(self, text: &[u8], from: usize) -> Option<usize> {
        match self {
            Self::Counted => BLOCK.next_start(text, from),
            Self::OneLine => Lines::starting_from(text, from).complete().next().map(|line| line.start),
            // Nothing marks a bare grid, so rows must be counted from the last cut.
            Self::Bare => {
                let mut lines = Lines::new(text).complete();
                loop {
                    let (rows, is_certain) = bare_grid_height(lines.clone());
                    lines.nth(rows.checked_sub(1).filter(|_| is_certain)?);
                    let next = lines.clone().next()?;
                    if next.start >= from {
                        return Some(next.start);
                    }
                }
            }
        }
    }
}

/// How many of these lines the next bare grid takes, and whether more lines could change that.
///
/// It takes six, across blank lines too. But where it is short of six at a blank line, and exactly six
/// rows stand together below, it has lost a row: it ends there, so that the later grids stay in step.
pub(crate) fn bare_grid_height<'a>(lines: impl Iterator<Item = Line<'a>>) -> (usize, bool) {
    let mut numbers = arrayvec::ArrayVec::<u64, { 2 * SIDE }>::new();
    for line in lines {
        numbers.push(line.number);
        if numbers.is_full() || numbers.len() == SIDE && numbers[0] + SIDE as u64 - 1 == line.number {
            break;
        }
    }
    let is_gap = |index: usize| numbers.get(index).is_none_or(|&number| number != numbers[index - 1] + 1);
    let Some(gap) = (1..SIDE.min(numbers.len())).rfind(|&index| is_gap(index)) else {
        return (numbers.len().min(SIDE), numbers.len() >= SIDE);
    };
    let run = (gap + 1..).take_while(|&index| !is_gap(index)).count() + 1;
    let is_certain = run > SIDE || gap + run < numbers.len();
    (if run == SIDE { gap } else { numbers.len().min(SIDE) }, is_certain)
}
