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

/// Blank lines after the last answer are forgiven up to this many, so that endless ones cannot hang a judge.
const MAX_BLANK_LINES: usize = 1 << 16;

pub(crate) struct Transcript<'a> {
    /// Whether a byte-order mark may come first.
    pub allows_mark: bool,
    reader: BufReader<Box<dyn Read + 'a>>,
    lines_read: u64,
    follows_carriage_return: bool,
    /// Whether the last line given was only a piece of one.
    is_inside_line: bool,
    /// A failed read ends the transcript, so a verdict counts only if this is empty.
    pub failure: Option<io::Error>,
}

impl<'a> Transcript<'a> {
    pub fn new(output: impl Read + 'a) -> Self {
        let reader = BufReader::with_capacity(64 << 10, Box::new(output) as Box<dyn Read>);
        Self {
            allows_mark: true,
            reader,
            lines_read: 0,
            follows_carriage_return: false,
            is_inside_line: false,
            failure: None,
        }
    }

    pub fn lines_read(&self) -> u64 {
        self.lines_read
    }

    /// The next line. One that is too long to be an answer comes in pieces, untrimmed.
    pub fn next_line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        self.is_inside_line = true;
        while line.len() <= MAX_LINE {
            let buffer = self.reader.fill_buf().unwrap_or_else(|error| {
                self.failure = Some(error);
                &[]
            });
            if std::mem::take(&mut self.follows_carriage_return) && buffer.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            self.is_inside_line = end.is_none() && !buffer.is_empty();
            if buffer.is_empty() && line.is_empty() {
                return None;
            }
            line.extend_from_slice(&buffer[..length]);
            if end.is_some() || buffer.is_empty() {
                self.follows_carriage_return = buffer.get(length) == Some(&b'\r');
                self.reader.consume(end.map_or(0, |end| end + 1));
                line.truncate(line.trim_ascii_end().len());
                break;
            }
            self.reader.consume(length);
        }
        if self.lines_read == 0 && self.allows_mark && line.starts_with("\u{feff}".as_bytes()) {
            line.drain(..3);
        }
        self.lines_read += 1;
        Some(line)
    }

    /// Passes over the other pieces of a line that is too long.
    pub fn skip_rest_of_line(&mut self) {
        let lines_read = self.lines_read;
        while self.is_inside_line {
            self.next_line();
        }
        self.lines_read = lines_read;
    }

    /// Judges an answer that is one line, with one right spelling.
    pub fn expect_answer<P: Puzzle>(
        &mut self,
        answer: &P::Answer,
        number: u64,
    ) -> Result<(), Mismatch> {
        let mut expected = Vec::with_capacity(64);
        P::write_answer(answer, number, &mut expected);
        expected.pop();
        let (line, found) = (self.lines_read + 1, self.next_line());
        if found.as_ref() == Some(&expected) {
            return Ok(());
        }
        let found = found.map_or("the end of the output".into(), |found| quoted(&found));
        Err(Mismatch { line, expected: quoted(&expected), found, reason: String::new() })
    }

    /// Judges what follows the last answer.
    pub fn expect_end(&mut self) -> Result<(), Mismatch> {
        let mut rest = std::iter::from_fn(|| self.next_line()).enumerate();
        let found = match rest.find(|(index, line)| !line.is_empty() || *index == MAX_BLANK_LINES) {
            None => return Ok(()),
            Some((_, line)) if line.is_empty() => {
                format!("more than {MAX_BLANK_LINES} blank lines")
            }
            Some((_, line)) => quoted(&line),
        };
        Err(Mismatch {
            line: self.lines_read,
            expected: "the end of the output".into(),
            found,
            reason: String::new(),
        })
    }
}
