//! The trait for what the engine does with each scenario.

use crate::parallel::{Budget, SolveError};
use crate::puzzle::Puzzle;

/// What to do with each scenario. Its methods run on the pool.
pub(crate) trait Task<P: Puzzle>: Send + Sync + 'static {
    type Output: Send;
    /// The outputs of one chunk, as the caller receives them.
    type Batch: Default + Send + 'static;

    /// Whether the task needs more of a scenario than its answer does.
    fn needs_detail(&self) -> bool {
        false
    }

    /// Runs before the scenario's number is known.
    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Output, SolveError>;

    /// What to emit for a scenario that failed, beside the message.
    fn partial_output(&self, _: &P::Scenario, _: &SolveError) -> Option<Self::Output> {
        None
    }

    fn emit(&self, output: Self::Output, number: u64, batch: &mut Self::Batch);

    /// Does what is quicker for many outputs together. It runs at least once between the last
    /// `emit` and the batch's delivery.
    fn complete(&self, _: &mut Self::Batch) {}

    /// Adjusts the batch that starts with the first answer of the whole input.
    fn mark_first(&self, _: &mut Self::Batch) {}

    /// The memory that a batch holds. It limits how many batches may wait.
    fn bytes(&self, batch: &Self::Batch) -> usize;
}
