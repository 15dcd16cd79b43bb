//! The trait behind datasets.

use super::solve::Puzzle;
use crate::parallel::{Budget, SolveError};

/// The answer to a scenario, as a text that scores 1.
pub(crate) struct ModelAnswer {
    /// `None` if there is no solution.
    pub depth: Option<u32>,
    pub text: String,
}

/// Poses a scenario as a question.
pub(crate) trait Pose: Puzzle {
    /// The rules, the scenario, and the form of the answer.
    fn prompt(scenario: &Self::Scenario) -> String;

    /// A text that parses back to the scenario, and that does not depend on the format that it was read from.
    fn text(scenario: &Self::Scenario) -> String {
        String::from_utf8_lossy(&Self::judge_text(scenario)).into()
    }

    fn model_answer(scenario: &Self::Scenario, budget: &mut Budget) -> Result<ModelAnswer, SolveError>;

    /// A name that all scenarios share which a split must keep together. Users store it, so it never changes.
    fn group(scenario: &Self::Scenario) -> String;
}

/// A digest whose bits are spread evenly, and which is the same in every release.
pub(crate) fn stable_digest(bytes: impl IntoIterator<Item = u8>) -> u64 {
    // Each byte goes through the finaliser of SplitMix64.
    bytes.into_iter().fold(0u64, |hash, byte| {
        let hash = hash.wrapping_add(0x9E37_79B9_7F4A_7C15) ^ u64::from(byte);
        let hash = (hash ^ hash >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        hash ^ hash >> 31
    })
}
