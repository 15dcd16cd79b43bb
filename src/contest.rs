//! What a puzzle offers beyond its answers: making, judging, shrinking and showing scenarios.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::corpus::{Dice, Profile, Request, Size};
use crate::engine::{Effort, Halt};
use crate::harness::{Mismatch, Transcript};
use crate::picture::Sheet;
use crate::puzzle::Puzzle;

/// Makes scenarios, and holds them to the statement.
pub(crate) trait Generate: Puzzle {
    /// Whether the judge's input has many scenarios and a final 0, and not just one scenario.
    const IS_BATCHED: bool;
    /// The size options that apply, and their limits.
    const SIZES: &[(Size, RangeInclusive<usize>)];

    /// Scenarios to make in one job. It does not affect the bytes.
    fn job_size(request: &Request) -> u64;

    /// Draws one scenario, or gives up after a fixed number of attempts.
    ///
    /// What this makes of given dice is a promise to users who stored a seed. It may depend on a
    /// scenario's answer, but never on how a solver gets there.
    fn generate(request: &Request, dice: &mut Dice) -> Option<Self::Scenario>;

    /// Appends the scenario in the judge's format.
    fn write_scenario(scenario: &Self::Scenario, out: &mut Vec<u8>);

    /// Refuses a scenario that breaks a promise of the statement which no parser can check.
    fn hold_to_statement(_: &Self::Scenario, _: &mut Effort) -> Result<(), Halt> {
        Ok(())
    }
}

/// Judges another program's answers, and simplifies the scenarios that it gets wrong.
pub(crate) trait Judge: Generate {
    /// What judging needs to know about a scenario.
    type Expected: Send;
    /// One way to make a scenario smaller.
    type Edit;

    fn expect(scenario: &mut Self::Scenario, effort: &mut Effort) -> Result<Self::Expected, Halt>;

    /// Reads one answer from the transcript.
    fn judge(expected: &Self::Expected, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch>;

    /// The most scenarios to give a program at once, so that a plain, right one stays quick.
    fn batch_size(profile: Profile) -> u64;

    /// The boldest come first.
    fn edits(scenario: &Self::Scenario) -> Vec<Self::Edit>;

    /// The edited scenario, if it is still within the statement. It must be smaller, so that shrinking ends.
    fn apply(scenario: &Self::Scenario, edit: &Self::Edit) -> Option<Self::Scenario>;
}

/// Shows why an answer is right.
pub(crate) trait Explain: Puzzle {
    fn report(scenario: &mut Self::Scenario, with_witness: bool, effort: &mut Effort)
    -> Result<Report, Halt>;

    fn draw(scenario: &Self::Scenario, effort: &mut Effort) -> Result<Sheet, Halt>;
}

/// An answer as JSON fields.
pub(crate) struct Report {
    pub is_solvable: bool,
    /// A field's name and value, unless `is_solvable` says it all.
    pub answer: Option<(&'static str, Value)>,
    pub witness: Value,
}
