//! The public methods of [`LargeBoard`].

use std::fmt;
use std::time::Duration;

use super::board::{LargeBoard, Slide};
use super::solve::solver::Solution;
use crate::error::Error;
use crate::parallel::Budget;
use crate::puzzle::Metric;

impl LargeBoard {
    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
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
        Ok(self.solved(metric, limit)?.map(|solution| solution.cost as u32))
    }

    /// One optimal solution, as names and distances. East and south are positive.
    pub fn solution(
        &self,
        metric: Metric,
        limit: Option<Duration>,
    ) -> Result<Option<Vec<(&str, i32)>>, Error> {
        let named = |slide: Slide| (&*self.names[slide.vehicle], slide.distance as i32);
        Ok(self
            .solved(metric, limit)?
            .map(|it| self.counted_slides(&it, metric).into_iter().map(named).collect()))
    }

    fn solved(&self, metric: Metric, limit: Option<Duration>) -> Result<Option<Solution>, Error> {
        Budget::within(limit.unwrap_or(Duration::MAX), |budget| {
            super::solve::solver::solve(self, metric, budget)
        })
    }
}

impl fmt::Display for LargeBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_own_text(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
