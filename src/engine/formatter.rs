//! Turns the results in a chunk's slots into a batch for the writer, as far as they are ready.
//!
//! It usually runs once, when the chunk is solved. It then lets go of the text and the scenarios,
//! so that a chunk which waits for its turn holds only its answers.

use std::sync::Arc;

use super::reader::Entry;
use super::sequencer::{ChunkReport, Joined};
use super::settings::Context;
use super::slots::{AnyBatch, Emitted, Slots};
use crate::input::Text;
use crate::text::Diagnostic;

/// What is needed only until every result has been emitted.
pub(super) struct Unformatted {
    pub joined: Option<Joined>,
    /// They end before a fault that ends the run.
    pub entries: std::vec::IntoIter<Entry>,
    /// The number of the next entry.
    pub number: u64,
    pub lines_before: u64,
    pub text: Text,
}

/// Outputs that are ready to be written, and the messages that go with them.
pub(super) struct Piece {
    pub batch: AnyBatch,
    /// How many of the outputs are answers.
    pub answers: u64,
    /// Whether a scenario of an earlier shard comes before them.
    pub follows_skipped: bool,
    /// Of the report, only the last piece of a chunk has the end and the costs.
    pub report: ChunkReport,
    /// The first line of the scenario that is not ready. Messages from there on must wait.
    pub waiting_line: Option<u64>,
}

pub(super) struct Formatter {
    unformatted: Option<(Unformatted, Arc<dyn Slots>)>,
    ready: Piece,
}

impl Piece {
    fn empty(context: &Context, report: ChunkReport) -> Self {
        Self {
            batch: context.task.new_batch(),
            answers: 0,
            follows_skipped: false,
            report,
            waiting_line: None,
        }
    }

    /// Emits one slot. Returns whether to go on to the next.
    #[inline]
    fn add(
        &mut self,
        emitted: Emitted,
        line: u64,
        context: &Context,
        first_line: impl FnOnce() -> Diagnostic,
    ) -> bool {
        match emitted {
            Emitted::Answer => {
                self.answers += 1;
                true
            }
            Emitted::Failure(error) => {
                self.report.faults.push(context.explain(&error, first_line()));
                context.settings.passes_failed_solves()
            }
            Emitted::Nothing => {
                self.waiting_line = Some(line);
                false
            }
        }
    }
}

impl Unformatted {
    /// Emits up to a scenario that is not ready, or up to a failure that ends the run.
    fn emit_into(
        &mut self,
        piece: &mut Piece,
        context: &Context,
        mut emit: impl FnMut(usize, u64, &mut AnyBatch) -> Emitted,
    ) {
        if let Some(Joined { slot, first_line, .. }) = &self.joined {
            let emitted = emit(*slot, self.number - 1, &mut piece.batch);
            if !piece.add(emitted, first_line.line, context, || first_line.clone()) {
                return;
            }
            self.joined = None;
        }
        while let Some(&entry) = self.entries.as_slice().first() {
            match entry {
                Entry::InSlot { slot, place, .. } => {
                    let emitted = emit(slot, self.number, &mut piece.batch);
                    let first_line = || {
                        let mut line = place.first_line(&self.text, self.number);
                        line.shift(self.lines_before, 0);
                        line
                    };
                    if !piece.add(emitted, self.lines_before + place.line, context, first_line) {
                        return;
                    }
                }
                Entry::Skipped => piece.follows_skipped = true,
                Entry::Invalid => {}
            }
            self.entries.next();
            self.number += 1;
        }
    }
}

impl Formatter {
    pub fn new(
        unformatted: Unformatted,
        slots: Box<dyn Slots>,
        report: ChunkReport,
        context: &Context,
    ) -> Self {
        Self {
            unformatted: Some((unformatted, slots.into())),
            ready: Piece::empty(context, report),
        }
    }

    /// The slots, unless every result that is wanted has been emitted.
    pub fn slots(&self) -> Option<Arc<dyn Slots>> {
        self.unformatted.as_ref().map(|(_, slots)| Arc::clone(slots))
    }

    pub fn add_states(&mut self, states: u64) {
        self.ready.report.costs.states += states;
    }

    /// Emits all that is ready. Returns about how many bytes now wait for the writer.
    pub fn advance(&mut self, context: &Context) -> usize {
        /// A message holds its own text and an excerpt of the input.
        const MESSAGE_BYTES: usize = size_of::<Diagnostic>() + 256;
        self.ready.waiting_line = None;
        if let Some((unformatted, slots)) = &mut self.unformatted {
            let piece = &mut self.ready;
            match Arc::get_mut(slots) {
                Some(slots) => unformatted.emit_into(piece, context, |slot, number, batch| {
                    slots.emit_unshared(slot, number, batch)
                }),
                None => unformatted.emit_into(piece, context, |slot, number, batch| {
                    slots.emit(slot, number, batch)
                }),
            }
        }
        if self.ready.waiting_line.is_none() {
            self.unformatted = None;
        }
        let messages = self.ready.report.faults.len() + self.ready.report.warnings.shown.len();
        context.task.complete(&mut self.ready.batch) + messages * MESSAGE_BYTES
    }

    /// Takes what has been emitted. The chunk's end and its costs stay, unless this `is_last`.
    pub fn take(&mut self, is_last: bool, context: &Context) -> Piece {
        let report = &mut self.ready.report;
        let mut rest = ChunkReport { progress: report.progress, ..ChunkReport::default() };
        if !is_last {
            rest.end = report.end.take();
            rest.costs = std::mem::take(&mut report.costs);
        }
        std::mem::replace(&mut self.ready, Piece::empty(context, rest))
    }
}
