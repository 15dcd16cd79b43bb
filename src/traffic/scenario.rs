//! A board as the engine holds it, with the metric that it is solved in.

use std::borrow::Cow;

use super::board::Position;
use super::fleet::Fleet;
use super::options::{Metric, Search};
use super::solve;
use super::solve::packed::board::Packed;
use super::vehicle::Move;
use crate::parallel::{Budget, SolveError};

/// How a board is stored. It never decides an answer: a 6×6 board reaches the same solver from
/// either.
#[derive(Clone, Debug)]
pub(crate) enum Stored {
    /// A lettered 6×6 board, which needs no allocation.
    Packed(Packed),
    Boxed(Box<Position>),
}

impl From<Position> for Stored {
    fn from(board: Position) -> Self {
        Self::Boxed(Box::new(board))
    }
}

impl Stored {
    pub fn board(&self) -> Cow<'_, Position> {
        match self {
            Self::Packed(board) => Cow::Owned(board.into()),
            Self::Boxed(board) => Cow::Borrowed(board),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub stored: Stored,
    pub metric: Metric,
    pub search: Search,
}

impl From<Packed> for Scenario {
    #[inline]
    fn from(board: Packed) -> Self {
        Self { stored: Stored::Packed(board), metric: Metric::Moves, search: Search::Auto }
    }
}

impl From<Scenario> for Position {
    fn from(scenario: Scenario) -> Self {
        scenario.into_board()
    }
}

impl Scenario {
    pub fn new(board: Position, metric: Metric) -> Self {
        Self { stored: board.into(), metric, search: Search::Auto }
    }

    /// The board as the reader of the judge's text would store it, if it has that text's letters.
    pub fn compact(board: &Position, metric: Metric) -> Self {
        match board.packed() {
            Some(packed) if Position::from(&packed) == *board => Self { metric, ..packed.into() },
            _ => Self::new(board.clone(), metric),
        }
    }

    pub fn board(&self) -> Cow<'_, Position> {
        self.stored.board()
    }

    pub fn into_board(self) -> Position {
        match self.stored {
            Stored::Packed(board) => (&board).into(),
            Stored::Boxed(board) => *board,
        }
    }

    /// The board as bitboards, if it fits them.
    #[inline]
    pub fn packed(&self) -> Option<Packed> {
        match &self.stored {
            Stored::Packed(board) => Some(*board),
            Stored::Boxed(board) => board.packed(),
        }
    }

    pub(super) fn fleet(&self) -> Fleet {
        match &self.stored {
            Stored::Packed(board) => Fleet::of_packed(board),
            Stored::Boxed(board) => Fleet::of(board),
        }
    }

    /// The least cost, or `None` if the own car is trapped.
    #[inline]
    pub fn distance(&self, budget: &mut Budget) -> Result<Option<u32>, SolveError> {
        match &self.stored {
            Stored::Packed(board) => {
                solve::packed_distance(board, self.metric, self.search, budget)
            }
            Stored::Boxed(board) if self.search == Search::Auto => {
                solve::distance(board, self.metric, budget)
            }
            Stored::Boxed(_) => {
                Ok(self.solution(budget)?.map(|moves| solve::cost(&moves, self.metric)))
            }
        }
    }

    /// See [`solve::solution`].
    #[inline]
    pub fn solution(&self, budget: &mut Budget) -> Result<Option<Vec<Move>>, SolveError> {
        match &self.stored {
            Stored::Packed(board) => {
                solve::packed_solution(board, self.metric, self.search, budget)
            }
            Stored::Boxed(board) => {
                solve::searched_solution(board, self.metric, self.search, budget)
            }
        }
    }
}
