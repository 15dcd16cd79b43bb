//! Solves, and gives each scenario as a row of a dataset.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{ModelAnswer, Pose, stable_digest};
use crate::text::{push_field, push_number, push_string};

/// A row of a dataset. It has the same fields for every puzzle and outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The puzzle, the scenario's number and a digest of its text.
    pub id: String,
    /// The puzzle's name.
    pub puzzle: &'static str,
    /// It parses back to the scenario.
    pub text: String,
    /// The question.
    pub prompt: String,
    /// `None` if a limit left that undecided.
    pub solvable: Option<bool>,
    /// The least cost of a solution, if there is one and it is known.
    pub depth: Option<u32>,
    /// A text that scores 1, unless the scenario is undecided.
    pub answer: Option<String>,
    /// What a split must keep together.
    pub group: String,
}

impl Record {
    /// A record that lacks its id.
    pub(crate) fn new<P: Pose>(scenario: &P::Scenario, answer: Option<ModelAnswer>) -> Self {
        Self {
            id: String::new(),
            puzzle: P::NAME,
            text: P::text(scenario),
            prompt: P::prompt(scenario),
            solvable: answer.as_ref().map(|answer| answer.depth.is_some()),
            depth: answer.as_ref().and_then(|answer| answer.depth),
            answer: answer.map(|answer| answer.text),
            group: P::group(scenario),
        }
    }

    pub(crate) fn numbered(self, number: u64) -> Self {
        Self {
            id: format!("{}-{number}-{:08x}", self.puzzle, stable_digest(self.text.bytes()) as u32),
            ..self
        }
    }

    /// Appends the line that `solve --format dataset` prints.
    pub fn write_json(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"{\"id\":");
        push_string(out, &self.id);
        push_field(out, "puzzle", Some(self.puzzle), push_string);
        push_field(out, "text", Some(&*self.text), push_string);
        push_field(out, "prompt", Some(&*self.prompt), push_string);
        push_field(out, "solvable", self.solvable, |out, is_solvable| {
            out.extend(is_solvable.to_string().bytes());
        });
        push_field(out, "depth", self.depth.map(u64::from), push_number);
        push_field(out, "answer", self.answer.as_deref(), push_string);
        push_field(out, "group", Some(&*self.group), push_string);
        out.extend_from_slice(b"}\n");
    }
}

#[derive(Clone)]
pub(crate) struct Dataset;

impl<P: Pose> Task<P> for Dataset {
    type Output = Record;
    type Batch = Vec<u8>;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(&self, scenario: &mut P::Scenario, budget: &mut Budget) -> Result<Record, SolveError> {
        Ok(Record::new::<P>(scenario, Some(P::model_answer(scenario, budget)?)))
    }

    fn partial_output(&self, scenario: &P::Scenario, error: &SolveError) -> Option<Record> {
        (*error != SolveError::Cancelled).then(|| Record::new::<P>(scenario, None))
    }

    fn emit(&self, record: Record, number: u64, _: bool, out: &mut Vec<u8>) {
        record.numbered(number).write_json(out);
    }
}
