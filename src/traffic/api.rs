//! The public methods of [`Position`] that solve, write and draw.

use std::fmt;

use super::board::Position;
use super::formats::move_list::read_answer;
use super::options::{Format, Metric};
use super::score::{Replay, Score};
use super::solve;
use super::vehicle::Move;
use crate::error::Error;
use crate::parallel::{Budget, Limits, SolveError};
use crate::text::Bounds;

/// A solve that stopped at its [`Limits`], or at the limits on memory and work, and what it had proved by then.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Undecided {
    /// No solution costs less. The board may be trapped, unless `at_most` is known.
    pub at_least: u32,
    /// The cost of `best`.
    pub at_most: Option<u32>,
    /// The cheapest solution found.
    pub best: Option<Vec<Move>>,
    message: String,
}

impl Undecided {
    fn new(message: String, bounds: Option<&Bounds>) -> Self {
        let Bounds { lower, upper, best } = bounds.cloned().unwrap_or_default();
        let best = best.map(|moves| moves.iter().filter_map(|step| step.parse().ok()).collect());
        Self { at_least: lower as u32, at_most: upper.map(|cost| cost as u32), best, message }
    }
}

impl Error {
    /// What had been proved, if the error is that a solve stopped at a limit. Only boards have bounds.
    pub fn undecided(&self) -> Option<Undecided> {
        match self {
            Self::Input(fault) if fault.bounds.is_some() => {
                Some(Undecided::new(self.to_string(), fault.bounds.as_deref()))
            }
            Self::Unsolved(message) => Some(Undecided::new(message.clone(), None)),
            _ => None,
        }
    }
}

impl From<Undecided> for Error {
    fn from(undecided: Undecided) -> Self {
        Self::Unsolved(undecided.message)
    }
}

fn within<T>(
    limits: &Limits,
    work: impl FnOnce(&mut Budget) -> Result<T, SolveError>,
) -> Result<T, Undecided> {
    work(&mut Budget::of(limits)).map_err(|error| Undecided::new(error.describe(limits.time), error.bounds()))
}

impl Position {
    /// The least cost of a solution, or `None` if the own car is trapped.
    ///
    /// A car at the edge is 0 steps from the goal, but 1 move: it has yet to drive off.
    pub fn distance(&self, metric: Metric, limits: &Limits) -> Result<Option<u32>, Undecided> {
        within(limits, |budget| solve::distance(self, metric, budget))
    }

    /// One optimal solution, or `None` if the own car is trapped. Which one may change between releases.
    pub fn solution(&self, metric: Metric, limits: &Limits) -> Result<Option<Vec<Move>>, Undecided> {
        within(limits, |budget| solve::solution(self, metric, budget))
    }

    /// The [legal moves](Self::moves) that start an optimal solution. This solves the board once for each legal move.
    pub fn best_moves(&self, metric: Metric, limits: &Limits) -> Result<Vec<Move>, Undecided> {
        within(limits, |budget| {
            let Some(plan) = solve::solution(self, metric, budget)? else { return Ok(Vec::new()) };
            let (distance, mut best) = (solve::cost(&plan, metric), Vec::new());
            for slide in self.slides() {
                let mut after = self.clone();
                after.apply(slide).expect("a listed move");
                let Some(rest) = distance.checked_sub(metric.cost([slide.distance].into_iter()) as u32)
                else {
                    continue;
                };
                // The bounds of an error must be this board's, and not those of the board after the move.
                let left = solve::distance(&after, metric, budget)
                    .map_err(|error| solve::with_optimum(error, &plan, metric))?;
                best.extend((left == Some(rest)).then(|| self.spell(slide)));
            }
            Ok(best)
        })
    }

    /// Judges a list of moves, in any form that `check --moves` reads. No text makes it fail.
    pub fn score(&self, answer: &str, metric: Metric, limits: &Limits) -> Result<Score, Undecided> {
        let replay = Replay::new(self, &read_answer(answer.as_bytes()), metric);
        within(limits, |budget| replay.score(solve::distance(self, metric, budget)?, budget))
    }

    /// The board in a format, or [`Error::Invalid`] with what that format lacks.
    pub fn to_text(&self, format: Format) -> Result<String, Error> {
        let mut text = Vec::new();
        self.write_as(format, &mut text).map_err(Error::Invalid)?;
        Ok(String::from_utf8_lossy(&text).into())
    }

    /// A picture of the board, as an SVG document.
    pub fn to_svg(&self) -> String {
        self.picture().to_svg("")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_own_text(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
