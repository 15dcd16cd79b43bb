//! A row of a dataset.

use crate::puzzle::{ModelAnswer, Pose, stable_digest};
use crate::text::{Page, push_field, push_number, push_string};

/// An id ends with so many hexadecimal digits of a digest.
pub(super) const ID_DIGITS: usize = 8;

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
    /// What the depth and the prompt count: `moves`, or for a board `steps`.
    pub metric: &'static str,
}

impl Record {
    pub(crate) fn new<P: Pose>(
        scenario: &P::Scenario,
        number: u64,
        answer: Option<ModelAnswer>,
    ) -> Self {
        let text = Page::plain(|page| P::write_text(scenario, page.out));
        Self {
            id: Page::plain(|page| write_id::<P>(number, stable_digest(text.as_bytes()), page)),
            puzzle: P::NAME,
            text,
            prompt: Page::plain(|page| P::write_prompt(scenario, page)),
            solvable: answer.as_ref().map(|answer| answer.depth.is_some()),
            depth: answer.as_ref().and_then(|answer| answer.depth),
            answer: answer.map(|answer| String::from_utf8_lossy(&answer.text).into()),
            group: Page::plain(|page| P::write_group(scenario, page)),
            metric: P::metric(scenario),
        }
    }

    /// Appends the line that `solve --format dataset` prints.
    pub fn write_json(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"{\"id\":");
        push_string(out, &self.id);
        push_field(out, "puzzle", Some(self.puzzle), push_string);
        push_field(out, "text", Some(&*self.text), push_string);
        push_field(out, "prompt", Some(&*self.prompt), push_string);
        push_field(out, "solvable", self.solvable, push_bool);
        push_field(out, "depth", self.depth.map(u64::from), push_number);
        push_field(out, "answer", self.answer.as_deref(), push_string);
        push_field(out, "group", Some(&*self.group), push_string);
        push_field(out, "metric", Some(self.metric), push_string);
        out.extend_from_slice(b"}\n");
    }
}

pub(super) fn push_bool(out: &mut Vec<u8>, value: bool) {
    out.extend_from_slice(if value { b"true" } else { b"false" });
}

pub(super) fn write_id<P: Pose>(number: u64, digest: u64, page: &mut Page) {
    page.words(P::NAME).words("-").number(number as usize).words("-").hex(digest, ID_DIGITS);
}
