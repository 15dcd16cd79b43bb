//! The one ladder from what an answer does to its status, for every puzzle.

use super::score::{Score, Status};
use crate::parallel::SolveError;
use crate::plan::Undecided;
use crate::reply::Statement;
use crate::text::counted;

/// A scenario's least cost, or `None` if nothing wins, or the bounds of a solve that stopped.
pub(crate) type Optimum = Result<Option<u32>, Undecided>;

/// How an answer ends. Each text says why.
pub(crate) enum Ending {
    Won,
    /// It claims that nothing wins.
    Denied,
    Unfinished(String),
    Illegal(String),
    Unreadable(String),
}

/// The words of one puzzle's messages.
#[derive(Clone, Copy)]
pub(crate) struct Wording {
    /// What the cost counts, in the singular.
    pub unit: &'static str,
    /// The message for a right claim that nothing wins.
    pub denial: &'static str,
    /// The message for a wrong one, up to the optimum.
    pub refutation: &'static str,
}

impl Wording {
    pub const fn counting(unit: &'static str) -> Self {
        Self { unit, denial: "there is no solution", refutation: "there is a solution of" }
    }
}

/// What an answer does when it is played.
pub(crate) struct Replay {
    pub ending: Ending,
    /// The cost and the number of the moves before the first illegal one.
    pub cost: u32,
    pub legal_moves: usize,
    pub wording: Wording,
}

impl Replay {
    /// An answer that has no moves to play.
    pub fn unplayed(ending: Ending, wording: Wording) -> Self {
        Self { ending, cost: 0, legal_moves: 0, wording }
    }

    /// Legal moves that each cost 1.
    pub fn legal(count: usize, has_won: bool, wording: Wording) -> Self {
        let ending = if has_won {
            Ending::Won
        } else {
            Ending::Unfinished(format!(
                "the goal is not reached after {}",
                counted(count, wording.unit)
            ))
        };
        Self { ending, cost: count as u32, legal_moves: count, wording }
    }

    /// Legal moves that each cost 1, and then an illegal one.
    pub fn illegal_after(count: usize, reason: String, wording: Wording) -> Self {
        Self { ending: Ending::Illegal(reason), cost: count as u32, legal_moves: count, wording }
    }

    /// The replay of a reply's final answer. `play` is called if that has moves, or is the empty list.
    pub fn of_statement<M>(
        statement: Option<Statement<M>>,
        wording: Wording,
        play: impl FnOnce(&[M]) -> Self,
    ) -> Self {
        let ending = match statement {
            Some(Statement::Moves(moves)) => match play(&moves) {
                Self { ending: Ending::Unfinished(_), .. } if moves.is_empty() => Ending::Denied,
                replay => return replay,
            },
            Some(Statement::NoSolution) => Ending::Denied,
            Some(Statement::NoMoves) => Ending::Unfinished("the answer lists no moves".into()),
            None => Ending::Unreadable("found no final answer that can be read whole".into()),
        };
        Self::unplayed(ending, wording)
    }

    /// Why the answer fails, whatever the optimum is.
    pub fn failure(&self) -> Option<(Status, &str)> {
        match &self.ending {
            Ending::Won | Ending::Denied => None,
            Ending::Unfinished(reason) => Some((Status::Unfinished, reason)),
            Ending::Illegal(reason) => Some((Status::Illegal, reason)),
            Ending::Unreadable(reason) => Some((Status::Unreadable, reason)),
        }
    }

    pub fn has_won(&self) -> bool {
        matches!(self.ending, Ending::Won)
    }

    /// The status and its message. There is no status if the bounds leave it open, or if the answer beats them.
    pub fn status(&self, optimum: &Optimum) -> (Option<Status>, String) {
        if let Some((status, reason)) = self.failure() {
            return (Some(status), reason.into());
        }
        let spell = |cost: u32| counted(cost as usize, self.wording.unit);
        let spent = spell(self.cost);
        let at_least = optimum.as_ref().map_or_else(|bounds| Some(bounds.at_least), |least| *least);
        match (self.has_won(), optimum) {
            (true, _) if at_least == Some(self.cost) => {
                (Some(Status::Optimal), format!("{spent}, which is optimal"))
            }
            (true, _) if at_least.is_none_or(|least| self.cost < least) => {
                (None, "these moves beat the optimum, which is a bug".into())
            }
            (true, Ok(least)) => (
                Some(Status::Longer),
                format!("{spent}; the optimum is {}", least.unwrap_or_default()),
            ),
            (true, Err(bounds)) => {
                let is_beaten = bounds.at_most.is_some_and(|most| most < self.cost);
                (
                    is_beaten.then_some(Status::Longer),
                    format!("{spent}; the optimum is undecided: {bounds}"),
                )
            }
            (false, Ok(None)) => (Some(Status::Optimal), self.wording.denial.into()),
            (false, Ok(Some(least))) => {
                (Some(Status::Unfinished), format!("{} {}", self.wording.refutation, spell(*least)))
            }
            (false, Err(bounds)) => (
                bounds.at_most.map(|_| Status::Unfinished),
                format!("no moves; the optimum is undecided: {bounds}"),
            ),
        }
    }

    pub fn score(
        &self,
        optimum: Option<u32>,
        distance_left: Option<u32>,
    ) -> Result<Score, SolveError> {
        let (status, message) = self.status(&Ok(optimum));
        let Some(status) = status else { return Err(SolveError::Refused(message.into())) };
        Ok(Score {
            status,
            cost: self.cost,
            optimum,
            legal_moves: self.legal_moves,
            distance_left,
            message,
        })
    }
}
