//! Solves, and prints one JSON object a scenario.

use std::io::Write;

use crate::contest::{Explain, Report};
use crate::engine::{Effort, Halt, Task};

pub(crate) struct JsonLines<const WITNESS: bool>;

impl<P: Explain, const WITNESS: bool> Task<P> for JsonLines<WITNESS> {
    const NEEDS_DETAIL: bool = WITNESS;

    type Output = Report;
    type Batch = Vec<u8>;

    fn run(&self, scenario: &mut P::Scenario, effort: &mut Effort) -> Result<Report, Halt> {
        P::report(scenario, WITNESS, effort)
    }

    fn emit(&self, report: Report, number: u64, _: bool, out: &mut Vec<u8>) {
        // Writing to a `Vec` cannot fail.
        let _ =
            write!(out, r#"{{"scenario":{number},"puzzle":"{}","solvable":{}"#, P::NAME, report.is_solvable);
        for (name, value) in report.answer.into_iter().chain(WITNESS.then_some(("witness", report.witness))) {
            let _ = write!(out, r#","{name}":{value}"#);
        }
        out.extend_from_slice(b"}\n");
    }
}
