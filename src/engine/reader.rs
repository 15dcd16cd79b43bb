//! The first parallel stage: parses one chunk, and solves those of its scenarios that are sure to
//! be quick. The others are deferred, so that this stage never holds up the numbering of later
//! chunks.
//!
//! A chunk does not know where it lies, so its line and scenario numbers count from its own start.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::alignment::ItemRecord;
use super::cutter::{Chunk, End};
use super::settings::{Checkpoint, Context};
use super::slots::Slots;
use super::trailer::Trailer;
use crate::parallel::SolveError;
use crate::puzzle::{Cost, Item};
use crate::text::{Cursor, Diagnostic, Fault, Lines, ParseError, Severity, Warnings};

/// Where a scenario starts in its chunk.
#[derive(Clone, Copy)]
pub(super) struct Place {
    offset: usize,
    pub line: u64,
}

impl Place {
    /// The scenario's first line, for a message about it.
    pub fn first_line(self, text: &[u8], number: u64) -> Diagnostic {
        let line = Lines::line_at(text, self.offset, self.line);
        line.diagnostic(Severity::Error, 0, String::new()).in_scenario(number)
    }
}

/// A scenario that has a number.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    /// It has been solved, or else is deferred.
    InSlot { slot: usize, place: Place, is_deferred: bool },
    /// Its text is damaged, or a damage before it may have shifted its rows.
    Invalid,
    /// It is valid, but it belongs to an earlier shard.
    Skipped,
}

/// A scenario that the next chunk continues.
pub(super) struct Unfinished {
    /// Absent if it is invalid or skipped.
    pub scenario: Option<Box<dyn Slots>>,
    pub is_invalid: bool,
    pub is_selected: bool,
    pub first_line: Diagnostic,
    /// What joining its parts has left of the time limit, or why joining failed.
    pub time_left: Result<Option<Duration>, SolveError>,
}

/// The part of a chunk that belongs to a scenario begun earlier.
pub(super) struct Continuation {
    pub part: Result<Box<dyn Slots>, Fault>,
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

/// What a chunk's text holds.
#[derive(Default)]
pub(super) struct Contents {
    pub continuation: Option<Continuation>,
    pub entries: Vec<Entry>,
    /// Kept only for formats in which a lost row can shift the later scenarios.
    pub items: Vec<ItemRecord>,
    pub ends_with_blank: bool,
    pub unfinished: Option<Unfinished>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Warnings,
    pub stop: Option<Stop>,
    /// The first lines, seen as text after a final 0. They are used only if an earlier chunk had
    /// that 0.
    pub as_trailer: Trailer,
    /// The last line of the input's last chunk, unless that line is part of a fault.
    pub last_line: Option<Diagnostic>,
    /// Where the first scenario that starts in the chunk does so. Only its bytes count from the
    /// input's start.
    pub checkpoint: Option<Checkpoint>,
    pub lines: u64,
    pub states: u64,
}

pub(super) struct ParsedChunk {
    pub chunk: Chunk,
    pub slots: Box<dyn Slots>,
    pub contents: Contents,
}

struct Reader<'a> {
    context: &'a Context,
    text: &'a [u8],
    /// Where the chunk starts in the input's text.
    offset: u64,
    cursor: Cursor<'a>,
    slots: Box<dyn Slots>,
    contents: Contents,
    /// The last line of the item before the current one.
    end_of_last_item: u64,
    /// Whether the last item is damaged.
    ends_in_fault: bool,
    /// Whether the run ends with the last item, so that no later one matters.
    has_ended_run: bool,
}

pub(super) fn read_chunk(context: &Context, chunk: Chunk) -> ParsedChunk {
    let is_wanted = !context.cancelled.load(Relaxed) && !context.is_draining.load(Relaxed);
    let text = if is_wanted { &chunk.text[..] } else { &[] };
    let mut cursor = Cursor::new(text);
    cursor.strict = context.settings.strict;
    cursor.has_fast_paths = context.settings.has_fast_paths;
    cursor.ends_inside = matches!(chunk.end, End::Cut { inside: true });
    let mut reader = Reader {
        context,
        text,
        offset: chunk.offset,
        contents: Contents {
            as_trailer: Trailer::at(&cursor, context.is_scenario_line),
            ..Contents::default()
        },
        cursor,
        slots: Arc::clone(&context.task).new_slots(),
        end_of_last_item: 0,
        ends_in_fault: false,
        has_ended_run: false,
    };
    if chunk.starts_inside && !text.is_empty() {
        reader.read_continuation();
    }
    while !reader.has_ended_run
        && reader.contents.stop.is_none()
        && reader.cursor.skip_blank_lines(context.allows_blank_lines)
    {
        reader.read_item();
    }
    let (slots, contents) = reader.finish(matches!(chunk.end, End::Input));
    ParsedChunk { chunk, slots, contents }
}

