//! Reads a board that is drawn as six rows.

use super::flaw::{Flaw, find_flaw};
use crate::diagnostic::Fault;
use crate::text::{BlockShape, Line};
use crate::traffic::board::{Board, Drawing, EMPTY_DRAWING, SIDE};

pub(crate) const BLOCK: BlockShape<SIDE> = BlockShape {
    is_header: |line| count_of(line).is_some(),
    is_row,
    bad_header: |line| line.unexpected("a vehicle count, or 0 to end the input"),
};

pub(crate) fn count_of(line: &Line) -> Option<usize> {
    line.only_word().filter(|word| word.text.len() <= 4)?.number().map(|count| count as usize)
}

/// Whether a line is meant as a grid row, though it may be a damaged one.
pub(crate) fn is_row(line: &Line) -> bool {
    let length = line.squares().take(2 * SIDE).count();
    let plain = line.squares().take(length).filter(|&(_, byte)| is_square(byte)).count();
    length.abs_diff(SIDE) <= 2 && plain + 1 >= length
}

/// Whether a line is a row and not a short word.
pub(crate) fn is_unmistakable_row(line: &Line) -> bool {
    is_row(line) && line.squares().take(SIDE - 1).any(|(_, byte)| byte == b'.') && {
        // A full stop after a word, as in `No. 12` or `Test.`, is not a row's.
        line.squares().count() == SIDE || line.squares().filter(|&(_, byte)| byte == b'.').count() > 1
    }
}

pub(crate) const SQUARE: &str = "a letter or `.`";

pub(crate) fn is_square(byte: u8) -> bool {
    byte == b'.' || byte.is_ascii_alphabetic()
}

/// Reads six rows, and counts their vehicles.
pub(crate) fn read_grid(rows: &[Line; SIDE]) -> Result<(Board, usize), Fault> {
    let mut drawing = EMPTY_DRAWING;
    for (line, row) in rows.iter().zip(&mut drawing) {
        row[..SIDE].copy_from_slice(&line.row::<SIDE>(is_square, SQUARE)?);
    }
    assemble(drawing, b'x', 0).map_err(|flaw| {
        let line = &rows[flaw.row];
        line.fault(line.offset_of_square(flaw.column), flaw.found, flaw.expected)
    })
}

/// Reads `a` and `A` as two vehicles if that is legal, or else as one. No drawing is legal both ways,
/// because two vehicles together are too long for one.
pub(crate) fn assemble(drawing: Drawing, own_letter: u8, walls: u64) -> Result<(Board, usize), Flaw> {
    Board::from_drawing(drawing, own_letter, walls).ok_or(()).or_else(|()| {
        let first_spelling = |byte: u8| {
            *drawing.as_flattened().iter().find(|other| other.eq_ignore_ascii_case(&byte)).unwrap_or(&byte)
        };
        let folded = drawing.map(|row| row.map(first_spelling));
        Board::from_drawing(folded, own_letter, walls).ok_or_else(|| find_flaw(&folded, own_letter))
    })
}
