//! The parallel stage: reads one chunk and runs the task on its scenarios.
//!
//! A chunk does not know where it lies, so its line and scenario numbers count from its own start.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::cutter::{Chunk, End};
use super::{Effort, Halt, Run, Task};
use crate::diagnostic::{Diagnostic, Fault, Severity};
use crate::puzzle::{Cost, Item, Puzzle};
use crate::text::{Cursor, Lines, Misfit, Notes};

/// What became of a scenario.
pub(super) enum Outcome<O> {
    Done(O),
    Failed,
    /// It is sound, but it belongs to an earlier shard.
    Skipped,
}

/// A scenario that the next chunk continues.
pub(super) struct Unfinished<P: Puzzle> {
    /// Absent if it is damaged or skipped.
    pub scenario: Option<P::Scenario>,
    pub is_damaged: bool,
    pub is_selected: bool,
    /// Its first line, in case there is something to say about it later.
    pub place: Diagnostic,
}

/// The part of a chunk that belongs to a scenario begun earlier.
pub(super) struct Continuation<P: Puzzle> {
    pub part: Result<P::Scenario, Fault>,
    pub notes: Notes,
    pub completes: bool,
}

/// Why reading stopped before the end of a chunk.
pub(super) enum Stop {
    /// The final 0, and the first line of any text after it.
    Terminator(Option<Diagnostic>),
    /// The rest belongs to a later shard.
    ShardEnd,
}

pub(super) struct Worked<P: Puzzle, O> {
    pub continuation: Option<Continuation<P>>,
    pub outcomes: Vec<Outcome<O>>,
    pub unfinished: Option<Unfinished<P>>,
    pub faults: Vec<Diagnostic>,
    pub notes: Notes,
    pub stop: Option<Stop>,
    /// The first line, in case an earlier chunk ended with the final 0.
    pub first_line: Option<Diagnostic>,
    /// The last line of the input's last chunk, unless that line is part of a fault.
    pub last_line: Option<Diagnostic>,
    pub lines: u64,
    pub bytes: u64,
    pub states: u64,
    pub end: End,
    pub progress: u64,
    pub cutting: Duration,
}

/// Where a scenario stands in its chunk.
#[derive(Clone, Copy)]
struct Position {
    number: u64,
    offset: usize,
    line: u64,
}

impl Position {
    fn place(self, text: &[u8]) -> Diagnostic {
        let line = Lines::line_at(text, self.offset, self.line);
        line.diagnostic(Severity::Error, 0, String::new()).in_scenario(self.number)
    }
}

impl<P: Puzzle, T: Task<P>> Run<P, T> {
    /// Runs the task on one scenario. Returns the states expanded too.
    #[inline]
    pub(super) fn attempt(
        &self,
        scenario: &mut P::Scenario,
        limit: Option<Duration>,
    ) -> (Result<T::Output, Halt>, u64) {
        let mut effort = Effort::new(&self.workers, &self.cancelled, limit);
        let result = self.task.run(scenario, &mut effort).and_then(|output| effort.check().map(|()| output));
        (result, effort.states)
    }

    #[cold]
    pub(super) fn explain(&self, halt: Halt, mut place: Diagnostic) -> Diagnostic {
        place.message = match halt {
            Halt::OutOfTime => {
                let limit = humantime::format_duration(self.settings.time_limit.unwrap_or_default());
                format!("no answer within the time limit of {limit}")
            }
            Halt::Cancelled => "the run was cancelled".into(),
            Halt::Refused(reason) => reason.into(),
        };
        place
    }

