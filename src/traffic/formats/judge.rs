//! The judge's format: a count of the vehicles above six rows, and a 0 at the end.

use std::hint::select_unpredictable;

use super::clean_grid::six_rows;
use super::drawing::Drawing;
use super::own_car::{Source, board_of};
use crate::puzzle::Item;
use crate::text::{
    BlockShape, Cursor, Fault, Line, WarningKind, counted, eight_bytes, push_number,
};
use crate::traffic::scenario::Stored;
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::vehicle::Vehicle;

/// The most vehicles that the statement allows.
pub(crate) const CONTEST_VEHICLES: usize = 10;

pub(crate) const BLOCK: BlockShape<SIDE> = BlockShape {
    is_header: |line| count_of(line).is_some(),
    is_row,
    bad_header: |line| line.unexpected("a vehicle count, or 0 to end the input"),
};

#[inline]
pub(crate) fn count_of(line: &Line) -> Option<usize> {
    // Three or four zeros are an empty row of a narrow grid.
    line.only_word()
        .filter(|word| word.text.len() <= 4 && !matches!(word.text, b"000" | b"0000"))?
        .number()
        .map(|count| count as usize)
}

/// Whether a line is meant as a grid row, though it may be a damaged one.
pub(crate) fn is_row(line: &Line) -> bool {
    let length = line.squares().take(2 * SIDE).count();
    let plain = line.squares().take(length).filter(|&(_, byte)| is_square(byte)).count();
    length.abs_diff(SIDE) <= 2 && plain + 1 >= length
}

/// Whether a line is a row and not a short word.
pub(crate) fn is_unmistakable_row(line: &Line) -> bool {
    let is_dot = |&(_, byte): &(usize, u8)| byte == b'.';
    if !is_row(line) || !line.squares().take(SIDE - 1).any(|square| is_dot(&square)) {
        return false;
    }
    // A full stop after a word, as in `No. 12` or `Test.`, is not a row's.
    line.squares().count() == SIDE || line.squares().filter(is_dot).count() > 1
}

pub(crate) const SQUARE: &str = "a letter or `.`";

#[inline]
pub(crate) fn is_square(byte: u8) -> bool {
    (byte == b'.') | (byte | 0x20).is_ascii_lowercase()
}

/// The count of one or two digits that is a whole line at `start`, and the offset after that line.
#[inline(always)]
fn clean_count(cursor: &Cursor, start: usize) -> Option<(usize, usize)> {
    let [first, second, ..] = eight_bytes(cursor.rest(), start).to_le_bytes();
    let first = usize::from(first.wrapping_sub(b'0'));
    let second = usize::from(second.wrapping_sub(b'0'));
    let has_tens = (first == 1) & (second < 10);
    let count = select_unpredictable(has_tens, 10 + second, first);
    let end = start + 1 + usize::from(has_tens);
    let line_end = cursor.line_end_at(end)?;
    (first < 10).then_some((count, end + line_end.length))
}

/// The fast path: a board that needs no warning, with a next count or nothing below it.
#[inline]
pub(super) fn read_clean(cursor: &mut Cursor) -> Option<Packed> {
    let (count, first_row) = clean_count(cursor, 0)?;
    let (rows, end) = six_rows(cursor, first_row)?;
    // Any other line below may be a seventh row, which would make this board ambiguous.
    if clean_count(cursor, end).is_none() {
        let next = end + cursor.line_end_at(end).map_or(0, |blank_line| blank_line.length);
        if next < cursor.rest().len() && clean_count(cursor, next).is_none() {
            return None;
        }
    }
    let (board, vehicles) = Packed::from_drawing(rows, b'x', 0)?;
    let is_allowed = !cursor.strict || vehicles <= CONTEST_VEHICLES && board.has_judge_letters();
    if vehicles != count || !is_allowed {
        return None;
    }
    cursor.advance(end, 1 + SIDE);
    Some(board)
}

pub(super) fn read(own_car: Option<u8>, cursor: &mut Cursor) -> Item<Stored> {
    let header = cursor.ahead().next().unwrap_or_default();
    match BLOCK.rows(&header, cursor) {
        Ok(rows) => read_block(cursor, &header, &rows, own_car.unwrap_or(b'x')).into(),
        Err(error) => Item::Error(error),
    }
}

fn read_block(
    cursor: &mut Cursor,
    header: &Line,
    rows: &[Line; SIDE],
    own_letter: u8,
) -> Result<Stored, Fault> {
    let read = Drawing::of_rows(rows, SIDE, is_square, SQUARE).and_then(|mut drawing| {
        drawing.longest = 3;
        drawing.fold_case(own_letter);
        board_of(drawing, Source::Grid { exit_row: None }, Some(own_letter), None)
            .map_err(|flaw| flaw.in_rows(rows))
    });
    let stored = read.inspect_err(|_| cursor.skip_past(&rows[SIDE - 1]))?;
    let count = count_of(header).unwrap_or(0);
    let board = stored.board();
    cursor.accept(header, || count.to_string().into());
    if board.vehicles.len() != count {
        cursor.warn(WarningKind::VehicleCount, header, 0, || {
            format!(
                "the count is {count}, but the drawing has {}",
                counted(board.vehicles.len(), "vehicle")
            )
        });
    }
    if cursor.strict {
        check_limits(cursor, &board.vehicles, header, rows);
    }
    for line in rows {
        cursor.accept(line, || line.squares().map(|(_, mark)| mark.to_ascii_lowercase()).collect());
    }
    Ok(stored)
}

/// The statement allows ten vehicles, and letters them from `a` on.
fn check_limits(cursor: &mut Cursor, vehicles: &[Vehicle], header: &Line, rows: &[Line; SIDE]) {
    if vehicles.len() > CONTEST_VEHICLES {
        cursor.warn(WarningKind::Limit, header, 0, || {
            format!("found {} vehicles; expected at most {CONTEST_VEHICLES}", vehicles.len())
        });
    }
    let last = b'a' + vehicles.len() as u8 - 2;
    if let Some(stray) =
        vehicles[1..].iter().find(|vehicle| vehicle.letter().to_ascii_lowercase() > last)
    {
        let line = &rows[stray.row];
        cursor.warn(WarningKind::Limit, line, line.offset_of_square(stray.column), || {
            format!(
                "found `{}`; expected letters in sequence, from `a` to `{}`",
                stray.name, last as char
            )
        });
    }
}

/// Whether the format can hold the board under its own letters.
pub(crate) fn keeps_letters(board: &Packed) -> bool {
    board.walls == 0 && board.own_letter().eq_ignore_ascii_case(&b'x')
}

#[inline]
pub(crate) fn write(board: &Packed, out: &mut Vec<u8>) {
    push_number(out, board.vehicle_count() as u64);
    out.push(b'\n');
    for row in board.drawing {
        out.extend_from_slice(&row[..SIDE]);
        out.push(b'\n');
    }
}
