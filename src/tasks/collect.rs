//! Hands scenarios or answers over as values.

use std::time::Duration;

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::plan::Undecided;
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

    fn emit(&self, scenario: P::Scenario, number: u64, batch: &mut Self::Batch) {
        batch.push((number, scenario));
    }

    fn bytes(&self, batch: &Self::Batch) -> usize {
        batch.iter().map(|numbered| size_of_val(numbered) + P::heap_bytes(&numbered.1)).sum()
    }
}

/// Only reads the scenarios.
pub(crate) struct Discard;

impl<P: Puzzle> Task<P> for Discard {
    type Output = ();
    type Batch = ();

    /// Otherwise a giant maze's paths would be connected as they are read.
    fn needs_detail(&self) -> bool {
        true
    }

    fn run(&self, _: &mut P::Scenario, _: &mut Budget) -> Result<(), SolveError> {
        Ok(())
    }

    fn emit(&self, (): (), _: u64, (): &mut ()) {}

    fn bytes(&self, (): &()) -> usize {
        0
    }
}

/// Gives each answer with its number, or the bounds of a scenario that reached a limit.
pub(crate) struct Answers {
    pub time_limit: Option<Duration>,
}

impl<P: Puzzle> Task<P> for Answers {
    type Output = Result<P::Answer, Box<Undecided>>;
    type Batch = Vec<(u64, Self::Output)>;

    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Output, SolveError> {
        P::solve(scenario, budget).map(Ok)
    }

    fn partial_output(&self, _: &P::Scenario, error: &SolveError) -> Option<Self::Output> {
        (*error != SolveError::Cancelled).then(|| Err(error.undecided(self.time_limit).into()))
    }

    fn emit(&self, answer: Self::Output, number: u64, batch: &mut Self::Batch) {
        batch.push((number, answer));
    }

    fn bytes(&self, batch: &Self::Batch) -> usize {
        batch.capacity() * (size_of::<(u64, Self::Output)>() + P::ANSWER_HEAP_BYTES)
    }
}
