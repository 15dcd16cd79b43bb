//! The one-line format of Fogleman's database, with any square number of squares.

use super::drawing::{Drawing, Flaw, check_size, is_mark};
use super::judge::{SQUARE, is_square};
use super::own_car::{CANDIDATES, Signs, Source, board_of};
use crate::text::{Fault, Line, Lines, MAX_LINE, Word, quoted};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::BoardOptions;
use crate::traffic::scenario::Stored;
use crate::traffic::solve::packed::board::{Packed, SIDE};

/// The word that is meant as a 6×6 board, though it may be a damaged one.
pub(crate) fn near_usual_length<'a>(line: &Line<'a>) -> Option<Word<'a>> {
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
            && near_usual_length(line)
                .is_none_or(|board| board.offset != first.offset || board.text.len() != SIDE * SIDE)
    })
}

/// The word that is the board, if its length is a square number.
fn square_board<'a>(line: &Line<'a>) -> Option<Word<'a>> {
    line.words().take(2).find(|word| {
        let length = word.text.len();
        length >= 9
            && length.isqrt().pow(2) == length
            && (are_squares(word.text)
                || word.text.iter().filter(|&&byte| !is_square(byte)).count() == 1)
    })
}

/// This has no early exit, so that it compiles to vector instructions.
#[inline]
fn are_squares(text: &[u8]) -> bool {
    let (chunks, rest) = text.as_chunks::<16>();
    let are_all = |bytes: &[u8]| bytes.iter().fold(true, |all, &byte| all & is_square(byte));
    chunks.iter().all(|chunk| are_all(chunk)) && are_all(rest)
}

/// Whether these lines are such boards, and not the rows of a grid that is 9 or 16 wide.
pub(crate) fn is_unmistakable(head: &[Line], options: &BoardOptions) -> bool {
    let is_board_with = |line: &Line, own: u8| {
        square_board(line).is_some_and(|board| {
            let has_own_car = board
                .text
                .windows(2)
                .any(|pair| pair[0] == pair[1] && pair[0].eq_ignore_ascii_case(&own));
            has_own_car
                && line.words().all(|word| word.offset == board.offset || word.number().is_some())
        })
    };
    let is_row = |line: &Line| line.only_word().is_some_and(|word| word.text.len() <= MAX_SIDE);
    // A row that starts with a wall looks like a comment.
    let is_walled_row = |line: &Line| {
        is_row(line)
            && matches!(line.squares().count(), 9 | 16)
            && line.squares().all(|(_, byte)| is_mark(byte))
    };
    let lines = || head.iter().filter(|line| !is_comment(line) || is_walled_row(line));
    let Some(first) = lines().next() else { return false };
    // Boards share their own letter, and the rows of a grid do not. One grid has that letter in
    // both cases at most.
    let has_own_car = |own: u8| {
        let rows = lines().take_while(|line| is_row(line));
        let spellings = || rows.clone().map(|row| row.text.contains(&own.to_ascii_lowercase()));
        let is_one_grid =
            rows.clone().count() == 2 && spellings().filter(|&is_lower| is_lower).count() == 1;
        is_board_with(first, own) && !is_one_grid && rows.clone().all(|row| is_board_with(row, own))
    };
    options.own_car.map_or_else(|| CANDIDATES.iter().any(|&own| has_own_car(own)), has_own_car)
}

/// The board of a line, with `.` for its empty squares, and the word that it came from.
pub(super) fn drawing<'a>(
    line: &Line<'a>,
    options: &BoardOptions,
) -> Result<(Drawing, Word<'a>), Fault> {
    const EXPECTED: &str =
        "`BOARD` or `MOVES BOARD [CLUSTER]`, where BOARD has 36 squares or another square number";
    let word = square_board(line)
        .or_else(|| near_usual_length(line))
        .ok_or_else(|| line.unexpected(EXPECTED))?;
    // Fogleman's enumerator adds the number of positions at each depth, parted by commas.
    if let Some(stray) =
        line.words().find(|other| other.offset != word.offset && other.number().is_none())
    {
        return Err(line.fault(stray.offset, quoted(stray.text), EXPECTED));
    } else if !are_squares(word.text)
        && let Some(at) = word.text.iter().position(|&byte| !is_square(byte))
    {
        return Err(line.fault(word.offset + at, line.character_at(word.offset + at), SQUARE));
    }
    let side = word.text.len().isqrt();
    if side * side != word.text.len() {
        return Err(line.fault(
            word.offset,
            format!("a board of {} squares", word.text.len()),
            SIDE * SIDE,
        ));
    }
    check_size(line, (side, side), options)?;

    let mut drawing = Drawing::new(side);
    drawing.push_row(word.text);
    // `O` is the empty square in a line that has been put in upper case, and `X` is then the wall.
    let is_upper_cased =
        !drawing.has(b'o') && !drawing.has(b'.') && drawing.has(b'O') && !drawing.is_vehicle(b'O');
    if options.own_car.is_none() {
        check_one_meaning(&drawing, is_upper_cased).map_err(|flaw| fault(line, word, flaw))?;
    }
    drawing.clear(if is_upper_cased { b'O' } else { b'o' });
    if is_upper_cased && !options.own_car.is_some_and(|own| own.eq_ignore_ascii_case(&b'x')) {
        drawing.replace(b'X', b'#');
    }
    Ok((drawing, word))
}

fn fault(line: &Line, board: Word, flaw: Flaw) -> Fault {
    let offset = board.offset + flaw.row * board.text.len().isqrt() + flaw.column;
    line.fault(offset, flaw.found, flaw.expected)
}

/// `own_of_file` is the own letter that the file's first boards agree on.
pub(super) fn read(
    line: &Line,
    options: &BoardOptions,
    own_of_file: Option<u8>,
) -> Result<Stored, Fault> {
    let (drawing, word) = drawing(line, options)?;
    board_of(drawing, Source::Line, options.own_car, own_of_file)
        .map_err(|flaw| fault(line, word, flaw))
}

/// Refuses a line that has been put in one case, if its walls or its spaces could be a vehicle.
fn check_one_meaning(drawing: &Drawing, is_upper_cased: bool) -> Result<(), Flaw> {
    let mut doubtful = Vec::new();
    if is_upper_cased {
        doubtful.push(b'X');
    } else if !drawing.has_capitals() {
        let may_be_fogleman = Signs::of(drawing, Source::Line).has_candidate(b'a');
        if may_be_fogleman {
            doubtful.push(b'x');
        }
        if drawing.has(b'.') {
            doubtful.push(b'o');
        }
    }
    let Some(vehicle) = doubtful.iter().find_map(|&mark| drawing.vehicle(mark)) else {
        return Ok(());
    };
    let expected = "`A` for the own car, `x` for a wall and `o` or `.` for space, or ‹own›".into();
    Err(Flaw {
        row: vehicle.row,
        column: vehicle.column,
        found: format!("`{}`, which could be a vehicle", vehicle.name),
        expected,
    })
}

/// A 6×6 board of this project's own data.
pub(crate) fn known_board(text: &[u8]) -> Packed {
    match read(&Lines::line_at(text, 0, 1), &BoardOptions::default(), None) {
        Ok(Stored::Packed(board)) => board,
        _ => unreachable!("the data is tested"),
    }
}
