//! Two narrower views of a [`Position`].

use std::fmt;
use std::time::Duration;

use super::board::{Exit, Position};
use super::formats::judge;
use super::options::Metric;
use super::solve::packed::board::{Packed, SIDE};
use super::solve::{self, packed_solution};
use super::vehicle::{Move, Vehicle};
use crate::error::Error;
use crate::parallel::{Budget, Limits};

/// A 6×6 board of lettered cars and trucks, which is `Copy`. A [`Position`] can do more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board(pub(crate) Packed);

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
        let own = vehicles.first().copied().filter(|own| own.is_horizontal);
        let own = own.ok_or_else(|| {
            Error::Invalid("the first vehicle is the own car, and must be horizontal".into())
        })?;
        let mut walls = walls.to_vec();
        walls.sort_unstable();
        walls.dedup();
        let board = Position::new((SIDE, SIDE), vehicles, &walls, Exit::ahead_of(own))?.packed();
        let board = board.ok_or_else(|| Error::Invalid("a vehicle must be 2 or 3 squares long".into()))?;
        Ok(Self(if walls.is_empty() { board } else { with_capitals(&board) }))
    }

    /// The same board under the same names, if it fits.
    pub(crate) fn exactly(board: &Position) -> Option<Self> {
        let lettered = Packed::drawn(&board.vehicles, board.vehicles.iter().map(Vehicle::letter))?;
        let packed = Packed { walls: board.packed()?.walls, ..lettered };
        (Position::from(&packed) == *board).then_some(Self(packed))
    }

    /// The fewest moves that get the own car off the board, or `None` if it is trapped.
    pub fn fewest_moves(&self) -> Option<u32> {
        self.0.fewest_moves()
    }

    /// One shortest solution, or `None` if the own car is trapped. Which one may change between releases.
    pub fn solution(&self) -> Option<Vec<Move>> {
        self.0.solution()
    }

    /// Like [`Board::solution`], but gives [`Error::Unsolved`] if the search takes longer than `limit`.
    pub fn solution_within(&self, limit: Duration) -> Result<Option<Vec<Move>>, Error> {
        Budget::within(&Limits::NONE.time(limit), |budget| packed_solution(&self.0, Metric::Moves, budget))
    }
}

fn with_capitals(board: &Packed) -> Packed {
    let lettered = Packed::drawn(&Position::from(board).vehicles, b'A'..b'X').expect("the same vehicles");
    Packed { walls: board.walls, ..lettered }
}

/// Six rows if the own car is `x` and there is no wall, and otherwise the one-line format. Both parse back.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_rows = judge::keeps_letters(&self.0);
        let is_reserved = |letter: &u8| b"xXo".contains(letter);
        let fits_line = self.0.own_letter().eq_ignore_ascii_case(&b'a')
            && !self.0.drawing.as_flattened().iter().any(is_reserved);
        let board = if has_rows || fits_line { self.0 } else { with_capitals(&self.0) };
        for (row, squares) in board.drawing.iter().enumerate() {
            let mark = |column| if board.is_wall(row, column) { 'x' } else { char::from(squares[column]) };
            f.write_str(
                &(0..SIDE).map(mark).chain((has_rows || row + 1 == SIDE).then_some('\n')).collect::<String>(),
            )?;
        }
        Ok(())
    }
}

/// A board of any size that can be solved and displayed. A [`Position`] can do more.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LargeBoard(Position);

impl LargeBoard {
    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        self.0.size()
    }

    /// The least cost, or `None` if the own car is trapped.
    ///
    /// A board that is still open at the time limit, or at the limits on memory and work, gives
    /// [`Error::Unsolved`] with the bounds reached.
    ///
    /// ```
    /// use throughway::{Metric, traffic::LargeBoard};
    ///
    /// let board: LargeBoard = "....a..\nxx..a..\n.......\n.......".parse()?;
    /// assert_eq!(board.fewest(Metric::Moves, None)?, Some(2));
    /// assert_eq!(board.fewest(Metric::Steps, None)?, Some(7));
    /// assert_eq!(board.solution(Metric::Moves, None)?, Some(vec![("a", 2), ("x", 7)]));
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn fewest(&self, metric: Metric, limit: Option<Duration>) -> Result<Option<u32>, Error> {
        Budget::within(&Limits { time: limit, ..Limits::NONE }, |budget| {
            solve::distance(&self.0, metric, budget)
        })
    }

    /// One optimal solution, as names and distances. East and south are positive.
    pub fn solution(
        &self,
        metric: Metric,
        limit: Option<Duration>,
    ) -> Result<Option<Vec<(&str, i32)>>, Error> {
        let limits = Limits { time: limit, ..Limits::NONE };
        let moves = Budget::within(&limits, |budget| solve::solution(&self.0, metric, budget))?;
        let named = |step: Move| {
            Some((self.0.vehicles.iter().find(|it| it.name == step.name)?.name(), step.distance))
        };
        Ok(moves.map(|moves| moves.into_iter().filter_map(named).collect()))
    }
}

impl fmt::Display for LargeBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Board> for Position {
    fn from(board: Board) -> Self {
        (&board.0).into()
    }
}

impl From<LargeBoard> for Position {
    fn from(board: LargeBoard) -> Self {
        board.0
    }
}

impl From<Position> for LargeBoard {
    fn from(board: Position) -> Self {
        Self(board)
    }
}

impl From<Board> for LargeBoard {
    fn from(board: Board) -> Self {
        Self(board.into())
    }
}
