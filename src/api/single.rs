//! What the front ends need to know about scenarios that they hold already.

use std::time::Duration;

use super::solver::Solver;
use crate::engine::Task;
use crate::parallel::{Budget, Limits};
use crate::picture::Picture;
use crate::plan::Undecided;
use crate::puzzle::{Explain, Pose, Puzzle, Request, Select};
use crate::tasks::JudgeText;

impl Solver {
    /// A scenario and its solution, within the solver's limits.
    pub(crate) fn draw<P: Explain>(&self, scenario: &P::Scenario) -> Result<Picture, Undecided> {
        P::draw(scenario, &mut self.budget())
            .map_err(|error| error.undecided(self.settings.time_limit))
    }
}

/// Whether a scenario can be solved in this time.
pub(crate) fn is_decided_within<P: Puzzle>(scenario: &P::Scenario, time: Duration) -> bool {
    Budget::within(&Limits::NONE.time(time), |budget| P::solve(&mut scenario.clone(), budget))
        .is_ok()
}

// The functions below set no limit, so their scenarios must be small or known to be decided.

/// What the judge prints for these scenarios.
pub(crate) fn judge_answers<P: Puzzle>(scenarios: &[P::Scenario]) -> Vec<u8> {
    let mut text = Vec::new();
    for (number, scenario) in (1..).zip(scenarios) {
        let answer = Budget::unlimited(|budget| P::solve(&mut scenario.clone(), budget));
        Task::<P>::emit(&JudgeText, answer, number, number > 1, &mut text);
    }
    text
}

/// A text that scores 1.
pub(crate) fn model_answer<P: Pose>(scenario: &P::Scenario) -> Vec<u8> {
    Budget::unlimited(|budget| P::model_answer(scenario, budget)).text
}

pub(crate) fn depth_of<P: Select>(scenario: &P::Scenario) -> Option<usize> {
    Budget::unlimited(|budget| P::depth(&mut scenario.clone(), budget))
}

/// Whether a scenario has the sizes, the depth and the solvability that a request asks for.
pub(crate) fn meets<P: Select>(request: &Request<P::Options>, scenario: &mut P::Scenario) -> bool {
    Budget::unlimited(|budget| P::meets(request, scenario, budget))
}
