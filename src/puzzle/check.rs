//! The trait behind `check` and `validate`.

use super::solve::Puzzle;
use super::transcript::{Mismatch, Transcript};
use crate::parallel::{Budget, SolveError};

/// Judges another program's answers.
pub(crate) trait Check: Puzzle {
    /// What judging needs to know about a scenario.
    type Expected: Send;

    fn expect(
        scenario: &mut Self::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Expected, SolveError>;

    /// Reads one answer from the transcript.
    fn judge(
        expected: &Self::Expected,
        number: u64,
        transcript: &mut Transcript,
    ) -> Result<(), Mismatch>;

    /// Refuses a scenario that breaks a promise of the statement which no parser can check.
    fn validate(_: &Self::Scenario, _: &mut Budget) -> Result<(), SolveError> {
        Ok(())
    }
}
