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
    let second_byte = *cursor.rest().get(start + 1)?;
    // As numbers from inlined calls, the rows stay in registers.
    let (rows, end) = if is_usual_separator(second_byte) {
        six_spaced_rows(cursor, start, second_byte)?
    } else {
        six_solid_rows(cursor, start)?
    };
    Some((rows.map(u64::to_le_bytes), end))
}

#[inline(always)]
fn six_solid_rows(cursor: &Cursor, start: usize) -> Option<([u64; SIDE], usize)> {
    let text = cursor.rest();
    let line_end = cursor.line_end_at(start + SIDE)?;
    let rows = match text[start..].first_chunk::<{ 8 * (SIDE + 1) }>() {
        // With a known length and line end, every offset is a constant and needs no check.
        Some(text) if line_end == LineEnd::LINE_FEED => rows_ending_in(LineEnd::LINE_FEED, text),
        _ => rows_ending_in(line_end, &text[start..]),
    };
    Some((rows?, start + SIDE * (SIDE + line_end.length)))
}

#[inline(always)]
fn rows_ending_in(line_end: LineEnd, text: &[u8]) -> Option<[u64; SIDE]> {
    let mut rows = [0; SIDE];
    let mut mismatch = 0;
    for (index, row) in rows.iter_mut().enumerate() {
        let start = index * (SIDE + line_end.length);
        mismatch |= line_end.mismatch(eight_bytes(text, start + SIDE));
        *row = eight_bytes(text, start) & 0xFFFF_FFFF_FFFF;
    }
    (mismatch == 0).then_some(rows)
}

#[inline(always)]
fn six_spaced_rows(cursor: &Cursor, start: usize, separator: u8) -> Option<([u64; SIDE], usize)> {
    const WIDTH: usize = 2 * SIDE - 1;
    if cursor.strict {
        return None;
    }
    let text = cursor.rest();
    let line_end = cursor.line_end_at(start + WIDTH)?;
    let stride = WIDTH + line_end.length;
    let mut rows = [0; SIDE];
    let mut mismatch = 0;
    for (index, row) in rows.iter_mut().enumerate() {
        let row_start = start + index * stride;
        let line: &[u8; WIDTH] = text.get(row_start..)?.first_chunk()?;
        for column in 0..SIDE {
            *row |= u64::from(line[2 * column]) << (8 * column);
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
