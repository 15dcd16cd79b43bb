//! The last stage: hands outputs and messages over on the calling thread.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::formatter::Piece;
use super::sequencer::InputEnd;
use super::settings::{Checkpoint, Context};
use super::slots::AnyBatch;
use super::solving::SharedChunk;
use super::summary::Summary;
use crate::error::Error;
use crate::parallel::SolveError;
use crate::sys::Mapping;
use crate::text::{Diagnostic, Severity, Warnings};

/// While a chunk is being solved, the answers that are ready are written this often.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Breaks when the run is over.
pub(super) type Flow = Result<ControlFlow<()>, Error>;

/// Receives a run's messages and progress.
pub(crate) trait Observer {
    fn report(&mut self, diagnostic: Diagnostic);

    /// Told of each place where a later run could start.
    fn pass(&mut self, _: Checkpoint) {}

    fn advance(&mut self, _stored_bytes: u64, _scenarios: u64) {}
}

impl<F: FnMut(Diagnostic)> Observer for F {
    fn report(&mut self, diagnostic: Diagnostic) {
        self(diagnostic);
    }
}

/// Takes some outputs in a row, and breaks if it wants no more.
pub(super) type Consumer<'a> = dyn FnMut(AnyBatch) -> Flow + 'a;

/// Passes answers and messages on in input order, and counts them.
pub(super) struct Writer<'a> {
    pub name: String,
    /// The format in words, if it was guessed from the content.
    pub guess: Option<&'static str>,
    pub mapping: Option<Arc<Mapping>>,
    pub context: &'a Context,
    pub consume: &'a mut Consumer<'a>,
    pub observer: &'a mut dyn Observer,
    /// Whether the whole input has had an answer, in this shard or an earlier one.
    pub has_answers: bool,
    /// The messages that wait for the answers above them.
    pub warnings: Warnings,
    pub faults: Vec<Diagnostic>,
    pub summary: Summary,
}

impl Writer<'_> {
    /// Writes a chunk's answers as other threads find them.
    pub fn write_chunk(&mut self, chunk: &SharedChunk) -> Flow {
        loop {
            let (piece, is_last) = chunk.take_ready(FLUSH_INTERVAL)?;
            let flow = self.write_piece(piece)?;
            if is_last || flow.is_break() {
                return Ok(flow);
            }
        }
    }

    /// Writes the answers of a chunk that are ready now.
    pub fn flush(&mut self, chunk: &SharedChunk) -> Flow {
        self.write_piece(chunk.take_ready(Duration::ZERO)?.0)
    }

    fn write_piece(&mut self, piece: Piece) -> Flow {
        let Piece { mut batch, answers, follows_skipped, mut report, waiting_line } = piece;
        if self.context.settings.cancel.is_cancelled() {
            return Err(SolveError::Cancelled.undecided(None).into());
        }
        if let Some(checkpoint) = report.checkpoint {
            self.observer.pass(checkpoint);
        }
        if answers > 0 && !self.has_answers && !follows_skipped {
            self.context.task.mark_first(&mut batch);
        }
        self.has_answers |= answers > 0 || follows_skipped;

        let started = Instant::now();
        let flow = (self.consume)(batch)?;
        report.costs.writing = started.elapsed();
        self.summary.costs += report.costs;
        self.summary.scenarios += answers;
        self.observer.advance(report.progress, self.summary.scenarios);
        if flow.is_break() {
            return Ok(flow);
        }
        // A truncated file reads as zeros, which look like damage or like the end. That cause comes
        // first.
        if !report.faults.is_empty() || report.end.is_some() {
            self.check_not_truncated()?;
        }
        self.warnings.append(report.warnings);
        self.faults.append(&mut report.faults);
        self.report_before(waiting_line.unwrap_or(u64::MAX))?;
        match report.end {
            None => Ok(ControlFlow::Continue(())),
            Some(InputEnd::Complete) => Ok(ControlFlow::Break(())),
            Some(InputEnd::Refused(fault)) => Err(Error::input(&self.name, fault)),
            Some(InputEnd::Unreadable(source)) => {
                Err(Error::Read { name: self.name.clone(), source })
            }
        }
    }

    /// Reports the warnings and the faults above a line, in the order of their lines.
    fn report_before(&mut self, line: u64) -> Result<(), Error> {
        let warnings = self.warnings.shown.extract_if(.., |(_, warning)| warning.line < line);
        let mut messages: Vec<_> = warnings.map(|(_, warning)| warning).collect();
        messages.extend(self.faults.extract_if(.., |fault| fault.line < line));
        messages.sort_by_key(|message| (message.line, message.severity == Severity::Error));
        for mut message in messages {
            if message.is_parse_error
                && message.scenario == Some(1)
                && let Some(guess) = self.guess.take()
            {
                message.message +=
                    &format!(". So the format is not recognised; the nearest guess was {guess}");
            }
            if message.severity == Severity::Error {
                if self.context.settings.ends_run(&message) {
                    return Err(Error::input(&self.name, message));
                }
                self.summary.failed += 1;
            }
            self.report(message);
        }
        Ok(())
    }

    pub fn check_not_truncated(&self) -> Result<(), Error> {
        let checked = self.mapping.as_ref().map_or(Ok(()), |mapping| mapping.check_not_truncated());
        checked.map_err(|source| Error::Read { name: self.name.clone(), source })
    }

    fn report(&mut self, mut message: Diagnostic) {
        message.source.clone_from(&self.name);
        self.observer.report(message);
    }

    /// Reports how many warnings were not shown.
    pub fn close(mut self) -> Summary {
        for sentence in self.warnings.overflow().collect::<Vec<_>>() {
            self.report(Diagnostic::general(Severity::Warning, sentence));
        }
        Summary { warnings: self.warnings.total(), ..self.summary }
    }
}
