//! The public methods of [`Position`] that solve, write and draw.

use std::fmt;

use super::board::Position;

use super::options::{Format, Metric};
use super::score::{Replay, Score};
use super::solve;
use super::vehicle::Move;
use crate::error::Error;
use crate::parallel::{Budget, Limits};
use crate::plan::Undecided;

impl Position {
    /// The least cost of a solution, or `None` if the own car is trapped.
    ///
    /// A car that starts at the edge is 0 steps from the goal, but 1 move: it has yet to drive off. Once a move has
    /// brought it there, the distance is 0 in both.
    pub fn distance(&self, metric: Metric, limits: &Limits) -> Result<Option<u32>, Undecided> {
        Budget::within(limits, |budget| solve::distance(self, metric, budget))
    }

    /// One optimal solution, or `None` if the own car is trapped. Which one may change between releases.
    pub fn solution(&self, metric: Metric, limits: &Limits) -> Result<Option<Vec<Move>>, Undecided> {
        Budget::within(limits, |budget| solve::solution(self, metric, budget))
    }

    /// The [legal moves](Self::moves) that start an optimal solution. This solves the board once for each legal move.
    pub fn best_moves(&self, metric: Metric, limits: &Limits) -> Result<Vec<Move>, Undecided> {
        Budget::within(limits, |budget| {
            let Some(plan) = solve::solution(self, metric, budget)? else { return Ok(Vec::new()) };
            let (distance, mut best) = (solve::cost(&plan, metric), Vec::new());
            for slide in self.slides() {
                let mut after = self.clone();
                let driven = after.apply(slide).expect("a listed move");
                let Some(rest) = distance.checked_sub(metric.cost([driven as isize].into_iter()) as u32)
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
        let replay = Replay::new(self, answer.as_bytes(), 0, metric);
        Budget::within(limits, |budget| replay.score(solve::distance(self, metric, budget)?, budget))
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
