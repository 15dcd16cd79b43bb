//! Lines and the words on them, under any line end and any kind of space.

use std::fmt::Display;

use wide::u8x16;

use super::diagnostic::{Diagnostic, Fault, Severity, push_escaped};
use super::format::counted;

/// The longest line that is read, in bytes.
pub(crate) const MAX_LINE: usize = 65_536;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One line of a text, without its line end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    /// Where the line starts in the text.
    pub start: usize,
    /// Where the line after it starts.
    pub next: usize,
    /// Counted from 1, at the start of the text.
    pub number: u64,
}

/// A run of bytes between separators.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a [u8],
    /// Where the word starts in its line.
    pub offset: usize,
}

impl Word<'_> {
    /// The word as a decimal number. Huge ones saturate, so they fail every range check.
    pub fn number(&self) -> Option<u32> {
        self.text.iter().try_fold(0u32, |value, byte| {
            byte.is_ascii_digit()
                .then(|| value.saturating_mul(10).saturating_add(u32::from(byte - b'0')))
        })
    }
}

/// The length of the separator that `bytes` starts with, or 0.
#[inline]
fn separator_length(bytes: &[u8]) -> usize {
    match bytes {
        // A lone 0xA0 is the no-break space of Windows-1252.
        [b' ' | b'\t' | b',' | 0x0B | 0x0C | 0xA0, ..] => 1,
        [0xC2, 0xA0, ..] => 2,
        // Typographic, zero-width and ideographic spaces, and the byte-order mark.
        [0xE2, 0x80, 0x80..=0x8B | 0xAF, ..] | [0xE3, 0x80, 0x80, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

/// Whether a byte is certainly no part of a separator. Nearly all bytes of words are such.
#[inline]
fn is_plain(byte: u8) -> bool {
    (b'-'..0x80).contains(&byte)
}

/// The number of [plain](is_plain) bytes that `text` starts with.
#[inline]
fn plain_length(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut length = 0;
    while let Some(&bytes) = text[length..].first_chunk() {
        let bytes = u64::from_le_bytes(bytes);
        // The subtraction sets the top bit of the first byte that is below `-`.
        let others = (bytes.wrapping_sub(ONES * u64::from(b'-')) | bytes) & (ONES * 0x80);
        if others != 0 {
            return length + others.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + text[length..].iter().take_while(|&&byte| is_plain(byte)).count()
}

/// See [`Line::words`].
#[derive(Clone)]
pub(crate) struct Words<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Word<'a>> {
        let text = self.text;
        let mut offset = self.at;
        if text.len() > MAX_LINE && offset == 0 {
            self.at = text.len();
            return Some(Word { text, offset });
        }
        while !is_plain(*text.get(offset)?)
            && let length @ 1.. = separator_length(&text[offset..])
        {
            offset += length;
        }
        let mut end = offset + 1;
        loop {
            end += plain_length(&text[end..]);
            if end == text.len() || separator_length(&text[end..]) > 0 {
                break;
            }
            end += 1;
        }
        self.at = end;
        Some(Word { text: &text[offset..end], offset })
    }
}

impl<'a> Line<'a> {
    /// The words of the line. An overlong line is one word, which no parser accepts.
    #[inline]
    pub fn words(&self) -> Words<'a> {
        Words { text: self.text, at: 0 }
    }

    /// The bytes of the words with their offsets: a grid row, however it is spaced.
    pub fn squares(&self) -> impl Iterator<Item = (usize, u8)> + Clone + use<'a> {
        self.words().flat_map(|word| (word.offset..).zip(word.text.iter().copied()))
    }

    /// Where a grid row has the square of this column.
    pub fn offset_of_square(&self, column: usize) -> usize {
        self.squares().nth(column).map_or(self.text.len(), |(offset, _)| offset)
    }

    /// The line as a grid row, if each of its bytes `is_square`, which `expected` puts into words.
    pub fn row<const WIDTH: usize>(
        &self,
        is_square: fn(u8) -> bool,
        expected: &str,
    ) -> Result<[u8; WIDTH], Fault> {
        let mut row = [0; WIDTH];
        let mut width = 0;
        for (offset, byte) in self.squares() {
            if !is_square(byte) {
                return Err(self.fault(offset, self.character_at(offset), expected));
            }
            row[width.min(WIDTH - 1)] = byte;
            width += 1;
        }
        if width != WIDTH {
            let found = format!("a row of {}", counted(width, "square"));
            return Err(self.fault(self.offset_of_square(WIDTH), found, WIDTH));
        }
        Ok(row)
    }

    /// The word of a line that has exactly one.
    #[inline]
    pub fn only_word(&self) -> Option<Word<'a>> {
        let mut words = self.words();
        let first = words.next()?;
        (first.text.len() <= MAX_LINE && words.next().is_none()).then_some(first)
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        !self.text.first().copied().is_some_and(is_plain) && self.words().next().is_none()
    }

    /// The number of spaces, of any visible kind, before the first word.
    pub fn indent(&self) -> usize {
        let lead = &self.text[..self.words().next().map_or(0, |word| word.offset)];
        String::from_utf8_lossy(lead)
            .chars()
            .filter(|character| !matches!(character, '\u{feff}' | '\u{200b}'))
            .count()
    }

    /// Whether a line end follows. Without one, more of the line may be on its way.
    pub fn is_complete(&self) -> bool {
        self.next > self.start + self.text.len()
    }

    /// The character at `offset`, quoted for a message.
    pub fn character_at(&self, offset: usize) -> String {
        let rest = &self.text[offset..self.text.len().min(offset + 4)];
        let first = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        quoted(&rest[..first.map_or(1, char::len_utf8).min(rest.len())])
    }

    /// An error that points at byte `offset` of the line.
    #[cold]
    pub fn fault(&self, offset: usize, found: impl Display, expected: impl Display) -> Fault {
        if self.text.len() > MAX_LINE {
            let found = format!("a line of more than {MAX_LINE} bytes, the limit");
            return self.error(0, format!("found {found}; expected {expected}"));
        }
        self.error(offset, format!("found {found}; expected {expected}"))
    }

    /// An error that points at byte `offset` of the line, in the caller's words.
    #[cold]
    pub fn error(&self, offset: usize, message: impl Into<String>) -> Fault {
        let mut fault = Box::new(self.diagnostic(Severity::Error, offset, message.into()));
        fault.is_parse_error = true;
        fault
    }

    /// An error about the line as a whole.
    #[cold]
    pub fn unexpected(&self, expected: impl Display) -> Fault {
        let offset = self.words().next().map_or(0, |word| word.offset);
        self.fault(offset, quoted(self.text[offset..].trim_ascii_end()), expected)
    }

    #[cold]
    pub fn diagnostic(&self, severity: Severity, offset: usize, message: String) -> Diagnostic {
        let (before, after) = self.text.split_at(offset.min(self.text.len()));
        let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        Diagnostic::on_line(severity, self.number, before, after, message)
    }
}

