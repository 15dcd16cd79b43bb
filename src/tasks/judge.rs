//! The tasks behind `validate` and `check`.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Generate, Judge};

/// Checks each scenario against its statement.
pub(crate) struct Validate;

impl<P: Generate> Task<P> for Validate {
    type Output = ();
    type Batch = ();

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<(), SolveError> {
        P::validate(scenario, budget)
    }

    fn emit(&self, (): (), _: u64, _: bool, (): &mut ()) {}
}

/// Works out what is needed to judge an answer to each scenario.
pub(crate) struct Expect;

impl<P: Judge> Task<P> for Expect {
    type Output = P::Expected;
    type Batch = Vec<(u64, P::Expected)>;

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<P::Expected, SolveError> {
        P::expect(scenario, budget)
    }

    fn emit(&self, expected: P::Expected, number: u64, _: bool, batch: &mut Self::Batch) {
        batch.push((number, expected));
    }
}
