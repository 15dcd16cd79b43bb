//! A parser's position in a chunk of text.

use super::diagnostic::Severity;
use super::line::{Line, Lines, quoted};
use super::line_end::{LineEnd, eight_bytes};
use super::warnings::{WarningKind, Warnings};

/// Reads a text line by line, or in larger steps where a fast path has checked the bytes.
#[derive(Debug)]
pub(crate) struct Cursor<'a> {
    lines: Lines<'a>,
    /// Whether to warn about everything that the statement does not allow.
    pub strict: bool,
    /// Whether the text ends in the middle of a scenario that the next chunk continues.
    pub ends_inside: bool,
    /// Whether warnings are dropped, because the scenario belongs to another shard.
    pub muted: bool,
    /// The number, within this text, of the scenario being read.
    pub scenario: u64,
    pub warnings: Warnings,
    /// Whether the text starts here or a blank line came last. A parser that needs this clears it
    /// after each item.
    pub follows_blank: bool,
    /// Tests turn the fast paths off, to compare them with reading by lines.
    pub has_fast_paths: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            lines: Lines::new(text),
            strict: false,
            ends_inside: false,
            muted: false,
            scenario: 1,
            warnings: Warnings::default(),
            follows_blank: true,
            has_fast_paths: true,
        }
    }

    /// The text not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.lines.text[self.lines.at..]
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.lines.at
    }

    #[inline]
    pub fn lines_passed(&self) -> u64 {
        self.lines.passed
    }

    /// The line end at this offset of [`Self::rest`], if a fast path may pass it with no warning.
    #[inline(always)]
    pub fn line_end_at(&self, offset: usize) -> Option<LineEnd> {
        let bytes = eight_bytes(self.rest(), offset);
        if !self.has_fast_paths {
            None
        } else if bytes as u8 == b'\n' {
            Some(LineEnd::LINE_FEED)
        } else if self.strict {
            None
        } else {
            LineEnd::starting(bytes)
        }
    }

    /// Steps over whole lines that a fast path has read from [`Self::rest`].
    #[inline]
    pub fn advance(&mut self, bytes: usize, lines: usize) {
        self.lines.at += bytes;
        self.lines.passed += lines as u64;
    }

    /// The coming lines that are not blank.
    pub fn ahead(&self) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
        self.lines.clone().non_blank()
    }

    /// Steps over blank lines, and returns whether any text is left.
    #[inline(always)]
    pub fn skip_blank_lines(&mut self, allowed: bool) -> bool {
        self.is_at_word() || self.skip_by_lines(allowed)
    }

    /// Most lines show by their first bytes that they are not blank.
    #[inline(always)]
    fn is_at_word(&self) -> bool {
        matches!(self.rest(), [b'-'..=b'z', ..] | [b' ', b'-'..=b'z', ..])
    }

    #[inline(never)]
    fn skip_by_lines(&mut self, allowed: bool) -> bool {
        if (allowed || !self.strict) && self.rest().first() == Some(&b'\n') {
            self.advance(1, 1);
            self.follows_blank = true;
            if self.is_at_word() {
                return true;
            }
        }
        while let Some(line) = self.lines.clone().next().filter(Line::is_blank) {
            if self.strict && !(allowed && self.rest()[0] == b'\n') {
                self.warn(WarningKind::Format, &line, 0, || "found a blank line".into());
            }
            self.skip_past(&line);
            self.follows_blank = true;
        }
        !self.rest().is_empty()
    }

    /// Moves to the end of `line` with no warning about it or about what came before.
    pub fn skip_past(&mut self, line: &Line) {
        self.lines.at = line.next;
        self.lines.passed = line.number;
    }

    /// Moves to the end of the text with no warning.
    pub fn skip_rest(&mut self) {
        self.lines.by_ref().for_each(drop);
    }

    /// The line just read. This walks the text from its start, so it is for faults only.
    pub fn previous_line(&self) -> Line<'a> {
        Lines::new(&self.lines.text[..self.lines.at]).last().unwrap_or_default()
    }

    /// Moves past the next line that is not blank. Strict reading compares it with the `canonical`
    /// text.
    pub fn accept(&mut self, line: &Line, canonical: impl FnOnce() -> Vec<u8>) {
        if self.strict {
            self.skip_blank_lines(false);
            let canonical = canonical();
            if line.text != canonical {
                let same = line
                    .text
                    .iter()
                    .zip(&canonical)
                    .take_while(|(found, due)| found == due)
                    .count();
                self.warn(WarningKind::Format, line, same, || {
                    format!(
                        "found {}; judge input must be exactly {}",
                        quoted(line.text),
                        quoted(&canonical)
                    )
                });
            } else if self.rest().get(line.text.len()) != Some(&b'\n') {
                let found = if line.is_complete() { "a carriage return" } else { "no line end" };
                self.warn(WarningKind::Format, line, line.text.len(), || {
                    format!("found {found}; expected a line feed")
                });
            }
        }
        self.skip_past(line);
    }

    /// Notes something about the current scenario that does not keep it from being solved.
    pub fn warn(
        &mut self,
        kind: WarningKind,
        line: &Line,
        offset: usize,
        message: impl FnOnce() -> String,
    ) {
        if !self.muted {
            let scenario = self.scenario;
            self.warnings.add(kind, || {
                line.diagnostic(Severity::Warning, offset, message()).in_scenario(scenario)
            });
        }
    }
}
