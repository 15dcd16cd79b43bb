//! The last two stages: formats a numbered chunk on the pool, then hands it over on the calling thread.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::batch::Emitted;
use super::chunk::{Outcome, Unfinished};
use super::sequencer::{ChunkReport, InputEnd, NumberedChunk};
use super::settings::{Checkpoint, Context};
use super::summary::Summary;
use crate::diagnostic::{Diagnostic, Severity};
use crate::error::Error;
use crate::sys::Mapping;
use crate::text::Warnings;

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

pub(super) struct FormattedChunk {
    emitted: Emitted,
    answered: u64,
    report: ChunkReport,
}

pub(super) fn format_chunk(context: &Context, chunk: NumberedChunk) -> FormattedChunk {
    let NumberedChunk { joined, first_number, mut follows_an_answer, mut scenarios, outcomes, mut report } =
        chunk;
    let (mut emitted, mut answered) = (context.runner.new_emitted(), 0);
    if let Some(Unfinished { scenario: Some(mut scenario), place, time_left, .. }) = joined {
        let result = time_left.and_then(|time_left| {
            let mut budget = context.budget(time_left);
            scenario.run(0, &mut budget).inspect(|()| report.costs.states += budget.states)
        });
        match result {
            Ok(()) => {
                answered += u64::from(scenario.emit(0, first_number - 1, follows_an_answer, &mut emitted));
            }
            Err(error) => report.faults.insert(0, context.explain(&error, place)),
        }
    }
    let first_unwanted = match report.faults.first() {
        Some(fault) if !context.settings.keep_going => fault.scenario.unwrap_or(0),
        _ => u64::MAX,
    };
    for (number, outcome) in (first_number..=first_unwanted).zip(outcomes) {
        match outcome {
            Outcome::Failed(Some(slot)) => {
                scenarios.emit(slot, number, follows_an_answer, &mut emitted);
                continue;
            }
            _ if number == first_unwanted => break,
            Outcome::Done(slot) => {
                answered += u64::from(scenarios.emit(slot, number, follows_an_answer, &mut emitted));
            }
            Outcome::Skipped => {}
            Outcome::Failed(None) | Outcome::Invalid => continue,
        }
        follows_an_answer = true;
    }
    FormattedChunk { emitted, answered, report }
}

/// Takes the outputs of a chunk, and breaks if it wants no more.
pub(super) type Consumer<'a> = dyn FnMut(Emitted) -> Result<ControlFlow<()>, Error> + 'a;

/// Passes answers and messages on in input order, and counts them.
pub(super) struct Writer<'a> {
    pub name: String,
    pub guess: Option<&'static str>,
    pub mapping: Option<Arc<Mapping>>,
    pub keep_going: bool,
    pub observer: &'a mut dyn Observer,
    pub warnings: Warnings,
    pub summary: Summary,
}

impl Writer<'_> {
    /// Breaks when the run is over.
    pub fn write(&mut self, chunk: FormattedChunk, consume: &mut Consumer) -> Result<ControlFlow<()>, Error> {
        let ChunkReport { faults, warnings, end, checkpoint, progress, costs } = chunk.report;
        if let Some(checkpoint) = checkpoint {
            self.observer.pass(checkpoint);
        }
        let started = Instant::now();
        let flow = consume(chunk.emitted)?;
        self.summary.costs.writing += started.elapsed();
        self.summary.costs += costs;
        self.summary.scenarios += chunk.answered;
        self.observer.advance(progress, self.summary.scenarios);
        if flow.is_break() {
            return Ok(flow);
        }
        // A truncated file reads as zeros, which look like damage or like the end. That cause comes first.
        if !faults.is_empty() || end.is_some() {
            self.check_not_truncated()?;
        }

        self.warnings.append(warnings);
        let mut messages: Vec<_> = self.warnings.shown.drain(..).map(|(_, it)| it).chain(faults).collect();
        messages.sort_by_key(|message| (message.line, message.severity == Severity::Error));
        for mut message in messages {
            if let Some(guess) = self.guess.take_if(|_| message.is_parse_error && message.scenario == Some(1))
            {
                message.message +=
                    &format!(". So the format is not recognised; the nearest guess was {guess}");
            }
            if message.severity == Severity::Error {
                if !self.keep_going {
                    return Err(Error::input(&self.name, message));
                }
                self.summary.failed += 1;
            }
            self.report(message);
        }
        match end {
            None => Ok(ControlFlow::Continue(())),
            Some(InputEnd::Complete) => Ok(ControlFlow::Break(())),
            Some(InputEnd::Refused(fault)) => Err(Error::input(&self.name, fault)),
            Some(InputEnd::Unreadable(source)) => Err(Error::Read { name: self.name.clone(), source }),
        }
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
