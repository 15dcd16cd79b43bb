//! The serial stage: numbers each chunk's lines and scenarios, and joins scenarios that span
//! chunks.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::alignment::Alignment;
use super::cutter::{End, MAX_SPAN};
use super::reader::{Contents, Continuation, Entry, ParsedChunk, Stop, Unfinished};
use super::settings::{Checkpoint, Context};
use super::slots::Slots;
use super::summary::Costs;
use super::trailer::{JOINED, Trailer};
use crate::input::Text;
use crate::parallel::SolveError;
use crate::text::{Diagnostic, Severity, WarningKind, Warnings};

/// The running totals of the chunks so far.
#[derive(Default)]
pub(super) struct Sequencer {
    lines: u64,
    scenarios: u64,
    unfinished: Option<Unfinished>,
    /// The text after the final 0, once that has been met.
    trailer: Option<Trailer>,
    alignment: Alignment,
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

/// A scenario that began in an earlier chunk and ends in this one.
pub(super) struct Joined {
    pub slot: usize,
    pub first_line: Diagnostic,
    /// What joining its parts has left of the time limit.
    pub time_left: Option<Duration>,
}

/// A chunk's scenarios, with the numbers that they have in the whole input.
pub(super) struct NumberedChunk {
    /// It comes just before the entries.
    pub joined: Option<Joined>,
    pub entries: Vec<Entry>,
    /// The scenarios and the lines before the entries.
    pub scenarios_before: u64,
    pub lines_before: u64,
    pub slots: Box<dyn Slots>,
    pub text: Text,
    pub report: ChunkReport,
}

impl Sequencer {
    pub fn after(lines: u64, scenarios: u64) -> Self {
        Self { lines, scenarios, ..Self::default() }
    }

    pub fn number(&mut self, context: &Context, parsed: ParsedChunk) -> NumberedChunk {
        let started = Instant::now();
        let ParsedChunk { chunk, mut slots, mut contents } = parsed;
        let mut report = ChunkReport { progress: chunk.progress, ..ChunkReport::default() };
        let mut joined = None;
        if self.trailer.is_some() {
            contents.entries.clear();
            contents.stop = Some(Stop::Terminator(std::mem::take(&mut contents.as_trailer)));
        } else {
            // An input that ends in an invalid scenario already has a message, and needs none about
            // its 0.
            if contents.entries.is_empty()
                && self.unfinished.as_ref().is_some_and(|scenario| scenario.is_invalid)
            {
                contents.last_line = None;
            }
            if let Some(continuation) = contents.continuation.take()
                && let Some(whole) = self.join(context, continuation, &mut report)
            {
                self.scenarios += 1;
                joined = add_joined(whole, &mut *slots);
            }
            self.take_messages(context, &mut contents, &mut report);
        }
        let scenarios_before = self.scenarios;
        let lines_before = self.lines;
        self.scenarios += contents.entries.len() as u64;
        self.lines += contents.lines;

        let mut is_over = self.scenarios >= context.settings.last_wanted;
        match contents.stop {
            Some(Stop::Terminator(text)) => {
                self.trailer.get_or_insert_default().extend(text, lines_before);
            }
            Some(Stop::ShardEnd) => is_over = true,
            None => {}
        }
        if self.trailer.is_some() {
            is_over |= self.judge_trailer(context, &chunk.end, is_over, &mut report);
        } else if let Some(mut line) = contents.last_line {
            line.shift(lines_before, 0);
            warn_about_end(
                context,
                line,
                "the input ends without its final 0, so it may be cut off",
                &mut report,
            );
        }
        if report.end.is_none() {
            report.end = if is_over { Some(InputEnd::Complete) } else { self.input_end(chunk.end) };
        }
        report.costs = Costs {
            bytes: chunk.text.len() as u64,
            states: contents.states,
            cutting: chunk.cutting,
            sequencing: started.elapsed(),
            writing: Duration::ZERO,
        };
        NumberedChunk {
            joined,
            entries: contents.entries,
            scenarios_before,
            lines_before,
            slots,
            text: chunk.text,
            report,
        }
    }

    /// Moves a chunk's messages to its report, with their places in the whole input.
    fn take_messages(
        &mut self,
        context: &Context,
        contents: &mut Contents,
        report: &mut ChunkReport,
    ) {
        // A later run must not start behind a fault that would have ended it.
        if report.faults.is_empty() || context.settings.keep_going {
            report.checkpoint = contents.checkpoint.map(|checkpoint| Checkpoint {
                lines: self.lines + checkpoint.lines,
                scenarios: self.scenarios,
                ..checkpoint
            });
        }
        self.alignment.follow(&contents.items, &mut contents.faults, |index| {
            contents.entries[index] = Entry::Invalid;
        });
        if contents.ends_with_blank {
            self.alignment = Alignment::AfterBlank;
        }
        for mut fault in contents.faults.drain(..) {
            fault.shift(self.lines, self.scenarios);
            report.faults.push(fault);
        }
        report.warnings.append(self.shifted(std::mem::take(&mut contents.warnings)));
        if let Some(mut unfinished) = contents.unfinished.take() {
            unfinished.first_line.shift(self.lines, self.scenarios);
            self.unfinished = Some(unfinished);
        }
    }