impl Reader<'_> {
    /// Whether the item just read ran into a cut inside it.
    fn is_cut_short(&self) -> bool {
        self.cursor.ends_inside && self.cursor.rest().is_empty()
    }

    fn read_continuation(&mut self) {
        let mut part = Arc::clone(&self.context.task).new_slots();
        let part = part.read_continuation(&mut self.cursor).map(|()| part);
        self.ends_in_fault = part.is_err();
        self.has_ended_run = part.is_err() && !self.context.settings.keep_going;
        let warnings = std::mem::take(&mut self.cursor.warnings);
        self.contents.continuation =
            Some(Continuation { part, warnings, completes: !self.is_cut_short() });
    }

    #[inline]
    fn read_item(&mut self) {
        let settings = &self.context.settings;
        let bytes_before = self.offset + self.cursor.offset() as u64;
        if bytes_before >= settings.shard.end {
            self.contents.stop = Some(Stop::ShardEnd);
            return;
        }
        let lines_before = self.cursor.lines_passed();
        self.contents.checkpoint.get_or_insert(Checkpoint {
            bytes: bytes_before,
            lines: lines_before,
            scenarios: 0,
        });
        let is_selected = bytes_before >= settings.shard.start;
        self.cursor.muted = !is_selected;
        let place = Place { offset: self.cursor.offset(), line: lines_before + 1 };

        let mut has_number = true;
        let mut entry = match self.slots.read(&mut self.cursor) {
            Item::Scenario(slot) if is_selected => Entry::InSlot { slot, place, is_deferred: true },
            Item::Scenario(_) => Entry::Skipped,
            Item::Error(error) => {
                has_number = matches!(error, ParseError::Damaged(_));
                if is_selected || !settings.keep_going {
                    self.contents.faults.push(error.into_fault().in_scenario(self.cursor.scenario));
                }
                self.has_ended_run = !settings.keep_going;
                Entry::Invalid
            }
            Item::Comment => return,
            Item::Terminator => {
                self.cursor.skip_blank_lines(false);
                let trailer = Trailer::at(&self.cursor, self.context.is_scenario_line);
                self.contents.stop = Some(Stop::Terminator(trailer));
                return;
            }
        };
        self.ends_in_fault = matches!(entry, Entry::Invalid);
        if self.context.can_lose_rows {
            self.contents.items.push(ItemRecord {
                line: place.line,
                follows_blank: lines_before > self.end_of_last_item,
                entry: has_number.then_some(self.contents.entries.len()),
                is_invalid: self.ends_in_fault,
                is_selected,
            });
            self.end_of_last_item = self.cursor.lines_passed();
        }
        if self.is_cut_short() {
            self.leave_unfinished(entry, place, is_selected);
        } else if has_number {
            if let Entry::InSlot { slot, is_deferred, .. } = &mut entry {
                *is_deferred = !self.solve_if_quick(*slot);
            }
            self.cursor.scenario += 1;
            self.contents.entries.push(entry);
        }
    }

    fn leave_unfinished(&mut self, entry: Entry, place: Place, is_selected: bool) {
        self.contents.unfinished = Some(Unfinished {
            scenario: matches!(entry, Entry::InSlot { .. }).then(|| self.slots.split_off_last()),
            is_invalid: self.ends_in_fault,
            is_selected,
            first_line: place.first_line(self.text, self.cursor.scenario),
            time_left: Ok(self.context.settings.time_limit),
        });
        self.cursor.muted = true;
    }

    /// Solves a scenario while it is still in the cache, unless it or the chunk may take long.
    /// Returns whether it did.
    #[inline]
    fn solve_if_quick(&mut self, slot: usize) -> bool {
        let context = self.context;
        if self.contents.states >= context.cost.states_before_sharing()
            || context.cost == Cost::Uneven && self.slots.is_unbounded(slot)
        {
            return false;
        }
        let mut budget = context.budget(context.settings.time_limit);
        let is_answered = self.slots.solve_unshared(slot, &mut budget);
        self.has_ended_run = !is_answered && !context.settings.passes_failed_solves();
        self.contents.states += budget.states;
        true
    }

    fn finish(mut self, ends_input: bool) -> (Box<dyn Slots>, Contents) {
        let contents = &mut self.contents;
        let lines_read = self.cursor.lines_passed();
        contents.ends_with_blank = lines_read > self.end_of_last_item;
        // The lines of a trailer are counted too, since only its first few are looked at.
        contents.lines = lines_read + Lines::new(self.cursor.rest()).count() as u64;
        if ends_input
            && contents.stop.is_none()
            && !self.ends_in_fault
            && self.context.is_terminated
        {
            let last = Lines::new(self.text).non_blank().last();
            contents.last_line =
                last.map(|line| line.diagnostic(Severity::Warning, line.text.len(), String::new()));
        }
        contents.warnings = self.cursor.warnings;
        (self.slots, self.contents)
    }
}
