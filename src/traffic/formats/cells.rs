//! Splits a line of a table into cells, and keeps each cell's place for messages.

use crate::text::{Line, MAX_LINE, Word};

/// The cells of a line, without their quotes and spaces. A line with no cell that holds anything has none.
///
/// The delimiter is whichever of comma, semicolon and tab is the most common outside quotes, or else a space.
pub(super) fn cells<'a>(line: &Line<'a>) -> Vec<Word<'a>> {
    let mut cells = Vec::new();
    split_into(line, &mut cells);
    cells
}

/// Replaces the contents of `cells` with the [`cells`] of a line.
pub(super) fn split_into<'a>(line: &Line<'a>, cells: &mut Vec<Word<'a>>) {
    cells.clear();
    let text = line.text;
    if !text.iter().fold(false, |has, byte| has | matches!(byte, b'"' | b'\t' | b';' | b',')) {
        return cells.extend(line.words());
    }
    let mut is_quoted = false;
    let [mut tabs, mut semicolons, mut commas] = [0; 3];
    for &byte in &text[..text.len().min(MAX_LINE)] {
        is_quoted ^= byte == b'"';
        tabs += usize::from(!is_quoted & (byte == b'\t'));
        semicolons += usize::from(!is_quoted & (byte == b';'));
        commas += usize::from(!is_quoted & (byte == b','));
    }
    // Tabs that only indent or trail a line part nothing.
    if tabs > 0 && places_of(b'\t', text.trim_ascii()).next().is_none() {
        tabs = 0;
    }
    let (count, delimiter) = [(tabs, b'\t'), (semicolons, b';'), (commas, b',')]
        .into_iter()
        .max_by_key(|&(count, _)| count)
        .unwrap_or_default();
    if count > 0 && text.len() <= MAX_LINE {
        let mut offset = 0;
        for end in places_of(delimiter, text).chain([text.len()]) {
            cells.push(unquoted(Word { text: &text[offset..end], offset }));
            offset = end + 1;
        }
    } else {
        cells.extend(line.words().map(unquoted));
    }
    while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
}

/// The offsets at which a delimiter stands outside quotes.
fn places_of(delimiter: u8, text: &[u8]) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    (0..text.len()).filter(move |&offset| {
        is_quoted ^= text[offset] == b'"';
        !is_quoted && text[offset] == delimiter
    })
}

fn unquoted(cell: Word) -> Word {
    let mut words = Line { text: cell.text, ..Line::default() }.words();
    let Some(first) = words.next() else { return Word { text: b"", ..cell } };
    let last = words.last().unwrap_or(first);
    match &cell.text[first.offset..last.offset + last.text.len()] {
        [b'"', text @ .., b'"'] => {
            Word { text: text.trim_ascii(), offset: cell.offset + first.offset + 1 }
        }
        text => Word { text, offset: cell.offset + first.offset },
    }
}

/// The place of the first cell that has one of these names, in any case.
pub(super) fn column(header: &[Word], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| {
        header.iter().position(|cell| cell.text.eq_ignore_ascii_case(name.as_bytes()))
    })
}

/// A whole number with an optional sign. Spreadsheets and data frames write `2.0` for 2.
#[inline]
pub(super) fn integer(text: &[u8]) -> Option<isize> {
    const MINUS_SIGN: &[u8] = "\u{2212}".as_bytes();
    let (sign, mut rest) = match text {
        [digit @ b'0'..=b'9'] => return Some(isize::from(digit - b'0')),
        [b'+', rest @ ..] => (1, rest),
        [b'-', rest @ ..] => (-1, rest),
        _ => text.strip_prefix(MINUS_SIGN).map_or((1, text), |rest| (-1, rest)),
    };
    rest.first().filter(|byte| byte.is_ascii_digit())?;
    let mut number = 0i32;
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        number = number.checked_mul(10)?.checked_add(sign * i32::from(digit - b'0'))?;
        rest = after;
    }
    let is_whole = match rest {
        [] => true,
        [b'.' | b',', fraction @ ..] => fraction.iter().all(|&digit| digit == b'0'),
        _ => false,
    };
    is_whole.then_some(number as isize)
}