    pub(super) fn read_and_solve(&self, chunk: Chunk) -> Worked<P, T::Output> {
        #[cfg(debug_assertions)]
        assert!(std::env::var_os("THROUGHWAY_TEST_PANIC").is_none(), "the panic that a test asked for");

        let is_wanted = !self.cancelled.load(Ordering::Relaxed) && !self.is_draining.load(Ordering::Relaxed);
        let text = if is_wanted { &chunk.text[..] } else { &[] };
        let mut cursor = Cursor::new(text);
        cursor.strict = self.settings.strict;
        cursor.ends_inside = matches!(chunk.end, End::Cut { inside: true });
        let mut worked = Worked {
            continuation: None,
            outcomes: Vec::new(),
            unfinished: None,
            faults: Vec::new(),
            notes: Notes::default(),
            stop: None,
            first_line: next_line(&cursor),
            last_line: None,
            lines: 0,
            bytes: chunk.text.len() as u64,
            states: 0,
            end: chunk.end,
            progress: chunk.progress,
            cutting: chunk.cutting,
        };
        if chunk.starts_inside && !text.is_empty() {
            let part = P::read_continuation(&mut cursor);
            let completes = !is_cut_short(&cursor);
            worked.continuation =
                Some(Continuation { part, notes: std::mem::take(&mut cursor.notes), completes });
        }

        let mut waiting = Vec::new();
        let mut ends_in_fault = matches!(worked.continuation, Some(Continuation { part: Err(_), .. }));
        while (!ends_in_fault && worked.faults.is_empty() || self.settings.keep_going)
            && cursor.skip_blank_lines(P::PARAGRAPHS)
        {
            let offset = chunk.offset + cursor.offset() as u64;
            if offset >= self.settings.shard.end {
                worked.stop = Some(Stop::ShardEnd);
                break;
            }
            let is_selected = offset >= self.settings.shard.start;
            cursor.muted = !is_selected;
            let position = Position {
                number: cursor.scenario,
                offset: cursor.offset(),
                line: cursor.lines_passed() + 1,
            };
            let (scenario, is_numbered) = match P::read(self.layout, &mut cursor) {
                Item::Scenario(scenario) => (Some(scenario), true),
                Item::Misfit(misfit) => {
                    let is_numbered = matches!(misfit, Misfit::Damaged(_));
                    let (Misfit::Damaged(fault) | Misfit::Stray(fault)) = misfit;
                    if is_selected || !self.settings.keep_going {
                        worked.faults.push(fault.in_scenario(position.number));
                    }
                    (None, is_numbered)
                }
                Item::Terminator => {
                    cursor.skip_blank_lines(false);
                    worked.stop = Some(Stop::Terminator(next_line(&cursor)));
                    break;
                }
            };
            ends_in_fault = scenario.is_none();
            if is_cut_short(&cursor) {
                let scenario = scenario.filter(|_| is_selected);
                let place = position.place(text);
                worked.unfinished =
                    Some(Unfinished { scenario, is_damaged: ends_in_fault, is_selected, place });
                cursor.muted = true;
            } else if is_numbered {
                cursor.scenario += 1;
                worked.outcomes.push(if ends_in_fault { Outcome::Failed } else { Outcome::Skipped });
                match scenario.filter(|_| is_selected) {
                    Some(scenario) if worked.states >= P::COST.states_before_sharing() => {
                        waiting.push((position, scenario));
                    }
                    // Solved at once, while it is still in the cache.
                    Some(mut scenario) => {
                        let attempt = self.attempt(&mut scenario, self.settings.time_limit);
                        self.record(&mut worked, text, position, attempt);
                    }
                    None => {}
                }
            }
        }

        if P::COST == Cost::Unbounded && waiting.len() > 2 {
            self.workers.pool();
        }
        let attempts =
            self.workers.map(&mut waiting, |(_, scenario)| self.attempt(scenario, self.settings.time_limit));
        for (&(position, _), attempt) in waiting.iter().zip(attempts) {
            self.record(&mut worked, text, position, attempt);
        }
        worked.faults.sort_by_key(|fault| fault.line);
        worked.lines = cursor.lines_passed();
        if matches!(worked.end, End::Input)
            && worked.stop.is_none()
            && !ends_in_fault
            && P::is_terminated(self.layout)
        {
            let last = Lines::new(text).filled().last();
            worked.last_line =
                last.map(|line| line.diagnostic(Severity::Warning, line.text.len(), String::new()));
        }
        worked.notes = cursor.notes;
        worked
    }

    #[inline]
    fn record(
        &self,
        worked: &mut Worked<P, T::Output>,
        text: &[u8],
        position: Position,
        (result, states): (Result<T::Output, Halt>, u64),
    ) {
        worked.states += states;
        worked.outcomes[position.number as usize - 1] = match result {
            Ok(output) => Outcome::Done(output),
            Err(halt) => {
                worked.faults.push(self.explain(halt, position.place(text)));
                Outcome::Failed
            }
        };
    }
}

/// Whether the item just read ran into a cut inside it.
#[inline]
fn is_cut_short(cursor: &Cursor) -> bool {
    cursor.ends_inside && cursor.rest().is_empty()
}

fn next_line(cursor: &Cursor) -> Option<Diagnostic> {
    cursor.ahead().next().map(|line| line.diagnostic(Severity::Warning, 0, String::new()))
}
