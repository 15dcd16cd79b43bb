//! The public methods of [`Position`] that solve, write and draw.

use std::fmt;

use super::board::Position;

use super::options::{Format, Metric};
use super::play::best_moves::best_moves;
use super::play::replay::PlayedList;
use super::solve;
use super::vehicle::Move;
use crate::error::Error;
use crate::parallel::{Budget, Limits};
use crate::plan::Undecided;
use crate::puzzle::Score;

impl Position {
    /// The least cost of a solution, or `None` if the own car is trapped.
    ///
    /// A car that starts at the edge is 0 steps from the goal, but 1 move: it has yet to drive off.
    /// Once a move has brought it there, the distance is 0 in both.
    pub fn distance(&self, metric: Metric, limits: &Limits) -> Result<Option<u32>, Undecided> {
        Budget::within(limits, |budget| solve::distance(self, metric, budget))
    }

    /// One optimal solution, or `None` if the own car is trapped. Which one may change between
    /// releases.
    pub fn solution(
        &self,
        metric: Metric,
        limits: &Limits,
    ) -> Result<Option<Vec<Move>>, Undecided> {
        Budget::within(limits, |budget| solve::solution(self, metric, budget))
    }

    /// The [legal moves](Self::moves) that start an optimal solution.
    pub fn best_moves(&self, metric: Metric, limits: &Limits) -> Result<Vec<Move>, Undecided> {
        Budget::within(limits, |budget| best_moves(self, metric, budget))
    }

    /// Judges the final answer of a reply, which may be a bare list of moves. No text makes it
    /// fail.
    pub fn score(&self, reply: &str, metric: Metric, limits: &Limits) -> Result<Score, Undecided> {
        let played = PlayedList::of_reply(self, reply, metric);
        Budget::within(limits, |budget| {
            let optimum = solve::distance(self, metric, budget)?;
            played.replay.score(optimum, played.distance_left(optimum, budget)?)
        })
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
