//! Cuts a text into one list of moves for each board, and holds only a few lists at a time.
//!
//! The text has a table for each board, or a line for each. The moves for a lone board may take
//! many lines. How it is cut depends on its number of lines, so it is read twice.

use std::io::{self, Read};

use super::move_list::{MAX_LIST_BYTES, is_content, is_header, read_list};
use crate::input::unpadded;
use crate::puzzle::Transcript;
use crate::text::Line;

/// The most text that the lists for this many boards may take together.
pub(crate) fn max_text_bytes(boards: u64) -> u64 {
    MAX_LIST_BYTES as u64 + 1024 * boards
}

/// The moves for one board, as text.
#[derive(Clone, Copy)]
pub(crate) struct ListText<'a> {
    pub text: &'a [u8],
    /// The lines above it.
    pub lines_before: u64,
}

/// The lists for some boards in a row.
#[derive(Default)]
pub(crate) struct ListTexts {
    text: Vec<u8>,
    places: Vec<ListPlace>,
}

struct ListPlace {
    start: usize,
    lines_before: u64,
}

impl ListTexts {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn get(&self, index: usize) -> ListText<'_> {
        let ListPlace { start, lines_before } = self.places[index];
        let end = self.places.get(index + 1).map_or(self.text.len(), |next| next.start);
        ListText { text: &self.text[start..end], lines_before }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cutting {
    Tables,
    Whole,
    /// A blank line is a board's empty list.
    EveryLine,
    FilledLines,
}

/// What the first reading has found.
#[derive(Clone, Copy)]
pub(crate) struct ListCount {
    cutting: Cutting,
    pub lists: u64,
}

fn next_line<'a>(transcript: &'a mut Transcript) -> Option<Line<'a>> {
    Some(Line { text: unpadded(transcript.next_line_cut_short()?), ..Line::default() })
}

impl ListCount {
    pub fn of(text: impl Read, boards: u64) -> io::Result<Self> {
        let limit = max_text_bytes(boards);
        let mut text = text.take(limit + 1);
        let mut transcript = Transcript::new(&mut text);
        let mut tables = 0;
        let mut filled = 0;
        let mut last_filled = 0;
        while let Some(line) = next_line(&mut transcript) {
            if is_content(&line) {
                if (filled == 0 || tables > 0) && is_header(&line) {
                    tables += 1;
                }
                filled += 1;
                last_filled = transcript.lines_read();
            }
        }
        // A blank line is a board's empty list only if that gives every board a line.
        let has_line_for_each = (last_filled..=transcript.lines_read()).contains(&boards);
        if let Some(failure) = transcript.failure.take() {
            return Err(failure);
        }
        drop(transcript);
        if text.limit() == 0 {
            return Err(io::Error::other(format!(
                "the moves take more than {} MiB, the limit",
                limit >> 20
            )));
        }
        let (cutting, lists) = if tables > 0 {
            (Cutting::Tables, tables)
        } else if boards == 1 {
            (Cutting::Whole, 1)
        } else if has_line_for_each {
            (Cutting::EveryLine, boards)
        } else {
            (Cutting::FilledLines, filled)
        };
        Ok(Self { cutting, lists })
    }

    /// Reads the same text again.
    pub fn reader<'a>(self, text: impl Read + 'a) -> ListReader<'a> {
        ListReader { transcript: Transcript::new(text), cutting: self.cutting, next_header: None }
    }
}

pub(crate) struct ListReader<'a> {
    transcript: Transcript<'a>,
    cutting: Cutting,
    /// The header that has ended the table before it.
    next_header: Option<Vec<u8>>,
}

impl ListReader<'_> {
    /// The next lists. They are empty if the text has ended.
    pub fn take(&mut self, count: usize) -> ListTexts {
        let mut lists = ListTexts { text: Vec::new(), places: Vec::with_capacity(count) };
        for _ in 0..count {
            let start = lists.text.len();
            self.append_first_line(&mut lists.text);
            let lines_before = self.transcript.lines_read().saturating_sub(1);
            if matches!(self.cutting, Cutting::Tables | Cutting::Whole) {
                self.append_other_lines(&mut lists.text);
            }
            lists.places.push(ListPlace { start, lines_before });
        }
        lists
    }

    fn append_first_line(&mut self, text: &mut Vec<u8>) {
        if let Some(header) = self.next_header.take() {
            return text.extend(header);
        }
        let skips_blank_lines = matches!(self.cutting, Cutting::Tables | Cutting::FilledLines);
        while let Some(line) = next_line(&mut self.transcript) {
            if !skips_blank_lines || is_content(&line) {
                return text.extend_from_slice(line.text);
            }
        }
    }

    fn append_other_lines(&mut self, text: &mut Vec<u8>) {
        while let Some(line) = next_line(&mut self.transcript) {
            if self.cutting == Cutting::Tables && is_header(&line) {
                self.next_header = Some(line.text.into());
                return;
            }
            text.push(b'\n');
            text.extend_from_slice(line.text);
        }
    }
}

/// Whether a line could be part of a list.
pub(crate) fn is_line_of_list(line: &[u8]) -> bool {
    read_list(line, 0, &mut drop).is_ok()
}
