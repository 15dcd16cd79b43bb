//! The trait behind `show` and JSON output.

use super::solve::Puzzle;
use crate::parallel::{Budget, SolveError};
use crate::picture::Picture;
use crate::text::{Diagnostic, Fault, Severity};

/// Shows why an answer is right.
pub(crate) trait Explain: Puzzle {
    /// Solves, and appends JSON fields from `solvable` on, each after a comma.
    fn write_json(
        scenario: &mut Self::Scenario,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError>;

    /// The scenario as it is posed. This takes no solving.
    fn draw_start(scenario: &Self::Scenario) -> Picture;

    /// The scenario and its solution.
    fn draw(scenario: &Self::Scenario, budget: &mut Budget) -> Result<Picture, SolveError>;

    /// The scenario as somebody's moves leave it, up to the first illegal one. This takes no
    /// solving.
    fn draw_play(_: &Self::Scenario, _moves: &[u8]) -> Result<Picture, Fault> {
        let message = format!("‹moves› does not apply to {}", Self::NAME);
        Err(Box::new(Diagnostic::general(Severity::Error, message)))
    }
}
