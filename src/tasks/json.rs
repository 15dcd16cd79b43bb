//! Solves, and prints one JSON object a scenario.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::Explain;
use crate::text::push_number;

pub(crate) struct JsonLines {
    pub witness: bool,
}

impl<P: Explain> Task<P> for JsonLines {
    type Output = Vec<u8>;
    type Batch = Vec<u8>;

    fn needs_detail(&self) -> bool {
        self.witness
    }

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<Vec<u8>, SolveError> {
        let mut fields = Vec::with_capacity(if self.witness { 256 } else { 32 });
        P::write_json(scenario, self.witness, budget, &mut fields).map(|()| fields)
    }

    fn emit(&self, fields: Vec<u8>, number: u64, _: bool, out: &mut Vec<u8>) {
        out.reserve(fields.len() + 64);
        out.extend_from_slice(b"{\"scenario\":");
        push_number(out, number);
        for part in [b",\"puzzle\":\"", P::NAME.as_bytes(), b"\"", &fields, b"}\n"] {
            out.extend_from_slice(part);
        }
    }
}
