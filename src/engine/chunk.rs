//! The parallel stage: parses one chunk and runs the task on its scenarios.
//!
//! A chunk does not know where it lies, so its line and scenario numbers count from its own start.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::batch::Scenarios;
use super::cutter::{Chunk, End};
use super::pending::Pending;
use super::settings::{Checkpoint, Context};
use super::step::ItemRecord;
use super::trailer::Trailer;
use crate::parallel::SolveError;
use crate::puzzle::{Cost, Item};
use crate::text::{Cursor, Diagnostic, Fault, Lines, ParseError, Severity, Warnings};

/// How long a chunk works on scenarios that may take any time. Those left over hold up no answer before them.
const SLICE: Duration = Duration::from_millis(200);

/// What became of a scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Its output is in this slot.
    Done(usize),
    /// The task gave an error. This slot may hold a partial output.
    Failed(Option<usize>),
    /// It has yet to be solved, and is at this index of the pending scenarios.
    Pending(usize),
    /// Its text is not a scenario.
    Invalid,
    /// It is valid, but it belongs to an earlier shard.
    Skipped,
}

/// A scenario that the next chunk continues.
pub(super) struct Unfinished {
    /// Absent if it is invalid or skipped.
    pub scenario: Option<Box<dyn Scenarios>>,
    pub is_invalid: bool,
    pub is_selected: bool,
    /// Its first line, for a later message about it.
    pub place: Diagnostic,
    /// What joining its parts has left of the time limit, or why joining failed.
    pub time_left: Result<Option<Duration>, SolveError>,
}

/// The part of a chunk that belongs to a scenario begun earlier.
pub(super) struct Continuation {
    pub part: Result<Box<dyn Scenarios>, Fault>,
    pub warnings: Warnings,
    pub completes: bool,
}

/// Why parsing stopped before the end of a chunk.
pub(super) enum Stop {
    /// The final 0, and the text after it.
    Terminator(Trailer),
    /// The rest belongs to a later shard.
    ShardEnd,
}

pub(super) struct SolvedChunk {
    pub continuation: Option<Continuation>,
    pub scenarios: Box<dyn Scenarios>,
    pub outcomes: Vec<Outcome>,
    pub pending: Vec<Pending>,
    /// Kept only for formats that can lose step.
    pub items: Vec<ItemRecord>,
    pub ends_with_blank: bool,
    pub unfinished: Option<Unfinished>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Warnings,
    pub stop: Option<Stop>,
    /// The chunk's first lines, seen as text after a final 0. They are used only if an earlier chunk had that 0.
    pub as_trailer: Trailer,
    /// The last line of the input's last chunk, unless that line is part of a fault.
    pub last_line: Option<Diagnostic>,
    /// Where the first scenario that starts in the chunk does so. Only its bytes count from the input's start.
    pub checkpoint: Option<Checkpoint>,
    pub lines: u64,
    /// The lines below the place where parsing stopped.
    pub unread_lines: u64,
    pub bytes: u64,
    pub states: u64,
    pub end: End,
    pub progress: u64,
    pub cutting: Duration,
}

/// Where a scenario stands in its chunk.
#[derive(Clone, Copy)]
struct Place {
    number: u64,
    offset: usize,
    line: u64,
}

impl Place {
    fn place(self, text: &[u8]) -> Diagnostic {
        let line = Lines::line_at(text, self.offset, self.line);
        line.diagnostic(Severity::Error, 0, String::new()).in_scenario(self.number)
    }
}