/// A short, printable copy of `bytes` in backticks.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 48;
    let mut text = String::from("`");
    if push_escaped(&mut text, bytes, SHOWN) {
        text.push_str("...");
    }
    text + "`"
}

/// The lines of a text. LF, CRLF and a lone CR each end one.
#[derive(Clone, Debug)]
pub(crate) struct Lines<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
    pub(super) passed: u64,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, passed: 0 }
    }

    /// The lines that start at or after `from`. Their numbers count from there.
    pub fn starting_from(text: &'a [u8], from: usize) -> Self {
        let mut lines = Self { text, at: from.saturating_sub(1).min(text.len()), passed: 0 };
        if from > 0 {
            lines.next();
        }
        lines
    }

    /// The line that is known to start at `start` and to have this number.
    pub fn line_at(text: &'a [u8], start: usize, number: u64) -> Line<'a> {
        Line { number, ..Self { text, at: start, passed: 0 }.next().unwrap_or_default() }
    }

    /// Leaves out blank lines.
    pub fn non_blank(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.filter(|line| !line.is_blank())
    }

    /// Leaves out blank lines, and a last line that may be unfinished.
    pub fn complete(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.non_blank().take_while(Line::is_complete)
    }
}

/// Most lines are so short that one vector finds their end, in less time than a call takes.
#[inline]
fn line_length(text: &[u8]) -> usize {
    if let Some(&start) = text.first_chunk() {
        let start = u8x16::from_array(start);
        let ends = start.simd_eq(u8x16::splat(b'\n')) | start.simd_eq(u8x16::splat(b'\r'));
        if ends.any() {
            return ends.to_bitmask().trailing_zeros() as usize;
        }
    }
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let start = self.at;
        let rest = self.text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = line_length(rest);
        self.at += length
            + match rest[length..] {
                [] => 0,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
        self.passed += 1;
        Some(Line { text: &rest[..length], start, next: self.at, number: self.passed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_ends_one_line() {
        let lines: Vec<_> =
            Lines::new(b"a\r\nb\rc\n\nd").map(|line| (line.number, line.text)).collect();
        assert_eq!(lines, [(1, &b"a"[..]), (2, b"b"), (3, b"c"), (4, b""), (5, b"d")]);
    }

    #[test]
    fn starting_inside_a_line_or_its_end_finds_the_next_line() {
        let starts: Vec<_> = (0..6)
            .map(|from| Lines::starting_from(b"ab\r\ncd\n", from).next().map(|line| line.start))
            .collect();
        assert_eq!(starts, [Some(0), Some(4), Some(4), Some(4), Some(4), None]);
    }

    #[test]
    fn a_byte_order_mark_is_not_an_indent() {
        let indented = |text: &str| Lines::new(text.as_bytes()).next().unwrap().indent() > 0;
        assert!(!indented("\u{feff}p1"));
        assert!(indented("\u{feff} p1"));
        assert!(indented("\u{a0}p1"));
    }
}
