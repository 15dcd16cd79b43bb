//! The trait behind `show` and JSON output.

use serde_json::Value;

use super::solve::Puzzle;
use crate::parallel::{Budget, SolveError};
use crate::picture::Picture;

/// Shows why an answer is right.
pub(crate) trait Explain: Puzzle {
    fn report(
        scenario: &mut Self::Scenario,
        with_witness: bool,
        budget: &mut Budget,
    ) -> Result<Report, SolveError>;

    fn draw(scenario: &Self::Scenario, budget: &mut Budget) -> Result<Picture, SolveError>;
}

/// An answer as JSON fields.
pub(crate) struct Report {
    pub is_solvable: bool,
    /// A field's name and value, unless `is_solvable` says it all.
    pub answer: Option<(&'static str, Value)>,
    pub witness: Value,
}
