//! The last stage: hands outputs and messages over on the calling thread.

use std::mem::{replace, take};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::batch::Emitted;
use super::formatter::Formatter;
use super::sequencer::InputEnd;
use super::settings::{Checkpoint, Context};
use super::summary::Summary;
use crate::error::Error;
use crate::parallel::SolveError;
use crate::sys::Mapping;
use crate::text::{Diagnostic, Severity, Warnings};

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

/// Takes the outputs of a chunk, and breaks if it wants no more.
pub(super) type Consumer<'a> = dyn FnMut(Emitted) -> Result<ControlFlow<()>, Error> + 'a;

/// Passes answers and messages on in input order, and counts them.
pub(super) struct Writer<'a> {
    pub name: String,
    pub guess: Option<&'static str>,
    pub mapping: Option<Arc<Mapping>>,
    pub context: &'a Context,
    pub has_answers: bool,
    pub observer: &'a mut dyn Observer,
    pub warnings: Warnings,
    pub summary: Summary,
}

impl Writer<'_> {
    /// Breaks when the run is over.
    pub fn write(
        &mut self,
        mut formatter: Formatter,
        consume: &mut Consumer,
    ) -> Result<ControlFlow<()>, Error> {
        let report = &mut formatter.chunk.report;
        let (mut faults, mut warnings, end) =
            (take(&mut report.faults), Some(take(&mut report.warnings)), report.end.take());
        if let Some(checkpoint) = report.checkpoint {
            self.observer.pass(checkpoint);
        }
        formatter.chunk.follows_an_answer |= self.has_answers;
        let flow = loop {
            let pending = formatter.emit_ready();
            if self.context.settings.cancel.is_cancelled() {
                return Err(SolveError::Cancelled.undecided(None).into());
            }
            let started = Instant::now();
            let flow = consume(replace(&mut formatter.emitted, self.context.runner.new_emitted()))?;
            self.summary.costs.writing += started.elapsed();
            self.summary.scenarios += take(&mut formatter.answered);
            self.observer.advance(formatter.chunk.report.progress, self.summary.scenarios);
            if flow.is_break() {
                break flow;
            }
            // A truncated file reads as zeros, which look like damage or like the end. That cause comes first.
            if !faults.is_empty() || end.is_some() {
                self.check_not_truncated()?;
            }
            self.warnings.append(warnings.take().unwrap_or_default());
            self.report_before(
                pending.map_or(u64::MAX, |index| formatter.chunk.pending[index].place.line),
                &mut faults,
            )?;
            let Some(index) = pending else { break flow };
            faults.extend(formatter.emit_pending(index, self.context)?);
        };
        self.summary.costs += formatter.chunk.report.costs;
        self.has_answers = formatter.chunk.follows_an_answer;
        match end.filter(|_| flow.is_continue()) {
            None => Ok(flow),
            Some(InputEnd::Complete) => Ok(ControlFlow::Break(())),
            Some(InputEnd::Refused(fault)) => Err(Error::input(&self.name, fault)),
            Some(InputEnd::Unreadable(source)) => {
                Err(Error::Read { name: self.name.clone(), source })
            }
        }
    }

    /// Reports the warnings and the faults above a line, in the order of their lines.
    fn report_before(&mut self, line: u64, faults: &mut Vec<Diagnostic>) -> Result<(), Error> {
        let warnings =
            self.warnings.shown.extract_if(.., |(_, it)| it.line < line).map(|(_, it)| it);
        let mut messages: Vec<_> =
            warnings.chain(faults.extract_if(.., |it| it.line < line)).collect();
        messages.sort_by_key(|message| (message.line, message.severity == Severity::Error));
        for mut message in messages {
            if let Some(guess) =
                self.guess.take_if(|_| message.is_parse_error && message.scenario == Some(1))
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
