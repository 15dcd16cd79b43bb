//! Makes the dataset row of one scenario.

use super::registry::Scenario;
use crate::mari::puzzle::Mari;
use crate::maze::puzzle::Mazes;
use crate::parallel::{Budget, Limits};
use crate::puzzle::Pose;
use crate::tasks::Record;
use crate::traffic::puzzle::Traffic;
use crate::traffic::{Metric, scenario};

impl Scenario {
    /// The row that `solve --format dataset` writes for this scenario under this number. The metric
    /// is for boards.
    pub fn record(&self, number: u64, metric: Metric, limits: &Limits) -> Record {
        fn of<P: Pose>(scenario: &P::Scenario, number: u64, limits: &Limits) -> Record {
            Record::new::<P>(
                scenario,
                number,
                Budget::within(limits, |budget| P::model_answer(scenario, budget)).ok(),
            )
        }
        match self {
            Self::Traffic(board) => {
                of::<Traffic>(&scenario::Scenario::compact(board, metric), number, limits)
            }
            Self::Mari(room) => of::<Mari>(room, number, limits),
            Self::Maze(maze) => of::<Mazes>(maze, number, limits),
        }
    }
}
