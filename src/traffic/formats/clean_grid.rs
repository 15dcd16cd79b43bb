//! The fast path for a grid just as `gen` writes it: rows of marks with nothing between them, and a blank line below.

use super::drawing::{Drawing, is_mark};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::BoardOptions;
use crate::traffic::solve::packed::board::SIDE;

/// It is what reading by lines would find, since its extent is open to no doubt.
pub(super) struct CleanGrid<'a> {
    /// The rows, with their line ends.
    pub text: &'a [u8],
    pub rows: usize,
    columns: usize,
}

impl<'a> CleanGrid<'a> {
    /// The grid that starts `text`, with LF or CRLF.
    #[inline]
    pub fn at(text: &'a [u8], options: &BoardOptions) -> Option<Self> {
        let columns = memchr::memchr2(b'\n', b'\r', &text[..text.len().min(MAX_SIDE + 1)])?;
        let line_end: &[u8] = if text[columns] == b'\r' { b"\r\n" } else { b"\n" };
        // Rows that are 6 wide are taken six at a time, and a row of one square may be the final 0.
        if columns < 3 || columns == SIDE {
            return None;
        }
        let stride = columns + line_end.len();
        let ends_line = |at: usize| {
            text.get(at) == line_end.first() && text.get(at + line_end.len() - 1) == Some(&b'\n')
        };
        let mut rows = 0;
        while !ends_line(rows * stride) {
            if rows == MAX_SIDE || !ends_line(rows * stride + columns) {
                return None;
            }
            rows += 1;
        }
        let text = &text[..rows * stride];
        let other_bytes = text.iter().fold(0u16, |count, &byte| count + u16::from(!is_mark(byte)));
        let is_clean = usize::from(other_bytes) == rows * line_end.len()
            && rows >= 2
            && text[..rows.min(SIDE) * stride].contains(&b'.')
            && options.size.is_none_or(|size| size == (rows, columns));
        is_clean.then_some(Self { text, rows, columns })
    }

    pub fn drawing(&self) -> Drawing {
        let mut drawing = Drawing::new(self.columns, []);
        for row in self.text.chunks(self.text.len() / self.rows) {
            drawing.push_row(&row[..self.columns]);
        }
        drawing
    }
}
