//! Reads the next board: clean judge text as whole words, and other text line by line.

use super::grid::{BLOCK, assemble_grid, count_of, read_drawing};
use super::layout::{Format, Layout};
use super::one_line::{is_comment, read_one_line_as};
use crate::diagnostic::Fault;
use crate::puzzle::Item;
use crate::text::{Cursor, Line, WarningKind, counted};
use crate::traffic::board::{Board, SIDE};

/// The most vehicles that the statement allows.
pub(crate) const CONTEST_VEHICLES: usize = 10;

#[inline]
pub(crate) fn read(layout: Layout, cursor: &mut Cursor) -> Item<Board> {
    if layout.format == Format::Counted
        && layout.own_car.is_none()
        && !cursor.strict
        && let Some(board) = read_clean(cursor)
    {
        return Item::Scenario(board);
    }
    read_by_lines(layout, cursor)
}

/// The fast path: a board just as the judge writes it, with LF or CRLF, and with a next count below it.
#[inline]
fn read_clean(cursor: &mut Cursor) -> Option<Board> {
    let text: &[u8; 64] = cursor.rest().first_chunk()?;
    let has_tens = text[0] == b'1' && text[1].is_ascii_digit();
    let digits = 1 + usize::from(has_tens);
    let count = 10 * usize::from(has_tens) + usize::from(text[digits - 1].wrapping_sub(b'0'));
    let (line_end, width) = if text[digits] == b'\r' { (0x0A0D, 2) } else { (0x0A, 1) };
    let word =
        |at: usize| u64::from_le_bytes(*text[at..].first_chunk().expect("64 bytes hold a whole board"));
    let mismatch = |word: u64| (word ^ line_end) & ((1 << (8 * width)) - 1);

    let first_row = digits + width;
    let mut ragged = mismatch(word(digits));
    let drawing = std::array::from_fn(|index| {
        let row = word(first_row + index * (SIDE + width));
        ragged |= mismatch(row >> 48);
        (row & 0xFFFF_FFFF_FFFF).to_le_bytes()
    });
    let length = first_row + SIDE * (SIDE + width);
    // A seventh row would make this board ambiguous; no row has two digits or line ends in front.
    let is_closed = text[length].is_ascii_digit() & matches!(text[length + 1], b'0'..=b'9' | b'\n' | b'\r');
    let (board, vehicles) = Board::from_drawing(drawing, b'x', 0)?;
    (ragged == 0 && is_closed && text[digits - 1].is_ascii_digit() && vehicles == count).then(|| {
        cursor.advance(length, 1 + SIDE);
        board
    })
}

#[inline(never)]
fn read_by_lines(layout: Layout, cursor: &mut Cursor) -> Item<Board> {
    let first = cursor.ahead().next().unwrap_or_default();
    let count = count_of(&first);
    if count == Some(0) {
        cursor.accept(&first, || b"0".into());
        return Item::Terminator;
    }
    if cursor.strict && layout.format != Format::Counted {
        cursor.warn(WarningKind::Format, &first, 0, || "found a board with no vehicle count above it".into());
    }
    match layout.format {
        Format::Counted => match BLOCK.rows(&first, cursor) {
            Ok(rows) => {
                read_counted(cursor, &first, count.unwrap_or(0), &rows, layout.own_car.unwrap_or(b'x')).into()
            }
            Err(error) => Item::Error(error),
        },
        Format::Bare => super::bare::read(cursor, layout.own_car),
        Format::OneLine => {
            cursor.skip_past(&first);
            if is_comment(&first) { Item::Comment } else { read_one_line_as(&first, layout.own_car).into() }
        }
    }
}

fn read_counted(
    cursor: &mut Cursor,
    header: &Line,
    count: usize,
    rows: &[Line; SIDE],
    own_letter: u8,
) -> Result<Board, Fault> {
    let read = read_drawing(rows)
        .and_then(|drawing| assemble_grid(drawing, own_letter).map_err(|flaw| flaw.in_rows(rows)));
    let (board, vehicles) = read.inspect_err(|_| cursor.skip_past(&rows[SIDE - 1]))?;
    cursor.accept(header, || count.to_string().into());
    if vehicles != count {
        cursor.warn(WarningKind::VehicleCount, header, 0, || {
            format!("the count is {count}, but the drawing has {}", counted(vehicles, "vehicle"))
        });
    }
    if cursor.strict {
        check_limits(cursor, &board, header, rows);
    }
    for (line, row) in rows.iter().zip(board.drawing) {
        cursor.accept(line, || row[..SIDE].to_ascii_lowercase());
    }
    Ok(board)
}

/// The statement allows ten vehicles, and letters them from `a` on.
fn check_limits(cursor: &mut Cursor, board: &Board, header: &Line, rows: &[Line; SIDE]) {
    let vehicles = board.vehicles();
    if vehicles.len() > CONTEST_VEHICLES {
        cursor.warn(WarningKind::Limit, header, 0, || {
            format!("found {} vehicles; expected at most {CONTEST_VEHICLES}", vehicles.len())
        });
    }
    let last = b'a' + vehicles.len() as u8 - 2;
    if let Some(stray) = vehicles[1..].iter().find(|vehicle| vehicle.letter.to_ascii_lowercase() > last) {
        let line = &rows[stray.row];
        cursor.warn(WarningKind::Limit, line, line.offset_of_square(stray.column), || {
            format!(
                "found `{}`; expected letters in sequence, from `a` to `{}`",
                stray.letter as char, last as char
            )
        });
    }
}
