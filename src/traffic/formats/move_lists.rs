//! Cuts a text into one list of moves for each board, and holds only one list at a time.
//!
//! The text has a table for each board, or a line for each. The moves for a lone board may take many lines. How it is
//! cut depends on its number of lines, so it is read twice.

use std::io::{self, Read};

use super::move_list::{MAX_LIST_BYTES, is_content, is_header, read_list};
use crate::input::unpadded;
use crate::puzzle::Transcript;
use crate::text::{Line, counted};

/// The most text that the lists for this many boards may take together.
pub(crate) fn max_text_bytes(boards: u64) -> u64 {
    MAX_LIST_BYTES as u64 + 1024 * boards
}

/// The moves for one board, as text.
pub(crate) struct ListText {
    pub text: Vec<u8>,
    /// The lines above it.
    pub lines_before: u64,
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
pub(crate) struct ListLayout {
    cutting: Cutting,
    lists: u64,
}

fn as_line(text: &[u8]) -> Line<'_> {
    Line { text, ..Line::default() }
}

/// The next line. Of one that is too long to be read, only the start is kept.
fn next_line(transcript: &mut Transcript) -> Option<Vec<u8>> {
    let mut line = transcript.next_line()?;
    transcript.skip_rest_of_line();
    line.truncate(unpadded(&line).len());
    Some(line)
}

impl ListLayout {
    pub fn of(text: impl Read, boards: u64) -> io::Result<Self> {
        let limit = max_text_bytes(boards);
        let mut text = text.take(limit + 1);
        let mut transcript = Transcript::new(&mut text);
        let mut tables = 0;
        let mut filled = 0;
        let mut last_filled = 0;
        while let Some(line) = next_line(&mut transcript) {
            if is_content(&as_line(&line)) {
                tables += u64::from((filled == 0 || tables > 0) && is_header(&as_line(&line)));
                filled += 1;
                last_filled = transcript.lines_read();
            }
        }
        // A blank line is a board's empty list only if that gives every board a line.
        let has_line_for_each = (last_filled..=transcript.lines_read()).contains(&boards);
        transcript.failure.take().map_or(Ok(()), Err)?;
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

    /// A sentence, unless there is one list for each board.
    pub fn mismatch(self, boards: u64) -> Option<String> {
        (self.lists != boards).then(|| {
            format!(
                "found {} of moves for {}",
                counted(self.lists as usize, "list"),
                counted(boards as usize, "board")
            )
        })
    }

    /// Reads the same text again.
    pub fn lists<'a>(self, text: impl Read + 'a) -> impl Iterator<Item = ListText> + 'a {
        let mut transcript = Transcript::new(text);
        let is_single_line = matches!(self.cutting, Cutting::EveryLine | Cutting::FilledLines);
        let mut next_header = None;
        let next_list = move || {
            let mut text =
                next_header.take().or_else(|| next_line(&mut transcript)).unwrap_or_default();
            while matches!(self.cutting, Cutting::Tables | Cutting::FilledLines)
                && !is_content(&as_line(&text))
            {
                text = next_line(&mut transcript)?;
            }
            let lines_before = transcript.lines_read().saturating_sub(1);
            while !is_single_line && let Some(line) = next_line(&mut transcript) {
                if self.cutting == Cutting::Tables && is_header(&as_line(&line)) {
                    next_header = Some(line);
                    break;
                }
                text.push(b'\n');
                text.extend(line);
            }
            Some(ListText { text, lines_before })
        };
        std::iter::from_fn(next_list).take(self.lists as usize)
    }
}

/// The lines of a text that could be part of a list.
pub(crate) fn without_stray_lines(text: &[u8]) -> Vec<u8> {
    let is_readable = |line: &&[u8]| read_list(line, 0, &mut drop).is_ok();
    text.split_inclusive(|&byte| byte == b'\n').filter(is_readable).flatten().copied().collect()
}
