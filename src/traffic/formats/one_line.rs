//! Reads a board in the one-line format of Fogleman's database.

use super::flaw::is_vehicle;
use super::grid::{SQUARE, assemble, is_square, take_walls};
use crate::diagnostic::Fault;
use crate::text::{Line, MAX_LINE, Word, quoted};
use crate::traffic::board::{Board, EMPTY_DRAWING, SIDE};

/// The word that is meant as the board in a line of the one-line format.
pub(crate) fn one_line_board<'a>(line: &Line<'a>) -> Option<Word<'a>> {
    line.words().take(2).find(|word| {
        let plain = word.text.iter().take(64).filter(|&&byte| is_square(byte)).count();
        word.text.len().abs_diff(SIDE * SIDE) <= SIDE && plain + 3 >= word.text.len()
    })
}

/// Whether a line starts with `#`, and is not a board whose first square is damaged.
pub(crate) fn is_comment(line: &Line) -> bool {
    line.words().next().is_some_and(|first| {
        first.text[0] == b'#'
            && first.text.len() <= MAX_LINE
            && one_line_board(line)
                .is_none_or(|board| board.offset != first.offset || board.text.len() != SIDE * SIDE)
    })
}

/// Refuses anything beside the board but numbers: one before it, and any number after it.
pub(crate) fn check_columns(line: &Line, board: Word, expected: &str) -> Result<(), Fault> {
    // Fogleman's enumerator adds the number of positions at each depth, parted by commas.
    match line.words().find(|word| word.offset != board.offset && word.number().is_none()) {
        Some(stray) => Err(line.fault(stray.offset, quoted(stray.text), expected)),
        None => Ok(()),
    }
}

pub(crate) fn read_one_line(line: &Line) -> Result<Board, Fault> {
    read_one_line_as(line, None)
}

/// `own_car` is a lower-case letter, in place of `A`.
pub(crate) fn read_one_line_as(line: &Line, own_car: Option<u8>) -> Result<Board, Fault> {
    const EXPECTED: &str = "`BOARD` or `MOVES BOARD [CLUSTER]`, where BOARD has 36 squares";
    let word = one_line_board(line).ok_or_else(|| line.unexpected(EXPECTED))?;
    check_columns(line, word, EXPECTED)?;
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
    let has_walls = own_car != Some(b'x');
    let doubtful: &[u8] = if !has_walls {
        b""
    } else if has(b"A") {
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
    let walls = take_walls(&mut drawing, |square| has_walls && square.eq_ignore_ascii_case(&b'x'));
    for square in
        drawing.as_flattened_mut().iter_mut().filter(|it| **it == b'o' || **it == b'O' && is_capital_empty)
    {
        *square = b'.';
    }
    assemble(drawing, own_car.unwrap_or(b'a'), walls)
        .map(|(board, _)| board)
        .map_err(|flaw| line.fault(word.offset + flaw.row * SIDE + flaw.column, flaw.found, flaw.expected))
}
