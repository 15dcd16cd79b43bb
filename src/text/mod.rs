//! Text as people have it: lines, words, and a cursor that knows where it is.

mod block;
mod cursor;
mod line;
mod notes;

pub(crate) use block::{BlockShape, Misfit};
pub(crate) use cursor::Cursor;
pub(crate) use line::{Line, Lines, MAX_LINE, Word, quoted};
pub(crate) use notes::{Concern, Notes};

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Appends a number in decimal.
#[inline]
pub(crate) fn push_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
