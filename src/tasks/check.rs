//! The tasks behind `validate` and `check`.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::Check;

/// Checks each scenario against its statement.
pub(crate) struct Validate {
    /// Whether to give each scenario's text.
    pub keeps_text: bool,
}

impl<P: Check> Task<P> for Validate {
    type Output = Option<Vec<u8>>;
    type Batch = Vec<Vec<u8>>;

    fn needs_detail(&self) -> bool {
        self.keeps_text
    }

    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Output, SolveError> {
        P::validate(scenario, budget)?;
        Ok(self.keeps_text.then(|| P::own_text(scenario)))
    }

    fn emit(&self, text: Self::Output, _: u64, batch: &mut Self::Batch) {
        batch.extend(text);
    }

    fn bytes(&self, batch: &Self::Batch) -> usize {
        batch.iter().map(|text| size_of_val(text) + text.capacity()).sum()
    }
}

/// Works out what is needed to judge an answer to each scenario.
pub(crate) struct Expect;

impl<P: Check> Task<P> for Expect {
    type Output = P::Expected;
    type Batch = Vec<P::Expected>;

    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<P::Expected, SolveError> {
        P::expect(scenario, budget)
    }

    fn emit(&self, expected: P::Expected, _: u64, batch: &mut Self::Batch) {
        batch.push(expected);
    }

    fn bytes(&self, batch: &Self::Batch) -> usize {
        batch.capacity() * (size_of::<P::Expected>() + P::ANSWER_HEAP_BYTES)
    }
}