impl Context {
    pub(super) fn solve_chunk(&self, chunk: Chunk) -> SolvedChunk {
        let is_wanted = !self.cancelled.load(Relaxed) && !self.is_draining.load(Relaxed);
        let text = if is_wanted { &chunk.text[..] } else { &[] };
        let mut cursor = Cursor::new(text);
        cursor.strict = self.settings.strict;
        cursor.ends_inside = matches!(chunk.end, End::Cut { inside: true });
        let as_trailer = Trailer::at(&cursor, self.is_scenario_line);
        let mut solved = SolvedChunk {
            continuation: (chunk.starts_inside && !text.is_empty())
                .then(|| self.read_continuation(&mut cursor)),
            scenarios: Arc::clone(&self.runner).new_scenarios(),
            outcomes: Vec::new(),
            pending: Vec::new(),
            items: Vec::new(),
            ends_with_blank: false,
            unfinished: None,
            faults: Vec::new(),
            warnings: Warnings::default(),
            stop: None,
            as_trailer,
            last_line: None,
            checkpoint: None,
            lines: 0,
            unread_lines: 0,
            bytes: chunk.text.len() as u64,
            states: 0,
            end: chunk.end,
            progress: chunk.progress,
            cutting: chunk.cutting,
        };

        let (mut deferred, mut lines_read) = (Vec::new(), 0);
        let mut ends_in_fault =
            matches!(solved.continuation, Some(Continuation { part: Err(_), .. }));
        while (self.settings.keep_going
            || !ends_in_fault && !solved.faults.last().is_some_and(|it| self.settings.ends_run(it)))
            && cursor.skip_blank_lines(self.allows_blank_lines)
        {
            let offset = chunk.offset + cursor.offset() as u64;
            if offset >= self.settings.shard.end {
                solved.stop = Some(Stop::ShardEnd);
                break;
            }
            solved.checkpoint.get_or_insert(Checkpoint {
                bytes: offset,
                lines: cursor.lines_passed(),
                scenarios: 0,
            });
            let is_selected = offset >= self.settings.shard.start;
            cursor.muted = !is_selected;
            let position = Place {
                number: cursor.scenario,
                offset: cursor.offset(),
                line: cursor.lines_passed() + 1,
            };
            let (outcome, is_numbered) = match solved.scenarios.read(&mut cursor) {
                Item::Scenario(slot) if is_selected => (Outcome::Done(slot), true),
                Item::Scenario(_) => {
                    solved.scenarios.drop_last();
                    (Outcome::Skipped, true)
                }
                Item::Error(error) => {
                    let is_numbered = matches!(error, ParseError::Damaged(_));
                    if is_selected || !self.settings.keep_going {
                        solved.faults.push(error.into_fault().in_scenario(position.number));
                    }
                    (Outcome::Invalid, is_numbered)
                }
                Item::Comment => continue,
                Item::Terminator => {
                    cursor.skip_blank_lines(false);
                    solved.stop =
                        Some(Stop::Terminator(Trailer::at(&cursor, self.is_scenario_line)));
                    break;
                }
            };
            ends_in_fault = outcome == Outcome::Invalid;
            if self.can_lose_step {
                let follows_blank =
                    position.line > std::mem::replace(&mut lines_read, cursor.lines_passed()) + 1;
                let (line, outcome) = (position.line, is_numbered.then_some(solved.outcomes.len()));
                solved.items.push(ItemRecord {
                    line,
                    follows_blank,
                    outcome,
                    is_invalid: ends_in_fault,
                    is_selected,
                });
            }
            if is_cut_short(&cursor) {
                solved.unfinished = Some(Unfinished {
                    scenario: if let Outcome::Done(slot) = outcome {
                        Some(solved.scenarios.split(slot))
                    } else {
                        None
                    },
                    is_invalid: ends_in_fault,
                    is_selected,
                    place: position.place(text),
                    time_left: Ok(self.settings.time_limit),
                });
                cursor.muted = true;
            } else if is_numbered {
                cursor.scenario += 1;
                solved.outcomes.push(outcome);
                let Outcome::Done(slot) = outcome else { continue };
                let is_unbounded =
                    self.cost == Cost::Unbounded || solved.scenarios.is_unbounded(slot);
                if is_unbounded || solved.states >= self.cost.states_before_sharing() {
                    deferred.push((position, slot, is_unbounded));
                    continue;
                }
                // It is solved at once, while it is still in the cache.
                let mut budget = self.budget(self.settings.time_limit);
                if let Err(error) = solved.scenarios.run(slot, &mut budget) {
                    solved.faults.push(self.explain(&error, position.place(text)));
                    solved.outcomes[position.number as usize - 1] = Outcome::Failed(Some(slot));
                }
                solved.states += budget.states;
            }
        }

        self.solve_deferred(&mut solved, text, &deferred);
        solved.faults.sort_by_key(|fault| fault.line);
        // The lines of a trailer are counted too, since only its first few are looked at.
        solved.unread_lines = Lines::new(cursor.rest()).count() as u64;
        solved.lines = cursor.lines_passed();
        solved.ends_with_blank = solved.lines > lines_read;
        if matches!(solved.end, End::Input)
            && solved.stop.is_none()
            && !ends_in_fault
            && self.is_terminated
        {
            let last = Lines::new(text).non_blank().last();
            solved.last_line =
                last.map(|line| line.diagnostic(Severity::Warning, line.text.len(), String::new()));
        }
        solved.warnings = cursor.warnings;
        solved
    }

    fn read_continuation(&self, cursor: &mut Cursor) -> Continuation {
        let mut part = Arc::clone(&self.runner).new_scenarios();
        let part = part.read_continuation(cursor).map(|()| part);
        Continuation {
            part,
            warnings: std::mem::take(&mut cursor.warnings),
            completes: !is_cut_short(cursor),
        }
    }

    /// Solves the scenarios that idle threads may take a share of. Those that fail or outlast the slice are left pending.
    fn solve_deferred(
        &self,
        solved: &mut SolvedChunk,
        text: &[u8],
        deferred: &[(Place, usize, bool)],
    ) {
        if let [(_, _, true), _, _, ..] = deferred {
            self.pool.start();
        }
        let (end, is_over) = (Instant::now() + SLICE, AtomicBool::new(false));
        let (states, left) = (AtomicU64::new(0), Mutex::new(Vec::new()));
        self.pool.for_each(deferred.len(), &|index| {
            let (position, slot, is_unbounded) = deferred[index];
            let mut budget =
                self.budget(self.settings.time_limit).until(is_unbounded.then_some(&end));
            if is_unbounded && is_over.load(Relaxed)
                || !solved.scenarios.try_shared(slot, &mut budget)
            {
                is_over.store(Instant::now() >= end, Relaxed);
                left.lock().unwrap_or_else(PoisonError::into_inner).push((position, slot));
            } else if budget.states > 0 {
                states.fetch_add(budget.states, Relaxed);
            }
        });
        solved.states += states.into_inner();
        for (position, slot) in left.into_inner().unwrap_or_else(PoisonError::into_inner) {
            solved.outcomes[position.number as usize - 1] = Outcome::Pending(solved.pending.len());
            solved.pending.push(Pending::new(solved.scenarios.split(slot), position.place(text)));
        }
    }
}

/// Whether the item just read ran into a cut inside it.
#[inline]
fn is_cut_short(cursor: &Cursor) -> bool {
    cursor.ends_inside && cursor.rest().is_empty()
}
