//! The serial stage: gives each chunk its place in the input, and joins scenarios that span chunks.

use std::io;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::chunk::{Continuation, Outcome, Stop, Unfinished, Worked};
use super::cutter::{End, MAX_SPAN};
use super::{Costs, Run, Task};
use crate::diagnostic::{Diagnostic, Severity};
use crate::puzzle::Puzzle;
use crate::text::{Concern, Notes};

/// The running totals of the chunks so far.
pub(super) struct Ledger<P: Puzzle> {
    lines: u64,
    scenarios: u64,
    has_answers: bool,
    unfinished: Option<Unfinished<P>>,
    /// Time that joining the unfinished scenario has taken, which counts against its limit.
    joining: Duration,
    past_terminator: bool,
}

impl<P: Puzzle> Ledger<P> {
    pub fn after_heading(lines: u64) -> Self {
        Self {
            lines,
            scenarios: 0,
            has_answers: false,
            unfinished: None,
            joining: Duration::ZERO,
            past_terminator: false,
        }
    }
}

/// A scenario put together from several chunks, and not yet solved.
pub(super) struct Joined<P: Puzzle> {
    pub scenario: P::Scenario,
    pub place: Diagnostic,
    pub time_used: Duration,
}

/// How the input ends, if it ends with this chunk.
pub(super) enum Finale {
    Complete,
    Refused(Diagnostic),
    Unreadable(io::Error),
}

/// What goes with a chunk's answers to the writer.
#[derive(Default)]
pub(super) struct Remarks {
    pub faults: Vec<Diagnostic>,
    pub notes: Notes,
    pub finale: Option<Finale>,
    pub progress: u64,
    pub costs: Costs,
}

/// A chunk's results, with the numbers that they have in the whole input.
pub(super) struct Placed<P: Puzzle, O> {
    /// Comes just before the outcomes.
    pub joined: Option<Joined<P>>,
    pub first_number: u64,
    pub follows_an_answer: bool,
    pub outcomes: Vec<Outcome<O>>,
    pub remarks: Remarks,
}

fn shifted(mut notes: Notes, lines: u64, scenarios: u64) -> Notes {
    notes.shown.iter_mut().for_each(|(_, note)| note.shift(lines, scenarios));
    notes
}

impl<P: Puzzle, T: Task<P>> Run<P, T> {
    pub(super) fn place(
        &self,
        ledger: &mut Ledger<P>,
        mut worked: Worked<P, T::Output>,
    ) -> Placed<P, T::Output> {
        let started = Instant::now();
        let mut remarks = Remarks { progress: worked.progress, ..Remarks::default() };
        let mut joined = None;
        if ledger.past_terminator {
            worked.outcomes.clear();
            worked.stop = Some(Stop::Terminator(worked.first_line.take()));
        } else {
            // An input that ends in a damaged scenario has had its message, whichever chunk found the damage.
            if worked.outcomes.is_empty() && ledger.unfinished.as_ref().is_some_and(|it| it.is_damaged) {
                worked.last_line = None;
            }
            joined = worked.continuation.take().and_then(|part| self.join(ledger, part, &mut remarks));
            worked.faults.iter_mut().for_each(|fault| fault.shift(ledger.lines, ledger.scenarios));
            remarks.faults.append(&mut worked.faults);
            remarks.notes.append(shifted(std::mem::take(&mut worked.notes), ledger.lines, ledger.scenarios));
            if let Some(mut unfinished) = worked.unfinished.take() {
                unfinished.place.shift(ledger.lines, ledger.scenarios);
                (ledger.unfinished, ledger.joining) = (Some(unfinished), Duration::ZERO);
            }
        }
        let (first_number, follows_an_answer) = (ledger.scenarios + 1, ledger.has_answers);
        ledger.scenarios += worked.outcomes.len() as u64;
        ledger.has_answers |= worked.outcomes.iter().any(|outcome| !matches!(outcome, Outcome::Failed));
        self.conclude(ledger, worked.stop, worked.end, worked.last_line, &mut remarks);
        ledger.lines += worked.lines;
        if let Some(Finale::Refused(fault)) = &mut remarks.finale {
            fault.line = ledger.lines.max(1);
        }
        remarks.costs = Costs {
            bytes: worked.bytes,
            states: worked.states,
            cutting: worked.cutting,
            sequencing: started.elapsed(),
            writing: Duration::ZERO,
        };
        Placed { joined, first_number, follows_an_answer, outcomes: worked.outcomes, remarks }
    }

