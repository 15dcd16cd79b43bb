//! The one-line format, with any square number of squares.

use super::drawing::{Row, assemble_facing_east, check_size};
use crate::diagnostic::Fault;
use crate::puzzle::BoardOptions;
use crate::text::{Line, Word};
use crate::traffic::formats::grid::{SQUARE, is_square};
use crate::traffic::formats::one_line::{check_columns, is_comment};
use crate::traffic::large::board::{LargeBoard, MAX_SIDE};

/// The word that is the board, if its length is a square number.
pub(crate) fn square_board<'a>(line: &Line<'a>) -> Option<Word<'a>> {
    line.words().take(2).find(|word| {
        let length = word.text.len();
        length >= 9
            && length.isqrt().pow(2) == length
            && word.text.iter().filter(|&&byte| is_square(byte)).count() + 1 >= length
    })
}

/// Whether these lines are such boards, and not the rows of a grid that is 9 or 16 wide.
pub(crate) fn is_unmistakable(head: &[Line], options: BoardOptions) -> bool {
    let own = options.own_car.unwrap_or(b'A');
    let is_board = |line: &Line| {
        square_board(line).is_some_and(|board| {
            let has_own_car =
                board.text.windows(2).any(|pair| pair[0] == pair[1] && pair[0].eq_ignore_ascii_case(&own));
            has_own_car && line.words().all(|word| word.offset == board.offset || word.number().is_some())
        })
    };
    let lines = || head.iter().filter(|line| !is_comment(line));
    let is_row = |line: &Line| line.only_word().is_some_and(|word| word.text.len() <= MAX_SIDE);
    lines().next().is_some_and(|first| {
        is_board(first) && (!is_row(first) || lines().take_while(|it| is_row(it)).all(is_board))
    })
}

pub(crate) fn read(line: &Line, word: Word, options: BoardOptions) -> Result<LargeBoard, Fault> {
    check_columns(line, word, "`BOARD`, or `NUMBER BOARD` and more numbers")?;
    let side = word.text.len().isqrt();
    check_size(line, (side, side), options)?;
    if let Some(at) = word.text.iter().position(|&byte| !is_square(byte)) {
        return Err(line.fault(word.offset + at, line.character_at(word.offset + at), SQUARE));
    }
    let own = options.own_car.unwrap_or(b'A');
    let mark = |(offset, &byte): (usize, &u8)| match byte {
        b'o' => (offset, b'.'),
        b'x' if !own.eq_ignore_ascii_case(&b'x') => (offset, b'#'),
        letter => (offset, letter),
    };
    let marks: Vec<_> = (word.offset..).zip(word.text).map(mark).collect();
    let rows: Vec<_> = marks.chunks(side).map(|marks| Row { line: *line, marks: marks.to_vec() }).collect();
    assemble_facing_east(&rows, own)
}
