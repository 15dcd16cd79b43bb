//! Reads boards: clean ones by whole rows, and the rest line by line.

use super::board::{Board, Drawing, EMPTY_DRAWING, SIDE};
use super::flaw::{Flaw, find_flaw, is_vehicle};
use super::layout::{Layout, bare_grid_height, is_row};
use crate::diagnostic::Fault;
use crate::puzzle::Item;
use crate::text::{BlockShape, Concern, Cursor, Line, Misfit, Word, counted};

/// The most vehicles that the statement allows.
pub(super) const CONTEST_VEHICLES: usize = 10;

pub(super) const BLOCK: BlockShape<SIDE> = BlockShape {
    is_header: |line| count_of(line).is_some(),
    is_row,
    bad_header: |line| line.unexpected("a vehicle count, or 0 to end the input"),
};

pub(super) fn count_of(line: &Line) -> Option<usize> {
    line.only_word().filter(|word| word.text.len() <= 4)?.number().map(|count| count as usize)
}

#[inline]
pub(super) fn read(layout: Layout, cursor: &mut Cursor) -> Item<Board> {
    if layout == Layout::Counted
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
    if cursor.strict && layout != Layout::Counted {
        cursor.remark(Concern::Spelling, &first, 0, || "found a board with no vehicle count above it".into());
    }
    match layout {
        Layout::Counted => match BLOCK.rows(&first, cursor) {
            Ok(rows) => read_counted(cursor, &first, count.unwrap_or(0), &rows).into(),
            Err(misfit) => Item::Misfit(misfit),
        },
        Layout::Bare => read_bare(cursor),
        Layout::OneLine => {
            cursor.skip_past(&first);
            read_one_line(&first).into()
        }
    }
}

fn read_counted(
    cursor: &mut Cursor,
    header: &Line,
    count: usize,
    rows: &[Line; SIDE],
) -> Result<Board, Fault> {
    let (board, vehicles) = read_grid(rows).inspect_err(|_| cursor.skip_past(&rows[SIDE - 1]))?;
    cursor.accept(header, || count.to_string().into());
    if vehicles != count {
        cursor.remark(Concern::VehicleCount, header, 0, || {
            format!("the count is {count}, but the drawing has {}", counted(vehicles, "vehicle"))
        });
    }
    if cursor.strict {
        hold_to_limits(cursor, &board, header, rows);
    }
    for (line, row) in rows.iter().zip(board.drawing) {
        cursor.accept(line, || row[..SIDE].to_ascii_lowercase());
    }
    Ok(board)
}

/// The statement allows ten vehicles, and letters them from `a` on.
fn hold_to_limits(cursor: &mut Cursor, board: &Board, header: &Line, rows: &[Line; SIDE]) {
    let vehicles = board.vehicles();
    if vehicles.len() > CONTEST_VEHICLES {
        cursor.remark(Concern::Limit, header, 0, || {
            format!("found {} vehicles; expected at most {CONTEST_VEHICLES}", vehicles.len())
        });
    }
    let last = b'a' + vehicles.len() as u8 - 2;
    if let Some(stray) = vehicles[1..].iter().find(|vehicle| vehicle.letter.to_ascii_lowercase() > last) {
        let line = &rows[stray.row];
        cursor.remark(Concern::Limit, line, line.offset_of_square(stray.column), || {
            format!(
                "found `{}`; expected letters in sequence, from `a` to `{}`",
                stray.letter as char, last as char
            )
        });
    }
}

fn read_bare(cursor: &mut Cursor) -> Item<Board> {
    let rows: arrayvec::ArrayVec<_, SIDE> = cursor.ahead().take(bare_grid_height(cursor.ahead()).0).collect();
    let last = rows.last().copied().unwrap_or_default();
    cursor.skip_past(&last);
    let Some(rows) = rows.first_chunk() else {
        let fault = match rows.iter().find(|line| !is_row(line)) {
            Some(line) => line.unexpected("a row of 6 squares"),
            None => last.fault(
                last.text.len(),
                format!("that the grid ends after {}", counted(rows.len(), "row")),
                "6 rows",
            ),
        };
        return Item::Misfit(if rows.len() > SIDE / 2 {
            Misfit::Damaged(fault)
        } else {
            Misfit::Stray(fault)
        });
    };
    read_grid(rows).map(|(board, _)| board).into()
}

const SQUARE: &str = "a letter or `.`";

pub(super) fn is_square(byte: u8) -> bool {
    byte == b'.' || byte.is_ascii_alphabetic()
}

/// Reads six rows, and counts their vehicles.
pub(super) fn read_grid(rows: &[Line; SIDE]) -> Result<(Board, usize), Fault> {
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
fn assemble(drawing: Drawing, own_letter: u8, walls: u64) -> Result<(Board, usize), Flaw> {
    Board::from_drawing(drawing, own_letter, walls).ok_or(()).or_else(|()| {
        let first_spelling = |byte: u8| {
            *drawing.as_flattened().iter().find(|other| other.eq_ignore_ascii_case(&byte)).unwrap_or(&byte)
        };
        let folded = drawing.map(|row| row.map(first_spelling));
        Board::from_drawing(folded, own_letter, walls).ok_or_else(|| find_flaw(&folded, own_letter))
    })
}

/// The word that is meant as the board in a line of the one-line format.
pub(super) fn one_line_board<'a>(line: &Line<'a>) -> Option<Word<'a>> {
    line.words().take(2).find(|word| {
        let plain = word.text.iter().take(64).filter(|&&byte| is_square(byte)).count();
        word.text.len().abs_diff(SIDE * SIDE) <= SIDE && plain + 3 >= word.text.len()
    })
}

fn read_one_line(line: &Line) -> Result<Board, Fault> {
    const EXPECTED: &str = "`BOARD` or `MOVES BOARD [CLUSTER]`, where BOARD has 36 squares";
    let word = one_line_board(line).ok_or_else(|| line.unexpected(EXPECTED))?;
    let mut others = line.words().filter(|other| other.offset != word.offset).enumerate();
    if let Some((_, stray)) = others.find(|(index, other)| *index > 1 || other.number().is_none()) {
        return Err(line.fault(stray.offset, crate::text::quoted(stray.text), EXPECTED));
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
