//! The fast paths for the rows of a grid, where each row is spelled as the first one is.

use super::drawing::{Drawing, is_mark};
use crate::text::{Cursor, LineEnd, eight_bytes, is_usual_separator};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::BoardOptions;
use crate::traffic::solve::packed::board::{Rows, SIDE};

/// Six rows of six bytes that start at `start`, and the offset after them. Either nothing or one
/// separator stands between two bytes. The caller must check that the bytes are marks.
#[inline(always)]
pub(super) fn six_rows(cursor: &Cursor, start: usize) -> Option<(Rows, usize)> {
    let text = cursor.rest();
    let second_byte = *text.get(start + 1)?;
    if is_usual_separator(second_byte) {
        return six_spaced_rows(cursor, start, second_byte);
    }
    let line_end = cursor.line_end_at(start + SIDE)?;
    let stride = SIDE + line_end.length;
    let mut mismatch = 0;
    let rows = std::array::from_fn(|index| {
        let row_start = start + index * stride;
        mismatch |= line_end.mismatch(eight_bytes(text, row_start + SIDE));
        (eight_bytes(text, row_start) & 0xFFFF_FFFF_FFFF).to_le_bytes()
    });
    (mismatch == 0).then_some((rows, start + SIDE * stride))
}

fn six_spaced_rows(cursor: &Cursor, start: usize, separator: u8) -> Option<(Rows, usize)> {
    const WIDTH: usize = 2 * SIDE - 1;
    if cursor.strict {
        return None;
    }
    let text = cursor.rest();
    let line_end = cursor.line_end_at(start + WIDTH)?;
    let stride = WIDTH + line_end.length;
    let mut rows = Rows::default();
    let mut mismatch = 0;
    for (index, row) in rows.iter_mut().enumerate() {
        let row_start = start + index * stride;
        let line: &[u8; WIDTH] = text.get(row_start..)?.first_chunk()?;
        for column in 0..SIDE {
            row[column] = line[2 * column];
        }
        for gap in 0..SIDE - 1 {
            mismatch |= u64::from(line[2 * gap + 1] ^ separator);
        }
        mismatch |= line_end.mismatch(eight_bytes(text, row_start + WIDTH));
    }
    (mismatch == 0).then_some((rows, start + SIDE * stride))
}

/// A bare grid with a dot in its first six rows, whose extent is open to no doubt.
pub(super) struct CleanGrid {
    pub drawing: Drawing,
    /// The bytes of the rows, with their line ends.
    pub length: usize,
    /// The blank line below it, if there is one.
    pub blank_line: Option<LineEnd>,
}

impl CleanGrid {
    /// The grid at the cursor. `follows_blank` says that a blank line, or nothing, is above it.
    #[inline]
    pub fn at(cursor: &Cursor, follows_blank: bool, options: &BoardOptions) -> Option<Self> {
        let grid = Self::six_wide(cursor, follows_blank).or_else(|| Self::other_width(cursor))?;
        let size = grid.drawing.size();
        options.size.is_none_or(|given| given == size).then_some(grid)
    }

    #[inline]
    fn six_wide(cursor: &Cursor, follows_blank: bool) -> Option<Self> {
        let (rows, length) = six_rows(cursor, 0)?;
        let blank_line = cursor.line_end_at(length);
        // Seven rows or more between blank lines may be one tall board.
        if follows_blank && blank_line.is_none() && length < cursor.rest().len() {
            return None;
        }
        let mut drawing = Drawing::new(SIDE);
        for row in &rows {
            drawing.push_row(&row[..SIDE]);
        }
        (drawing.has_only_marks() && drawing.has(b'.')).then_some(Self {
            drawing,
            length,
            blank_line,
        })
    }

    fn other_width(cursor: &Cursor) -> Option<Self> {
        let text = cursor.rest();
        let columns = text.iter().take(MAX_SIDE).take_while(|&&byte| is_mark(byte)).count();
        // A row of one or two marks may be a number.
        if columns < 3 || columns == SIDE {
            return None;
        }
        let line_end = cursor.line_end_at(columns)?;
        let stride = columns + line_end.length;
        let mut drawing = Drawing::new(columns);
        let mut length = 0;
        let blank_line = loop {
            if let Some(blank_line) = cursor.line_end_at(length) {
                break blank_line;
            }
            let row = text.get(length..length + columns)?;
            let ends_alike = line_end.mismatch(eight_bytes(text, length + columns)) == 0;
            if !ends_alike || length == MAX_SIDE * stride {
                return None;
            }
            drawing.push_row(row);
            length += stride;
        };
        let has_dot = text[..length.min(SIDE * stride)].contains(&b'.');
        let is_clean = length >= 2 * stride && has_dot && drawing.has_only_marks();
        is_clean.then_some(Self { drawing, length, blank_line: Some(blank_line) })
    }
}
