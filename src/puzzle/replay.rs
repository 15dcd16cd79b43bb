//! Turns what an answer does into its score, in the same way for every puzzle.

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

    /// The replay of a reply's final answer. `play` is called if that has moves, or is the empty
    /// list.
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

    /// The score, whose status is undecided if the bounds leave it open.
    pub fn score_within(&self, optimum: &Optimum, distance_left: Option<u32>) -> Score {
        let (status, message) = match self.failure() {
            Some((status, reason)) => (status, reason.into()),
            None if self.has_won() => self.status_of_win(optimum),
            None => self.status_of_denial(optimum),
        };
        let optimum = optimum.as_ref().ok().copied().flatten();
        Score {
            status,
            cost: self.cost,
            optimum,
            legal_moves: self.legal_moves,
            distance_left,
            message,
        }
    }

    pub fn score(
        &self,
        optimum: Option<u32>,
        distance_left: Option<u32>,
    ) -> Result<Score, SolveError> {
        let score = self.score_within(&Ok(optimum), distance_left);
        if score.status == Status::Undecided {
            return Err(SolveError::Refused(score.message.into()));
        }
        Ok(score)
    }

    fn status_of_win(&self, optimum: &Optimum) -> (Status, String) {
        let mut message = counted(self.cost as usize, self.wording.unit);
        let at_least = match optimum {
            Ok(least) => least.unwrap_or(u32::MAX),
            Err(bounds) => bounds.at_least,
        };
        if self.cost == at_least {
            message += ", which is optimal";
            return (Status::Optimal, message);
        }
        if self.cost < at_least {
            return (Status::Undecided, "these moves beat the optimum, which is a bug".into());
        }
        let Err(bounds) = optimum else {
            return (Status::Longer, format!("{message}; the optimum is {at_least}"));
        };
        let is_beaten = bounds.at_most.is_some_and(|most| most < self.cost);
        let status = if is_beaten { Status::Longer } else { Status::Undecided };
        (status, format!("{message}; the optimum is undecided: {bounds}"))
    }

    fn status_of_denial(&self, optimum: &Optimum) -> (Status, String) {
        let Wording { unit, denial, refutation } = self.wording;
        match optimum {
            Ok(None) => (Status::Optimal, denial.into()),
            Ok(Some(least)) => {
                (Status::Unfinished, format!("{refutation} {}", counted(*least as usize, unit)))
            }
            Err(bounds) => {
                let status =
                    if bounds.at_most.is_some() { Status::Unfinished } else { Status::Undecided };
                (status, format!("no moves; the optimum is undecided: {bounds}"))
            }
        }
    }
}
