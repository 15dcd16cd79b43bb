//! The public methods of [`Board`].

use std::fmt;
use std::time::Duration;

use super::board::{Board, Move, SIDE, Vehicle};
use super::formats::write::in_sequence;
use super::search::solver;
use super::search::strategy::Strategy;
use crate::error::Error;
use crate::parallel::Budget;

impl Vehicle {
    /// A vehicle whose west end is on this square. Rows and columns count from 0.
    pub fn horizontal(row: usize, column: usize, length: usize) -> Self {
        Self { letter: b'x', row, column, length, is_horizontal: true }
    }

    /// A vehicle whose north end is on this square.
    pub fn vertical(row: usize, column: usize, length: usize) -> Self {
        Self { is_horizontal: false, ..Self::horizontal(row, column, length) }
    }
}

impl Board {
    /// A board of these vehicles, the first being the own car, and walls at these (row, column) squares.
    ///
    /// The vehicles are lettered `x`, `a`, `b` and so on; or `A`, `B`, `C` if there are walls.
    ///
    /// ```
    /// use throughway::traffic::{Board, Vehicle};
    ///
    /// let board = Board::new(&[Vehicle::horizontal(2, 0, 2), Vehicle::vertical(1, 4, 2)], &[])?;
    /// assert_eq!(board.fewest_moves(), Some(2));
    /// assert_eq!(board.to_string().parse::<Board>()?, board);
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn new(vehicles: &[Vehicle], walls: &[(usize, usize)]) -> Result<Self, Error> {
        let invalid = |message: &str| Error::Invalid(message.into());
        if vehicles.iter().any(|it| it.row >= SIDE || it.column >= SIDE || !(2..=3).contains(&it.length)) {
            return Err(invalid("a vehicle must be 2 or 3 squares long, and on the board"));
        }
        if !vehicles.first().is_some_and(|own| own.is_horizontal) {
            return Err(invalid("the first vehicle is the own car, and must be horizontal"));
        }
        let mut board = in_sequence(vehicles.to_vec())
            .ok_or_else(|| invalid("the vehicles overlap or leave the board"))?;
        for &(row, column) in walls {
            if row >= SIDE || column >= SIDE || board.drawing[row][column] != b'.' {
                return Err(invalid("a wall must be on an empty square of the board"));
            }
            board.walls |= 1 << (8 * row + column);
        }
        Ok(if walls.is_empty() { board } else { board.with_one_line_letters() })
    }

    /// The fewest moves that get the own car off the board, or `None` if it is trapped.
    pub fn fewest_moves(&self) -> Option<u32> {
        Budget::unlimited(|budget| solver::fewest_moves(self, Strategy::DEFAULT, budget))
    }

    /// One shortest solution, or `None` if the own car is trapped. Which one may change between releases.
    pub fn solution(&self) -> Option<Vec<Move>> {
        Budget::unlimited(|budget| solver::solution(self, Strategy::DEFAULT, budget))
    }

    /// Like [`Board::solution`], but gives [`Error::Unsolved`] if the search takes longer than `limit`.
    pub fn solution_within(&self, limit: Duration) -> Result<Option<Vec<Move>>, Error> {
        Budget::within(limit, |budget| solver::solution(self, Strategy::DEFAULT, budget))
    }
}

/// Six rows if the own car is `x` and there is no wall, and otherwise the one-line format. Both parse back.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        if self.fits_judge_format() {
            self.write_rows(&mut text);
        } else {
            self.write_one_line(b'.', &mut text);
            text.push(b'\n');
        }
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