    /// Adds a continuation to the unfinished scenario, and returns that once it is whole and sound.
    fn join(
        &self,
        ledger: &mut Ledger<P>,
        next: Continuation<P>,
        remarks: &mut Remarks,
    ) -> Option<Joined<P>> {
        let unfinished = ledger.unfinished.as_mut()?;
        // A scenario's first fault hides everything after it, as it does within one chunk.
        if !unfinished.is_damaged {
            if unfinished.is_selected {
                remarks.notes = shifted(next.notes, ledger.lines, ledger.scenarios);
            }
            match (next.part, &mut unfinished.scenario) {
                (Ok(part), Some(scenario))
                    if self.settings.time_limit.is_none_or(|limit| ledger.joining < limit) =>
                {
                    let started = Instant::now();
                    P::join(scenario, part, T::NEEDS_DETAIL, &self.workers);
                    ledger.joining += started.elapsed();
                }
                // Skipped, or out of time: the part is not needed.
                (Ok(_), _) => {}
                (Err(fault), _) => {
                    (unfinished.scenario, unfinished.is_damaged) = (None, true);
                    if unfinished.is_selected || !self.settings.keep_going {
                        let mut fault = fault.in_scenario(1);
                        fault.shift(ledger.lines, ledger.scenarios);
                        remarks.faults.push(fault);
                    }
                }
            }
        }
        let whole = ledger.unfinished.take_if(|_| next.completes)?;
        ledger.scenarios += 1;
        Some(Joined { scenario: whole.scenario?, place: whole.place, time_used: ledger.joining })
    }

    /// Decides whether the input ends with this chunk, and remarks on its final 0.
    fn conclude(
        &self,
        ledger: &mut Ledger<P>,
        stop: Option<Stop>,
        end: End,
        last_line: Option<Diagnostic>,
        remarks: &mut Remarks,
    ) {
        let lines = ledger.lines;
        let mut remark = |mut place: Diagnostic, message: &str| {
            // Of all the shards, the last one speaks for the end of the file.
            if self.settings.shard.end == u64::MAX {
                place.message = message.into();
                place.shift(lines, 0);
                remarks.notes.add(Concern::Terminator, || place);
            }
        };
        let mut is_over =
            matches!(stop, Some(Stop::ShardEnd)) || ledger.scenarios >= self.settings.last_wanted;
        if let Some(Stop::Terminator(following)) = stop {
            ledger.past_terminator = true;
            if let Some(line) = following
                && !self.is_draining.swap(true, Ordering::Relaxed)
            {
                remark(line, "found text after the final 0; it is ignored");
                // An archive is read on, because damage can turn any line into a 0.
                is_over = !self.has_checksum;
            }
        } else if let Some(line) = last_line {
            remark(line, "the input ends without its final 0, so it may be cut off");
        }
        remarks.finale = match end {
            _ if is_over => Some(Finale::Complete),
            End::Cut { .. } => None,
            End::Failure(error) => Some(Finale::Unreadable(error)),
            End::Overlong if !ledger.past_terminator => {
                let message =
                    format!("found more than {} MiB of text without a new scenario or path", MAX_SPAN >> 20);
                Some(Finale::Refused(Diagnostic::general(Severity::Error, message)))
            }
            End::Input | End::Overlong => Some(Finale::Complete),
        };
    }
}
