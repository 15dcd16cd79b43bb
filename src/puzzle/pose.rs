//! The trait behind datasets.

use super::solve::Puzzle;
use crate::parallel::{Budget, SolveError};
use crate::text::Page;

/// The answer to a scenario, as a text that scores 1.
pub(crate) struct ModelAnswer {
    /// `None` if there is no solution.
    pub depth: Option<u32>,
    pub text: Vec<u8>,
}

/// Poses a scenario as a question.
pub(crate) trait Pose: Puzzle {
    /// The rules, the scenario, and the form of the answer.
    fn write_prompt(scenario: &Self::Scenario, page: &mut Page);

    /// Appends a text that parses back to the scenario, and that does not depend on the format that
    /// it was read from.
    fn write_text(scenario: &Self::Scenario, out: &mut Vec<u8>) {
        Self::write(scenario, &Self::Options::default(), out).expect("a scenario of the statement");
    }

    fn model_answer(
        scenario: &Self::Scenario,
        budget: &mut Budget,
    ) -> Result<ModelAnswer, SolveError>;

    /// Writes a name that all scenarios share which a split must keep together. Users store it, so
    /// it never changes.
    fn write_group(scenario: &Self::Scenario, page: &mut Page);

    /// What the depth counts, as `--metric` names it. A room's move is a set, and a maze's is a
    /// path.
    fn metric(_: &Self::Scenario) -> &'static str {
        "moves"
    }
}
