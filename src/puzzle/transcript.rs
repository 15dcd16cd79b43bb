//! A program's output, read a line at a time, with line ends and trailing white space forgiven.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use super::solve::Puzzle;
use crate::text::{MAX_LINE, quoted};

/// Where an output stops being right.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    /// The line of the output, from 1.
    pub line: u64,
    pub expected: String,
    pub found: String,
    /// Empty where the two speak for themselves.
    pub reason: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  expected: {}\n  found:    {}", self.expected, self.found)?;
        if self.reason.is_empty() { Ok(()) } else { write!(f, "\n  because:  {}", self.reason) }
    }
}

/// Blank lines after the last answer are forgiven up to this many, so that endless ones cannot hang
/// a judge.
const MAX_BLANK_LINES: usize = 1 << 16;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Transcript<'a> {
    /// Whether a byte-order mark may come first.
    pub allows_mark: bool,
    reader: Box<dyn BufRead + 'a>,
    /// The line that was read last.
    line: Vec<u8>,
    /// Room for the line that is due, so that judging a line allocates nothing.
    expected: Vec<u8>,
    lines_read: u64,
    /// The number of the last line read that is not blank, or 0.
    last_filled_line: u64,
    follows_carriage_return: bool,
    /// Whether the last line given was only a piece of one.
    is_inside_line: bool,
    /// A failed read ends the transcript, so a verdict counts only if this is empty.
    pub failure: Option<io::Error>,
}

impl<'a> Transcript<'a> {
    pub fn new(output: impl Read + 'a) -> Self {
        Self::buffered(BufReader::with_capacity(64 << 10, output))
    }

    pub fn buffered(output: impl BufRead + 'a) -> Self {
        Self {
            allows_mark: true,
            reader: Box::new(output),
            line: Vec::new(),
            expected: Vec::new(),
            lines_read: 0,
            last_filled_line: 0,
            follows_carriage_return: false,
            is_inside_line: false,
            failure: None,
        }
    }

    pub fn lines_read(&self) -> u64 {
        self.lines_read
    }

    pub fn last_filled_line(&self) -> u64 {
        self.last_filled_line
    }

    /// The next line. One that is too long to be an answer comes in pieces, untrimmed.
    pub fn next_line(&mut self) -> Option<&[u8]> {
        self.line.clear();
        self.is_inside_line = true;
        while self.is_inside_line && self.line.len() <= MAX_LINE {
            let buffer = self.reader.fill_buf().unwrap_or_else(|error| {
                self.failure = Some(error);
                &[]
            });
            if std::mem::take(&mut self.follows_carriage_return) && buffer.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            self.is_inside_line = end.is_none() && !buffer.is_empty();
            if buffer.is_empty() && self.line.is_empty() {
                return None;
            }
            let length = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.follows_carriage_return = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
        }
        if !self.is_inside_line {
            self.line.truncate(self.line.trim_ascii_end().len());
        }
        if self.lines_read == 0 && self.allows_mark && self.line.starts_with(BYTE_ORDER_MARK) {
            self.line.drain(..BYTE_ORDER_MARK.len());
        }
        self.lines_read += 1;
        if !self.line.is_empty() {
            self.last_filled_line = self.lines_read;
        }
        Some(&self.line)
    }

    /// The next line. Of one that is too long, only the first piece is kept.
    pub fn next_line_cut_short(&mut self) -> Option<&[u8]> {
        self.next_line()?;
        if self.is_inside_line {
            let first_piece = std::mem::take(&mut self.line);
            let number = self.lines_read;
            while self.is_inside_line {
                self.next_line();
            }
            self.line = first_piece;
            self.lines_read = number;
            self.last_filled_line = number;
        }
        Some(&self.line)
    }

    /// Judges an answer that is one line, with one right spelling.
    pub fn expect_answer<P: Puzzle>(
        &mut self,
        answer: &P::Answer,
        number: u64,
    ) -> Result<(), Mismatch> {
        self.expected.clear();
        P::write_answer(answer, number, &mut self.expected);
        self.expected.pop();
        let line = self.lines_read + 1;
        let found = if self.next_line().is_none() {
            "the end of the output".into()
        } else if self.line == self.expected {
            return Ok(());
        } else {
            quoted(&self.line)
        };
        Err(Mismatch { line, expected: quoted(&self.expected), found, reason: String::new() })
    }

    /// Judges what follows the last answer.
    pub fn expect_end(&mut self) -> Result<(), Mismatch> {
        let mut blank_lines = 0;
        let found = loop {
            match self.next_line() {
                None => return Ok(()),
                Some([]) if blank_lines < MAX_BLANK_LINES => blank_lines += 1,
                Some([]) => break format!("more than {MAX_BLANK_LINES} blank lines"),
                Some(line) => break quoted(line),
            }
        };
        let expected = "the end of the output".into();
        Err(Mismatch { line: self.lines_read, expected, found, reason: String::new() })
    }
}
