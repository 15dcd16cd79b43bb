//! The one-line format of Fogleman's database, with any square number of squares.

use super::drawing::{Drawing, Flaw, check_size};
use super::judge::{SQUARE, is_square};
use crate::text::{Cursor, Fault, Line, Lines, MAX_LINE, WarningKind, Word, quoted};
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
            && word.text.iter().filter(|&&byte| is_square(byte)).count() + 1 >= length
    })
}

/// Whether these lines are such boards, and not the rows of a grid that is 9 or 16 wide.
pub(crate) fn is_unmistakable(head: &[Line], options: &BoardOptions) -> bool {
    let is_own = |letter: u8| {
        options.own_car.map_or(b"AaX".contains(&letter), |own| letter.eq_ignore_ascii_case(&own))
    };
    let is_board = |line: &Line| {
        square_board(line).is_some_and(|board| {
            let has_own_car = board.text.windows(2).any(|pair| pair[0] == pair[1] && is_own(pair[0]));
            has_own_car && line.words().all(|word| word.offset == board.offset || word.number().is_some())
        })
    };
    let lines = || head.iter().filter(|line| !is_comment(line));
    let is_row = |line: &Line| line.only_word().is_some_and(|word| word.text.len() <= MAX_SIDE);
    lines().next().is_some_and(|first| {
        is_board(first) && (!is_row(first) || lines().take_while(|it| is_row(it)).all(is_board))
    })
}

pub(super) fn read(line: &Line, options: &BoardOptions, cursor: &mut Cursor) -> Result<Stored, Fault> {
    const EXPECTED: &str =
        "`BOARD` or `MOVES BOARD [CLUSTER]`, where BOARD has 36 squares or another square number";
    let word =
        square_board(line).or_else(|| near_usual_length(line)).ok_or_else(|| line.unexpected(EXPECTED))?;
    // Fogleman's enumerator adds the number of positions at each depth, parted by commas.
    if let Some(stray) = line.words().find(|other| other.offset != word.offset && other.number().is_none()) {
        return Err(line.fault(stray.offset, quoted(stray.text), EXPECTED));
    } else if let Some(at) = word.text.iter().position(|&byte| !is_square(byte)) {
        return Err(line.fault(word.offset + at, line.character_at(word.offset + at), SQUARE));
    }
    let side = word.text.len().isqrt();
    if side * side != word.text.len() {
        return Err(line.fault(word.offset, format!("a board of {} squares", word.text.len()), SIDE * SIDE));
    }
    check_size(line, (side, side), options)?;
    let offset = |row: usize, column: usize| word.offset + row * side + column;
    let fault = |flaw: Flaw| line.fault(offset(flaw.row, flaw.column), flaw.found, flaw.expected);
    let mut drawing = Drawing::new(side, word.text.iter().copied());

    // `O` is the empty square in a line that has been put in upper case.
    let is_upper_cased =
        !drawing.has(b'o') && !drawing.has(b'.') && matches!(drawing.vehicle(b'O'), Some(Err(_)));
    if options.own_car.is_none() {
        check_one_meaning(&drawing, is_upper_cased).map_err(fault)?;
    }
    drawing.replace(if is_upper_cased { b'O' } else { b'o' }, b'.');
    let horizontal = |mark: u8| drawing.vehicle(mark).and_then(Result::ok).filter(|it| it.is_horizontal);
    let own = match (options.own_car, horizontal(b'X')) {
        (Some(letter), _) => drawing.spelling(letter),
        // Vehicles that are lettered in sequence reach `X` only after `W`.
        (None, Some(other)) if drawing.has(b'W') && horizontal(b'A').is_some() => {
            cursor.warn(WarningKind::OwnCar, line, offset(other.row, other.column), || {
                "`A` is taken as the own car, but it could be `X`; pass --own A or --own X".into()
            });
            b'A'
        }
        (None, Some(_)) => b'X',
        (None, None) => b'A',
    };
    if own != b'x' {
        drawing.replace(b'x', b'#');
    }
    if own != b'X' && (is_upper_cased || !drawing.is_vehicle(b'X')) {
        drawing.replace(b'X', b'#');
    }
    drawing.assemble_facing_east(own).map_err(fault)
}

/// Refuses a line that has been put in one case, if its walls or its spaces could be a vehicle.
fn check_one_meaning(drawing: &Drawing, is_upper_cased: bool) -> Result<(), Flaw> {
    let doubtful: &[u8] = match () {
        () if is_upper_cased => b"X",
        () if drawing.has(b'A') || drawing.has(b'X') => b"",
        () if drawing.has(b'.') => b"xo",
        () => b"x",
    };
    let Some(it) = doubtful.iter().find_map(|&mark| drawing.vehicle(mark)?.ok()) else { return Ok(()) };
    let expected = "`A` for the own car, `x` for a wall and `o` or `.` for space, or --own".into();
    Err(Flaw {
        row: it.row,
        column: it.column,
        found: format!("`{}`, which could be a vehicle", it.name),
        expected,
    })
}

/// A 6×6 board of this project's own data.
pub(crate) fn known_board(text: &[u8]) -> Packed {
    match read(&Lines::line_at(text, 0, 1), &BoardOptions::default(), &mut Cursor::new(text)) {
        Ok(Stored::Packed(board)) => board,
        _ => unreachable!("the data is tested"),
    }
}
