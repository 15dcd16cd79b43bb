//! The verdict on an answer, for every puzzle.

use crate::reply::Statement;
use crate::text::counted;

/// How an answer fares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It wins at the least cost, or rightly says that there is no solution.
    Optimal,
    /// It wins at a higher cost.
    Longer,
    /// One of its moves breaks the rules.
    Illegal,
    /// Its moves are legal, but do not win. So it is with a wrong claim, and with one that lacks its moves.
    Unfinished,
    /// The text holds no answer.
    Unreadable,
}

impl Status {
    /// Every status.
    pub const ALL: &[Self] =
        &[Self::Optimal, Self::Longer, Self::Illegal, Self::Unfinished, Self::Unreadable];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["optimal", "longer", "illegal", "unfinished", "unreadable"][self as usize]
    }

    /// [`Score::credit`], from the fields of a score that was stored.
    pub fn credit(self, cost: u32, optimum: Option<u32>, distance_left: Option<u32>) -> f64 {
        let share =
            |part: u32, whole: u32| if part < whole { f64::from(part) / f64::from(whole) } else { 1.0 };
        match (self, optimum, distance_left) {
            (Self::Optimal, ..) => 1.0,
            (Self::Longer, Some(optimum), _) => 0.5 + 0.5 * share(optimum, cost),
            (Self::Illegal | Self::Unfinished, Some(optimum), Some(left)) => {
                0.5 * (1.0 - share(left, optimum))
            }
            _ => 0.0,
        }
    }
}

/// The verdict on an answer. A board's cost is in its metric, a room's in sets, and a maze's in paths walked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The verdict.
    pub status: Status,
    /// The cost of the legal moves.
    pub cost: u32,
    /// The least cost of a solution, or `None` if there is none.
    pub optimum: Option<u32>,
    /// How many moves were played before the first illegal one.
    pub legal_moves: usize,
    /// The least cost of finishing after those moves: 0 if they win, and `None` if nothing can.
    pub distance_left: Option<u32>,
    /// The verdict in a sentence, which names no move of a solution. Its wording may change between releases.
    pub message: String,
}

impl Score {
    /// From 0 to 1: 1 if optimal, `0.5 + 0.5 × optimum / cost` if longer, `0.5 × (1 − distance_left / optimum)` for progress,
    /// and 0 for anything else.
    pub fn credit(&self) -> f64 {
        self.status.credit(self.cost, self.optimum, self.distance_left)
    }
}

pub(crate) const NO_ANSWER: &str = "found no final answer";

/// What the moves of an answer did, in a puzzle where each costs 1.
pub(crate) struct Attempt {
    pub legal_moves: usize,
    /// Why the move after those is illegal.
    pub fault: Option<String>,
    pub distance_left: Option<u32>,
}

impl Attempt {
    /// `unit` names a move, and `statement` is what the reply said.
    pub fn score<M>(self, statement: Option<&Statement<M>>, optimum: Option<u32>, unit: &str) -> Score {
        let Self { legal_moves, fault, distance_left } = self;
        let spent = counted(legal_moves, unit);
        let cost = legal_moves as u32;
        let has_won = distance_left == Some(0);
        let denies = match statement {
            Some(Statement::Moves(moves)) => moves.is_empty() && !has_won,
            other => matches!(other, Some(Statement::NoSolution)),
        };
        let (status, message) = match (statement, fault, optimum) {
            (None, ..) => (Status::Unreadable, NO_ANSWER.into()),
            (_, Some(fault), _) => (Status::Illegal, fault),
            (Some(Statement::NoMoves), ..) => (Status::Unfinished, format!("the answer lists no {unit}s")),
            (_, _, None) if denies => (Status::Optimal, "there is no solution".into()),
            _ if denies => (Status::Unfinished, "there is a solution".into()),
            (_, _, Some(least)) if has_won && cost == least => {
                (Status::Optimal, format!("{spent}, which is optimal"))
            }
            (_, _, Some(least)) if has_won => (Status::Longer, format!("{spent}; the optimum is {least}")),
            _ => (Status::Unfinished, format!("the goal is not reached after {spent}")),
        };
        Score { status, cost, optimum, legal_moves, distance_left, message }
    }
}
