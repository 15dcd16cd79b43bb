//! The trait behind `check` and `validate`.

use super::solve::Puzzle;
use super::transcript::{Mismatch, Transcript};
use crate::parallel::{Budget, SolveError};

/// Judges another program's answers.
pub(crate) trait Check: Puzzle {
    /// What judging needs to know about a scenario.
    type Expected: Send + Sync;

    fn expect(
        scenario: &mut Self::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Expected, SolveError>;

    /// Our own answer.
    fn answer(expected: &Self::Expected) -> &Self::Answer;

    /// Reads one answer from the transcript. By default it is one line, with one right spelling.
    fn judge(
        expected: &Self::Expected,
        number: u64,
        transcript: &mut Transcript,
    ) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(Self::answer(expected), number)
    }

    /// Whether a word, given in lower case, could be meant as part of an answer.
    fn is_word_of_answer(word: &str) -> bool;

    /// Refuses a scenario that breaks a promise of the statement which no parser can check.
    fn validate(_: &Self::Scenario, _: &mut Budget) -> Result<(), SolveError> {
        Ok(())
    }
}
