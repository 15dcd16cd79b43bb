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

pub(crate) fn read_drawing(rows: &[Line; SIDE]) -> Result<Drawing, Fault> {
    let mut drawing = EMPTY_DRAWING;
    for (line, row) in rows.iter().zip(&mut drawing) {
        row[..SIDE].copy_from_slice(&line.row::<SIDE>(is_square, SQUARE)?);
    }
    Ok(drawing)
}

/// Whether `x` is the only letter in lower case, as in a drawing whose `x` squares are walls.
pub(crate) fn marks_walls_with_x(drawing: &Drawing) -> bool {
    drawing.as_flattened().iter().all(|&square| square == b'x' || !square.is_ascii_lowercase())
}

/// Empties the squares that are walls, and returns those.
pub(crate) fn take_walls(drawing: &mut Drawing, is_wall: impl Fn(u8) -> bool) -> u64 {
    let squares = drawing.as_flattened_mut().iter_mut().enumerate().filter(|(_, square)| is_wall(**square));
    squares.fold(0, |walls, (index, square)| {
        *square = b'.';
        walls | 1 << index
    })
}

/// The board of a grid whose own car has this lower-case letter, and its number of vehicles.
pub(crate) fn assemble_grid(mut drawing: Drawing, own_letter: u8) -> Result<(Board, usize), Flaw> {
    let has_walls = own_letter != b'x' && marks_walls_with_x(&drawing);
    let walls = if has_walls { take_walls(&mut drawing, |square| square == b'x') } else { 0 };
    assemble(drawing, own_letter, walls)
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
