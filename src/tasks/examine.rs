//! The tasks behind `validate` and `check`.

use crate::contest::{Generate, Judge};
use crate::engine::{Effort, Halt, Task};

/// Holds each scenario to the promises of its statement.
pub(crate) struct Validate;

impl<P: Generate> Task<P> for Validate {
    type Output = ();
    type Batch = ();

    fn run(&self, scenario: &mut P::Scenario, effort: &mut Effort) -> Result<(), Halt> {
        P::hold_to_statement(scenario, effort)
    }

    fn emit(&self, (): (), _: u64, _: bool, (): &mut ()) {}
}

/// Works out what an answer to each scenario will be held to.
pub(crate) struct Expect;

impl<P: Judge> Task<P> for Expect {
    type Output = P::Expected;
    type Batch = Vec<(u64, P::Expected)>;

    fn run(&self, scenario: &mut P::Scenario, effort: &mut Effort) -> Result<P::Expected, Halt> {
        P::expect(scenario, effort)
    }

    fn emit(&self, expected: P::Expected, number: u64, _: bool, batch: &mut Self::Batch) {
        batch.push((number, expected));
    }
}
