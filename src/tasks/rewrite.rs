//! Writes each scenario as clean judge text.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::WriteText;

/// Gives `None` for a scenario that the judge's format cannot hold.
pub(crate) struct JudgeInput;

impl<P: WriteText> Task<P> for JudgeInput {
    type Output = Option<Vec<u8>>;
    type Batch = Vec<Option<Vec<u8>>>;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(&self, scenario: &mut P::Scenario, _: &mut Budget) -> Result<Self::Output, SolveError> {
        let mut text = Vec::new();
        Ok(P::write(scenario, &P::Options::default(), &mut text).ok().map(|()| text))
    }

    fn emit(&self, text: Self::Output, _: u64, _: bool, batch: &mut Self::Batch) {
        batch.push(text);
    }
}
