//! Writes each scenario as clean text for another program.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::WriteText;

/// A scenario's text, and whether that is in the judge's format.
pub(crate) type Rewritten = (Vec<u8>, bool);

/// Gives judge text where that can hold the scenario, and otherwise its own text.
pub(crate) struct Rewrite {
    /// Whether the user's own names matter more than the judge's format.
    pub keeps_names: bool,
}

impl<P: WriteText> Task<P> for Rewrite {
    type Output = Rewritten;
    type Batch = Vec<Rewritten>;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(&self, scenario: &mut P::Scenario, _: &mut Budget) -> Result<Rewritten, SolveError> {
        let (mut judge, mut own) = (Vec::new(), Vec::new());
        if P::write(scenario, &P::Options::default(), &mut judge).is_ok() && !self.keeps_names {
            return Ok((judge, true));
        }
        P::write_own_text(scenario, &mut own);
        let is_judge_text = own.eq_ignore_ascii_case(&judge);
        Ok((own, is_judge_text))
    }

    fn emit(&self, text: Rewritten, _: u64, _: bool, batch: &mut Self::Batch) {
        batch.push(text);
    }
}
