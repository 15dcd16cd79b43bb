//! Splits a line of a table into cells, and keeps each cell's place for messages.

use crate::text::{Line, MAX_LINE, Word};

/// The cells of a line, without their quotes and spaces. A line with no cell that holds anything has none.
///
/// The delimiter is whichever of comma, semicolon and tab is the most common outside quotes, or else a space.
pub(super) fn cells<'a>(line: &Line<'a>) -> Vec<Word<'a>> {
    let (text, mut is_quoted) = (line.text, false);
    let mut bare: Vec<_> = (0..text.len().min(MAX_LINE)).collect();
    bare.retain(|&at| {
        is_quoted ^= text[at] == b'"';
        !is_quoted
    });
    let places = |delimiter: u8| {
        bare.iter().copied().filter(|&at| text[at] == delimiter).collect::<Vec<_>>()
    };
    let inside =
        |at: &usize| !text[..*at].trim_ascii().is_empty() && !text[*at..].trim_ascii().is_empty();
    let tabs = Some(places(b'\t')).filter(|tabs| tabs.iter().any(inside)).unwrap_or_default();
    let ends =
        [tabs, places(b';'), places(b',')].into_iter().max_by_key(Vec::len).unwrap_or_default();
    let mut cells: Vec<_> = if ends.is_empty() || text.len() > MAX_LINE {
        line.words().map(unquoted).collect()
    } else {
        let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
        let cell = |(offset, &end)| unquoted(Word { text: &text[offset..end], offset });
        starts.zip(ends.iter().chain([&text.len()])).map(cell).collect()
    };
    while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
    cells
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
pub(super) fn integer(text: &[u8]) -> Option<isize> {
    let text = str::from_utf8(text).ok()?.replace('\u{2212}', "-");
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((&text, ""));
    whole
        .parse::<i32>()
        .ok()
        .filter(|_| fraction.bytes().all(|digit| digit == b'0'))
        .map(|it| it as isize)
}
