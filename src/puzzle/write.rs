//! The trait that writes scenarios as text.

use super::solve::Puzzle;

/// Writes scenarios, in the judge's format or in the one that the options choose.
pub(crate) trait WriteText: Puzzle {
    /// Whether the judge's input has many scenarios and a final 0, and not just one scenario.
    const IS_BATCHED: bool;

    /// Appends the scenario, or says what the format lacks and which other would do.
    fn write(scenario: &Self::Scenario, options: &Self::Options, out: &mut Vec<u8>) -> Result<(), String>;

    /// The line that ends an input.
    fn terminator(_: &Self::Options) -> &'static [u8] {
        if Self::IS_BATCHED { b"0\n" } else { b"" }
    }

    /// Appends the scenario under the user's own names, in a format that can hold it.
    fn write_own_text(scenario: &Self::Scenario, out: &mut Vec<u8>) {
        out.extend(Self::judge_text(scenario));
    }

    /// The judge's text of a scenario that is known to be within the statement.
    fn judge_text(scenario: &Self::Scenario) -> Vec<u8> {
        let mut text = Vec::new();
        Self::write(scenario, &Self::Options::default(), &mut text).expect("a scenario of the statement");
        text
    }
}
