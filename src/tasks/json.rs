//! Solves, and prints one JSON object a scenario.

use std::io::Write;

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Explain, Report};

pub(crate) struct JsonLines {
    pub witness: bool,
}

impl<P: Explain> Task<P> for JsonLines {
    type Output = Report;
    type Batch = Vec<u8>;

    fn needs_detail(&self) -> bool {
        self.witness
    }

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<Report, SolveError> {
        P::report(scenario, self.witness, budget)
    }

    fn emit(&self, report: Report, number: u64, _: bool, out: &mut Vec<u8>) {
        // Writing to a `Vec` cannot fail.
        let _ =
            write!(out, r#"{{"scenario":{number},"puzzle":"{}","solvable":{}"#, P::NAME, report.is_solvable);
        for (name, value) in
            report.answer.into_iter().chain(self.witness.then_some(("witness", report.witness)))
        {
            let _ = write!(out, r#","{name}":{value}"#);
        }
        out.extend_from_slice(b"}\n");
    }
}
