//! Scenarios that are a header line above a fixed number of grid rows.
//!
//! A header is recognised by its own text, so any thread can find the next scenario from any point
//! of a file, and a damaged scenario never shifts the following ones.

use super::cursor::Cursor;
use super::diagnostic::Fault;
use super::format::counted;
use super::line::{Line, Lines};

/// How to tell the lines of a block apart.
pub(crate) struct BlockShape<const ROWS: usize> {
    pub is_header: fn(&Line) -> bool,
    pub is_row: fn(&Line) -> bool,
    /// Explains what is wrong with a line that stands in a header's place.
    pub bad_header: fn(&Line) -> Fault,
}

/// Lines that do not make a block.
pub(crate) enum ParseError {
    /// A damaged scenario, which keeps its number.
    Damaged(Fault),
    /// Too few lines to have been meant as a scenario. They get no number.
    Stray(Fault),
}

impl ParseError {
    pub fn into_fault(self) -> Fault {
        let (Self::Damaged(fault) | Self::Stray(fault)) = self;
        fault
    }
}

/// The error for a grid of too few rows, of which this is the last line.
pub(crate) fn too_few_rows(last: &Line, rows: usize, needed: usize) -> Fault {
    last.error(last.text.len(), format!("the grid has {}; it needs {needed}", counted(rows, "row")))
}

impl<const ROWS: usize> BlockShape<ROWS> {
    /// The start of the first block at or after `from`.
    pub fn next_start(&self, text: &[u8], from: usize) -> Option<usize> {
        Lines::starting_from(text, from).complete().find(self.is_header).map(|line| line.start)
    }

    /// The rows below `header`, which is the cursor's next line. The cursor moves only after an
    /// error.
    pub fn rows<'a>(
        &self,
        header: &Line<'a>,
        cursor: &mut Cursor<'a>,
    ) -> Result<[Line<'a>; ROWS], ParseError> {
        // Enough lines to tell one row too many from a next scenario that lost its header.
        let body: Vec<_> = cursor
            .ahead()
            .skip(1)
            .take_while(|line| !(self.is_header)(line))
            .take(2 * ROWS - 1)
            .collect();
        if !(self.is_header)(header) {
            let rows = if (self.is_row)(header) && body.len() > ROWS {
                ROWS - 1
            } else {
                body.len().min(ROWS)
            };
            cursor.skip_past(body[..rows].last().unwrap_or(header));
            let fault = (self.bad_header)(header);
            return Err(if rows + 2 >= ROWS {
                ParseError::Damaged(fault)
            } else {
                ParseError::Stray(fault)
            });
        }
        let last = body.last().unwrap_or(header);
        let has_surplus = body.len() < 2 * ROWS - 1 && body.iter().skip(ROWS).any(self.is_row);
        let fault = match body.first_chunk() {
            Some(rows) if !has_surplus => return Ok(*rows),
            Some(_) => body.iter().find(|line| !(self.is_row)(line)).unwrap_or(&body[ROWS]).fault(
                0,
                format_args!("a grid of {} lines", body.len()),
                format_args!("{ROWS} rows"),
            ),
            None => too_few_rows(last, body.len(), ROWS),
        };
        cursor.skip_past(last);
        Err(ParseError::Damaged(fault))
    }
}
