//! Solves, and prints one JSON object a scenario.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Explain, Select};
use crate::text::{push_array, push_field, push_number, push_string};

#[derive(Clone, Default)]
pub(crate) struct JsonLines {
    pub witness: bool,
    /// The input's name, if each object is to carry it.
    pub file: Option<String>,
    pub with_text: bool,
    pub with_fleet: bool,
}

impl JsonLines {
    fn push_source<P: Select>(&self, scenario: &P::Scenario, fields: &mut Vec<u8>) {
        if let Some(name) = &self.file {
            push_field(fields, "file", Some(name.as_str()), push_string);
        }
        if self.with_fleet {
            push_field(fields, "fleet", P::fleet(scenario).as_deref(), push_string);
        }
        if self.with_text {
            let mut text = Vec::new();
            P::write_own_text(scenario, &mut text);
            push_field(fields, "text", Some(&*String::from_utf8_lossy(&text)), push_string);
        }
    }
}

impl<P: Explain + Select> Task<P> for JsonLines {
    type Output = Vec<u8>;
    type Batch = Vec<u8>;

    fn needs_detail(&self) -> bool {
        self.witness || self.with_text
    }

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<Vec<u8>, SolveError> {
        // Solving may use the scenario up, so its text is taken first.
        let mut fields = Vec::with_capacity(if self.witness { 256 } else { 32 });
        let mut source = Vec::new();
        self.push_source::<P>(scenario, &mut source);
        P::write_json(scenario, self.witness, budget, &mut fields)?;
        fields.extend(source);
        Ok(fields)
    }

    fn partial_output(&self, scenario: &P::Scenario, error: &SolveError) -> Option<Vec<u8>> {
        let bounds = (*error != SolveError::Cancelled).then(|| error.undecided(None))?;
        let mut fields = b",\"undecided\":true".to_vec();
        push_field(&mut fields, "at_least", Some(bounds.at_least.into()), push_number);
        push_field(&mut fields, "at_most", bounds.at_most.map(u64::from), push_number);
        push_field(&mut fields, "best", bounds.best.as_ref(), |out, best| {
            push_array(out, best, |out, step| push_string(out, &step.to_string()));
        });
        self.push_source::<P>(scenario, &mut fields);
        Some(fields)
    }

    fn emit(&self, fields: Vec<u8>, number: u64, out: &mut Vec<u8>) {
        out.reserve(fields.len() + 64);
        out.extend_from_slice(b"{\"scenario\":");
        push_number(out, number);
        for part in [b",\"puzzle\":\"", P::NAME.as_bytes(), b"\"", &fields, b"}\n"] {
            out.extend_from_slice(part);
        }
    }

    fn bytes(&self, out: &Vec<u8>) -> usize {
        out.capacity()
    }
}
