//! The serial stage: numbers each chunk's lines and scenarios, and joins scenarios that span chunks.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crossbeam_utils::sync::WaitGroup;

use super::batch::Scenarios;
use super::chunk::{Continuation, Outcome, SolvedChunk, Stop, Unfinished};
use super::cutter::{End, MAX_SPAN};
use super::pending::Pending;
use super::settings::{Checkpoint, Context};
use super::step::Step;
use super::summary::Costs;
use super::trailer::{JOINED, Trailer};
use crate::parallel::SolveError;
use crate::text::{Diagnostic, Severity, WarningKind, Warnings};

/// The running totals of the chunks so far.
#[derive(Default)]
pub(super) struct Sequencer {
    lines: u64,
    scenarios: u64,
    has_answers: bool,
    unfinished: Option<Unfinished>,
    /// The text after the final 0, once that has been met.
    trailer: Option<Trailer>,
    step: Step,
    /// Counts the pending scenarios that the pool has.
    jobs: WaitGroup,
}

/// How the input ends, if it ends with this chunk.
pub(super) enum InputEnd {
    Complete,
    Refused(Diagnostic),
    Unreadable(io::Error),
}

/// The messages and figures that go with a chunk's answers.
#[derive(Default)]
pub(super) struct ChunkReport {
    pub faults: Vec<Diagnostic>,
    pub warnings: Warnings,
    pub end: Option<InputEnd>,

    pub checkpoint: Option<Checkpoint>,
    pub progress: u64,
    pub costs: Costs,
}

/// A chunk's results, with the numbers that they have in the whole input.
pub(super) struct NumberedChunk {
    /// A scenario joined from several chunks and not yet solved. It comes just before the outcomes.
    pub joined: Option<Unfinished>,
    pub first_number: u64,
    /// False is not final, since an earlier scenario may be pending.
    pub follows_an_answer: bool,
    pub scenarios: Box<dyn Scenarios>,
    pub outcomes: Vec<Outcome>,
    pub pending: Vec<Pending>,
    pub jobs: WaitGroup,
    pub report: ChunkReport,
}

impl Sequencer {
    pub fn after(lines: u64, scenarios: u64, jobs: WaitGroup) -> Self {
        Self { lines, scenarios, has_answers: scenarios > 0, jobs, ..Self::default() }
    }

    pub fn number(&mut self, context: &Context, mut chunk: SolvedChunk) -> NumberedChunk {
        let started = Instant::now();
        let mut report = ChunkReport { progress: chunk.progress, ..ChunkReport::default() };
        let mut joined = None;
        if self.trailer.is_some() {
            chunk.outcomes.clear();
            chunk.stop = Some(Stop::Terminator(chunk.as_trailer));
        } else {
            // An input that ends in an invalid scenario already has a message, and needs none about its 0.
            if chunk.outcomes.is_empty() && self.unfinished.as_ref().is_some_and(|it| it.is_invalid)
            {
                chunk.last_line = None;
            }
            joined =
                chunk.continuation.take().and_then(|part| self.join(context, part, &mut report));
            let is_sound = report.faults.is_empty() || context.settings.keep_going;
            let shifted = |it: Checkpoint| Checkpoint {
                lines: self.lines + it.lines,
                scenarios: self.scenarios,
                ..it
            };
            report.checkpoint = chunk.checkpoint.filter(|_| is_sound).map(shifted);
            self.step.follow(&chunk.items, &mut chunk.faults, |index| {
                chunk.outcomes[index] = Outcome::Failed(None);
            });
            if chunk.ends_with_blank {
                self.step = Step::AtBoundary;
            }
            chunk.faults.iter_mut().for_each(|fault| fault.shift(self.lines, self.scenarios));
            chunk
                .pending
                .iter_mut()
                .for_each(|pending| pending.place.shift(self.lines, self.scenarios));
            report.faults.append(&mut chunk.faults);
            report.warnings.append(self.shifted(std::mem::take(&mut chunk.warnings)));
            if let Some(mut unfinished) = chunk.unfinished.take() {
                unfinished.place.shift(self.lines, self.scenarios);
                self.unfinished = Some(unfinished);
            }
        }
        let (first_number, follows_an_answer) = (self.scenarios + 1, self.has_answers);
        self.scenarios += chunk.outcomes.len() as u64;
        self.has_answers |=
            chunk.outcomes.iter().any(|it| matches!(it, Outcome::Done(_) | Outcome::Skipped));
        let lines_before = self.lines;
        self.lines += chunk.lines + chunk.unread_lines;
        chunk.last_line.iter_mut().for_each(|line| line.shift(lines_before, 0));
        let reaches_shard_end = matches!(chunk.stop, Some(Stop::ShardEnd));
        if let Some(Stop::Terminator(text)) = chunk.stop {
            self.trailer.get_or_insert_default().extend(text, lines_before);
        }
        self.find_end(context, reaches_shard_end, chunk.end, chunk.last_line, &mut report);
        if let Some(InputEnd::Refused(fault)) = &mut report.end
            && fault.line == 0
        {
            fault.line = self.lines.max(1);
        }
        report.costs = Costs {
            bytes: chunk.bytes,
            states: chunk.states,
            cutting: chunk.cutting,
            sequencing: started.elapsed(),
            writing: Duration::ZERO,
        };
        let (scenarios, outcomes, pending, jobs) =
            (chunk.scenarios, chunk.outcomes, chunk.pending, self.jobs.clone());
        NumberedChunk {
            joined,
            first_number,
            follows_an_answer,
            scenarios,
            outcomes,
            pending,
            jobs,
            report,
        }
    }

