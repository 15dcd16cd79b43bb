//! Hands scenarios or answers over as values.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::Puzzle;

/// Gives each scenario with its number, unsolved.
pub(crate) struct Collect;

impl<P: Puzzle> Task<P> for Collect {
    type Output = P::Scenario;
    type Batch = Vec<(u64, P::Scenario)>;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(&self, scenario: &mut P::Scenario, _: &mut Budget) -> Result<P::Scenario, SolveError> {
        Ok(scenario.clone())
    }

    fn emit(&self, scenario: P::Scenario, number: u64, _: bool, batch: &mut Self::Batch) {
        batch.push((number, scenario));
    }
}

/// Gives each answer with its number.
pub(crate) struct Answers;

impl<P: Puzzle> Task<P> for Answers {
    type Output = P::Answer;
    type Batch = Vec<(u64, P::Answer)>;

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<P::Answer, SolveError> {
        P::solve(scenario, budget)
    }

    fn emit(&self, answer: P::Answer, number: u64, _: bool, batch: &mut Self::Batch) {
        batch.push((number, answer));
    }
}