    fn shifted(&self, mut warnings: Warnings) -> Warnings {
        for (_, warning) in &mut warnings.shown {
            warning.shift(self.lines, self.scenarios);
        }
        warnings
    }

    /// Adds a continuation to the unfinished scenario, and returns that scenario once it is whole.
    fn join(
        &mut self,
        context: &Context,
        next: Continuation,
        report: &mut ChunkReport,
    ) -> Option<Unfinished> {
        let mut unfinished = self.unfinished.take()?;
        // Only a scenario's first fault is reported, as within one chunk.
        if !unfinished.is_invalid {
            if unfinished.is_selected {
                report.warnings = self.shifted(next.warnings);
            }
            match next.part {
                Ok(part) => add_part(context, &mut unfinished, part),
                Err(fault) => {
                    unfinished.scenario = None;
                    unfinished.is_invalid = true;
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
                context.explain(&SolveError::OutOfMemory, unfinished.first_line),
            ));
            return None;
        }
        if next.completes {
            return Some(unfinished);
        }
        self.unfinished = Some(unfinished);
        None
    }

    /// Warns about the text after the final 0, or refuses it, once enough of it has been seen.
    /// Returns whether the rest of the input need not be read.
    fn judge_trailer(
        &self,
        context: &Context,
        end: &End,
        is_over: bool,
        report: &mut ChunkReport,
    ) -> bool {
        let Some(trailer) = &self.trailer else { return false };
        let Some(mut first_line) = trailer.first_line.clone() else { return false };
        let may_change = matches!(end, End::Cut { .. }) && !trailer.is_decided(self.lines);
        if may_change || context.is_draining.swap(true, Relaxed) {
            return false;
        }
        if trailer.has_scenario()
            && is_last_shard(context)
            && !is_over
            && !matches!(end, End::Failure(_))
        {
            first_line.severity = Severity::Error;
            first_line.message = JOINED.into();
            report.end = Some(InputEnd::Refused(first_line));
        } else {
            warn_about_end(
                context,
                first_line,
                "found text after the final 0; it is ignored",
                report,
            );
        }
        // An archive is read to its checksum, because damage can turn any line into a 0.
        !context.has_checksum
    }

    fn input_end(&self, end: End) -> Option<InputEnd> {
        match end {
            End::Cut { .. } => None,
            End::Failure(error) => Some(InputEnd::Unreadable(error)),
            End::Overlong if self.trailer.is_none() => {
                let message = format!(
                    "found more than {} MiB of text without a new scenario or path",
                    MAX_SPAN >> 20
                );
                let mut refusal = Diagnostic::general(Severity::Error, message);
                refusal.line = self.lines.max(1);
                Some(InputEnd::Refused(refusal))
            }
            End::Input | End::Overlong => Some(InputEnd::Complete),
        }
    }
}

/// A scenario that is skipped or has failed needs no more parts.
fn add_part(context: &Context, unfinished: &mut Unfinished, part: Box<dyn Slots>) {
    if let (Some(scenario), Ok(time_left)) = (&mut unfinished.scenario, &unfinished.time_left) {
        let mut budget = context.budget(*time_left);
        let joined = scenario.join(part, &mut budget).and_then(|()| budget.check());
        unfinished.time_left = joined.map(|()| budget.time_left());
    }
}

/// Gives a whole scenario a slot among those of its last chunk, unless it is invalid or skipped.
fn add_joined(whole: Unfinished, slots: &mut dyn Slots) -> Option<Joined> {
    let slot = slots.append(whole.scenario?);
    let time_left = whole.time_left.unwrap_or_else(|error| {
        slots.fail(slot, error);
        None
    });
    Some(Joined { slot, first_line: whole.first_line, time_left })
}

/// Only the last shard speaks about the end of the file.
fn is_last_shard(context: &Context) -> bool {
    context.settings.shard.end == u64::MAX
}

fn warn_about_end(
    context: &Context,
    mut line: Diagnostic,
    message: &str,
    report: &mut ChunkReport,
) {
    if is_last_shard(context) {
        line.message = message.into();
        report.warnings.add(WarningKind::Terminator, || line);
    }
}
