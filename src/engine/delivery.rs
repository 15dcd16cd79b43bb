//! The last two stages: formats a placed chunk on the pool, then hands it over on the calling thread.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::chunk::Outcome;
use super::ledger::{Finale, Placed, Remarks};
use super::{Observer, Run, Summary, Task};
use crate::Error;
use crate::diagnostic::{Diagnostic, Severity};
use crate::input::Mapping;
use crate::puzzle::Puzzle;
use crate::text::Notes;

pub(super) struct Parcel<B> {
    batch: B,
    answered: u64,
    remarks: Remarks,
}

impl<P: Puzzle, T: Task<P>> Run<P, T> {
    pub(super) fn format(&self, placed: Placed<P, T::Output>) -> Parcel<T::Batch> {
        let Placed { joined, mut first_number, mut follows_an_answer, mut outcomes, mut remarks } = placed;
        if let Some(mut joined) = joined {
            let time_left = self.settings.time_limit.map(|limit| limit.saturating_sub(joined.time_used));
            let (result, states) = self.attempt(&mut joined.scenario, time_left);
            remarks.costs.states += states;
            match result {
                Ok(output) => {
                    outcomes.insert(0, Outcome::Done(output));
                    first_number -= 1;
                }
                Err(halt) => remarks.faults.insert(0, self.explain(halt, joined.place)),
            }
        }
        let first_unwanted = match remarks.faults.first() {
            Some(fault) if !self.settings.keep_going => fault.scenario.unwrap_or(0),
            _ => u64::MAX,
        };
        let (mut batch, mut answered) = (T::Batch::default(), 0);
        for (number, outcome) in (first_number..first_unwanted).zip(outcomes) {
            match outcome {
                Outcome::Done(output) => {
                    self.task.emit(output, number, follows_an_answer, &mut batch);
                    answered += 1;
                }
                Outcome::Skipped => {}
                Outcome::Failed => continue,
            }
            follows_an_answer = true;
        }
        Parcel { batch, answered, remarks }
    }
}

/// Passes answers and messages on in input order, and keeps the score.
pub(super) struct Courier<'a> {
    pub name: String,
    pub mapping: Option<Arc<Mapping>>,
    pub keep_going: bool,
    pub observer: &'a mut dyn Observer,
    pub notes: Notes,
    pub summary: Summary,
}

impl Courier<'_> {
    /// Breaks when the run is over.
    pub fn deliver<B>(
        &mut self,
        parcel: Parcel<B>,
        consume: &mut impl FnMut(B) -> Result<ControlFlow<()>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        let Remarks { faults, notes, finale, progress, costs } = parcel.remarks;
        let started = Instant::now();
        let wish = consume(parcel.batch)?;
        self.summary.costs.writing += started.elapsed();
        self.summary.costs += costs;
        self.summary.scenarios += parcel.answered;
        self.observer.advance(progress, self.summary.scenarios);
        if wish.is_break() {
            return Ok(wish);
        }
        // Lost pages look like damage or like the end, so truncation is ruled out before either is believed.
        if !faults.is_empty() || finale.is_some() {
            self.check_whole()?;
        }

        self.notes.append(notes);
        let mut messages: Vec<_> = self.notes.shown.drain(..).map(|(_, note)| note).chain(faults).collect();
        messages.sort_by_key(|message| (message.line, message.severity == Severity::Error));
        for message in messages {
            if message.severity == Severity::Error {
                if !self.keep_going {
                    return Err(self.refusal(message));
                }
                self.summary.failed += 1;
            }
            self.report(message);
        }
        match finale {
            None => Ok(ControlFlow::Continue(())),
            Some(Finale::Complete) => Ok(ControlFlow::Break(())),
            Some(Finale::Refused(fault)) => Err(self.refusal(fault)),
            Some(Finale::Unreadable(source)) => Err(Error::Read { name: self.name.clone(), source }),
        }
    }

    pub fn check_whole(&self) -> Result<(), Error> {
        let checked = self.mapping.as_ref().map_or(Ok(()), |mapping| mapping.check_whole());
        checked.map_err(|source| Error::Read { name: self.name.clone(), source })
    }

    fn refusal(&self, mut fault: Diagnostic) -> Error {
        fault.source.clone_from(&self.name);
        Error::Input(Box::new(fault))
    }

    fn report(&mut self, mut message: Diagnostic) {
        message.source.clone_from(&self.name);
        self.observer.report(message);
    }

    /// Reports how many warnings were held back.
    pub fn close(mut self) -> Summary {
        for sentence in self.notes.overflow().collect::<Vec<_>>() {
            self.report(Diagnostic::general(Severity::Warning, sentence));
        }
        Summary { warnings: self.notes.total(), ..self.summary }
    }
}
