//! Solves, and gives each scenario as a row of a dataset.

use std::ops::Range;

use super::record::{ID_DIGITS, push_bool, write_id};
use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{ModelAnswer, Pose, stable_digests};
use crate::text::{Page, hex_digits, push_field, push_number};

/// Writes the same lines as [`Record::write_json`](super::Record::write_json), straight into a
/// chunk's buffer.
pub(crate) struct Dataset;

/// The rows of a chunk. The digests in their ids are filled in last, since many together take less
/// time.
#[derive(Default)]
pub(crate) struct Rows {
    pub json: Vec<u8>,
    /// The texts of the scenarios, one after another.
    texts: Vec<u8>,
    open_ids: Vec<OpenId>,
}

/// An id that lacks its digest.
struct OpenId {
    /// Where it ends in `json`.
    end: usize,
    /// Where its scenario is in `texts`.
    text: Range<usize>,
}

impl<P: Pose> Task<P> for Dataset {
    /// An undecided scenario has no answer.
    type Output = (P::Scenario, Option<ModelAnswer>);
    type Batch = Rows;

    fn needs_detail(&self) -> bool {
        true
    }

    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<Self::Output, SolveError> {
        Ok((scenario.clone(), Some(P::model_answer(scenario, budget)?)))
    }

    fn partial_output(&self, scenario: &P::Scenario, error: &SolveError) -> Option<Self::Output> {
        (*error != SolveError::Cancelled).then(|| (scenario.clone(), None))
    }

    fn emit(&self, (scenario, answer): Self::Output, number: u64, rows: &mut Rows) {
        let Rows { json: out, texts, open_ids } = rows;
        let start = texts.len();
        P::write_text(&scenario, texts);
        out.extend_from_slice(b"{\"id\":");
        Page::quoted(out, |page| {
            write_id::<P>(number, 0, page);
            open_ids.push(OpenId { end: page.out.len(), text: start..texts.len() });
        });
        push_text(out, "puzzle", |page| _ = page.words(P::NAME));
        push_text(out, "text", |page| page.lines(&texts[start..]));
        push_text(out, "prompt", |page| P::write_prompt(&scenario, page));
        push_field(
            out,
            "solvable",
            answer.as_ref().map(|answer| answer.depth.is_some()),
            push_bool,
        );
        push_field(
            out,
            "depth",
            answer.as_ref().and_then(|answer| answer.depth).map(u64::from),
            push_number,
        );
        push_field(out, "answer", answer, |out, answer| {
            Page::quoted(out, |page| page.lines(&answer.text));
        });
        push_text(out, "group", |page| P::write_group(&scenario, page));
        push_text(out, "metric", |page| _ = page.words(P::metric(&scenario)));
        out.extend_from_slice(b"}\n");
    }

    fn bytes(&self, rows: &Rows) -> usize {
        rows.json.capacity() + rows.texts.capacity()
    }

    fn complete(&self, rows: &mut Rows) {
        let texts: Vec<_> = rows.open_ids.iter().map(|id| &rows.texts[id.text.clone()]).collect();
        for (id, digest) in rows.open_ids.drain(..).zip(stable_digests(&texts)) {
            rows.json[id.end - ID_DIGITS..id.end]
                .copy_from_slice(&hex_digits(digest)[16 - ID_DIGITS..]);
        }
    }
}

#[inline]
fn push_text(out: &mut Vec<u8>, name: &str, write: impl FnOnce(&mut Page)) {
    push_field(out, name, Some(write), Page::quoted);
}
