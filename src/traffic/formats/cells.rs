//! Splits a line of a table into cells, and keeps each cell's place for messages.

use crate::text::{Line, MAX_LINE, Word};

/// The cells of a line, without their quotes and spaces. A line with no cell that holds anything
/// has none.
///
/// The delimiter is whichever of comma, semicolon and tab is the most common outside quotes, or
/// else a space.
pub(super) fn cells<'a>(line: &Line<'a>) -> Vec<Word<'a>> {
    let mut cells = Vec::with_capacity(8);
    split_into(line, &mut cells);
    cells
}

/// Replaces the contents of `cells` with the [`cells`] of a line.
pub(super) fn split_into<'a>(line: &Line<'a>, cells: &mut Vec<Word<'a>>) {
    cells.clear();
    let text = line.text;
    let mut has_commas = false;
    let mut has_others = false;
    for &byte in text {
        has_commas |= byte == b',';
        has_others |= matches!(byte, b'"' | b'\t' | b';');
    }
    let delimiter = if has_others { commonest_delimiter(text) } else { has_commas.then_some(b',') };
    match delimiter {
        Some(delimiter) if text.len() <= MAX_LINE => {
            let mut offset = 0;
            for end in places_of(delimiter, text) {
                cells.push(unquoted(Word { text: &text[offset..end], offset }));
                offset = end + 1;
            }
            cells.push(unquoted(Word { text: &text[offset..], offset }));
        }
        _ if has_others => cells.extend(line.words().map(unquoted)),
        _ => cells.extend(line.words()),
    }
    while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
}

fn commonest_delimiter(text: &[u8]) -> Option<u8> {
    let text = &text[..text.len().min(MAX_LINE)];
    // Tabs that only indent or trail a line part nothing.
    let has_inner_tab = places_of(b'\t', text.trim_ascii()).next().is_some();
    let delimiters: &[u8] = if has_inner_tab { b"\t;," } else { b";," };
    let count = |delimiter: &u8| places_of(*delimiter, text).count();
    delimiters.iter().copied().max_by_key(count).filter(|delimiter| count(delimiter) > 0)
}

/// The offsets at which a delimiter stands outside quotes.
fn places_of(delimiter: u8, text: &[u8]) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    (0..text.len()).filter(move |&offset| {
        is_quoted ^= text[offset] == b'"';
        !is_quoted && text[offset] == delimiter
    })
}

#[inline]
fn unquoted(cell: Word) -> Word {
    if let [b'0'..=b'z'] | [b'0'..=b'z', .., b'0'..=b'z'] = cell.text {
        return cell;
    }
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
