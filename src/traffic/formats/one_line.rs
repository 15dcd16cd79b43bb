//! Reads a board in the one-line format of Fogleman's database.

use super::flaw::is_vehicle;
use super::grid::{SQUARE, assemble, is_square};
use crate::diagnostic::Fault;
use crate::text::{Line, Word, quoted};
use crate::traffic::board::{Board, EMPTY_DRAWING, SIDE};

/// The word that is meant as the board in a line of the one-line format.
pub(crate) fn one_line_board<'a>(line: &Line<'a>) -> Option<Word<'a>> {
    line.words().take(2).find(|word| {
        let plain = word.text.iter().take(64).filter(|&&byte| is_square(byte)).count();
        word.text.len().abs_diff(SIDE * SIDE) <= SIDE && plain + 3 >= word.text.len()
    })
}

pub(crate) fn read_one_line(line: &Line) -> Result<Board, Fault> {
    const EXPECTED: &str = "`BOARD` or `MOVES BOARD [CLUSTER]`, where BOARD has 36 squares";
    let word = one_line_board(line).ok_or_else(|| line.unexpected(EXPECTED))?;
    let mut others = line.words().filter(|other| other.offset != word.offset).enumerate();
    if let Some((_, stray)) = others.find(|(index, other)| *index > 1 || other.number().is_none()) {
        return Err(line.fault(stray.offset, quoted(stray.text), EXPECTED));
    }
    if let Some(at) = word.text.iter().position(|&byte| !is_square(byte)) {
        return Err(line.fault(word.offset + at, line.character_at(word.offset + at), SQUARE));
    }
    if word.text.len() != SIDE * SIDE {
        return Err(line.fault(word.offset, format!("a board of {} squares", word.text.len()), SIDE * SIDE));
    }
    let mut drawing = EMPTY_DRAWING;
    for (row, squares) in drawing.iter_mut().zip(word.text.chunks(SIDE)) {
        row[..SIDE].copy_from_slice(squares);
    }

    // `O` and `X` are the empty square and the wall only in a line that has been put in one case. If
    // they could be vehicles too, the line has two meanings.
    let has = |letters: &[u8]| word.text.iter().any(|byte| letters.contains(byte));
    let doubtful: &[u8] = if has(b"A") {
        b"X"
    } else if has(b".") {
        b"Xxo"
    } else {
        b"Xx"
    };
    if let Some(at) =
        word.text.iter().position(|&byte| doubtful.contains(&byte) && is_vehicle(&drawing, byte))
    {
        let found = format!("{}, which could be a vehicle", line.character_at(word.offset + at));
        return Err(line.fault(
            word.offset + at,
            found,
            "`A` for the own car, `x` for a wall, `o` or `.` for space",
        ));
    }
    let is_capital_empty = !has(b"o.") && !is_vehicle(&drawing, b'O');
    let mut walls = 0;
    for (index, square) in drawing.as_flattened_mut().iter_mut().enumerate() {
        let is_wall = square.eq_ignore_ascii_case(&b'x');
        walls |= u64::from(is_wall) << index;
        if is_wall || *square == b'o' || *square == b'O' && is_capital_empty {
            *square = b'.';
        }
    }
    assemble(drawing, b'a', walls)
        .map(|(board, _)| board)
        .map_err(|flaw| line.fault(word.offset + flaw.row * SIDE + flaw.column, flaw.found, flaw.expected))
}