    fn shifted(&self, mut warnings: Warnings) -> Warnings {
        warnings
            .shown
            .iter_mut()
            .for_each(|(_, warning)| warning.shift(self.lines, self.scenarios));
        warnings
    }

    /// Adds a continuation to the unfinished scenario, and returns that scenario once it is whole.
    fn join(
        &mut self,
        context: &Context,
        next: Continuation,
        report: &mut ChunkReport,
    ) -> Option<Unfinished> {
        let warnings = self.shifted(next.warnings);
        let unfinished = self.unfinished.as_mut()?;
        // Only a scenario's first fault is reported, as within one chunk.
        if !unfinished.is_invalid {
            if unfinished.is_selected {
                report.warnings = warnings;
            }
            match (next.part, &mut unfinished.scenario, &unfinished.time_left) {
                (Ok(part), Some(scenario), &Ok(time_left)) => {
                    let mut budget = context.budget(time_left);
                    let joined = scenario.join(part, &mut budget).and_then(|()| budget.check());
                    unfinished.time_left = joined.map(|()| budget.time_left());
                }
                // The scenario is skipped or has failed, so the part is not needed.
                (Ok(_), ..) => {}
                (Err(fault), ..) => {
                    (unfinished.scenario, unfinished.is_invalid) = (None, true);
                    if unfinished.is_selected || !context.settings.keep_going {
                        let mut fault = fault.in_scenario(1);
                        fault.shift(self.lines, self.scenarios);
                        report.faults.push(fault);
                    }
                }
            }
        }
        // A scenario that ran out of memory may be endless, so the run stops here.
        if unfinished.time_left == Err(SolveError::OutOfMemory) {
            report.end = Some(InputEnd::Refused(
                context.explain(&SolveError::OutOfMemory, unfinished.place.clone()),
            ));
            self.unfinished = None;
        }
        self.unfinished.take_if(|_| next.completes).inspect(|_| self.scenarios += 1)
    }

    /// Decides whether the input ends with this chunk, and warns about its final 0.
    fn find_end(
        &mut self,
        context: &Context,
        reaches_shard_end: bool,
        end: End,
        last_line: Option<Diagnostic>,
        report: &mut ChunkReport,
    ) {
        // Only the last shard speaks about the end of the file.
        let is_last_shard = context.settings.shard.end == u64::MAX;
        let mut warn = |mut place: Diagnostic, message: &str| {
            if is_last_shard {
                place.message = message.into();
                report.warnings.add(WarningKind::Terminator, || place);
            }
        };
        let mut is_over = reaches_shard_end || self.scenarios >= context.settings.last_wanted;
        if let Some(trailer) = &self.trailer {
            if let Some(mut place) = trailer.first_line.clone()
                && (trailer.is_decided(self.lines) || !matches!(end, End::Cut { .. }))
                && !context.is_draining.swap(true, Relaxed)
            {
                if trailer.has_scenario()
                    && is_last_shard
                    && !is_over
                    && !matches!(end, End::Failure(_))
                {
                    place.severity = Severity::Error;
                    place.message = JOINED.into();
                    report.end = Some(InputEnd::Refused(place));
                } else {
                    warn(place, "found text after the final 0; it is ignored");
                }
                // An archive is read to its checksum, because damage can turn any line into a 0.
                is_over |= !context.has_checksum;
            }
        } else if let Some(line) = last_line {
            warn(line, "the input ends without its final 0, so it may be cut off");
        }
        report.end = report.end.take().or(match end {
            _ if is_over => Some(InputEnd::Complete),
            End::Cut { .. } => None,
            End::Failure(error) => Some(InputEnd::Unreadable(error)),
            End::Overlong if self.trailer.is_none() => {
                let message = format!(
                    "found more than {} MiB of text without a new scenario or path",
                    MAX_SPAN >> 20
                );
                Some(InputEnd::Refused(Diagnostic::general(Severity::Error, message)))
            }
            End::Input | End::Overlong => Some(InputEnd::Complete),
        });
    }
}
