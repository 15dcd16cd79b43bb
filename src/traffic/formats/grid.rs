//! Bare grids: the rows of a board, with nothing above them.
//!
//! Blank lines part the boards. But with no `--size`, rows that are 6 wide are taken six at a time.

use super::clean_grid::CleanGrid;
use super::drawing::{Drawing, Flaw, MARK, check_size, is_mark};
use super::judge::{count_of, is_row};
use super::own_car::{CANDIDATES, Source, board_of, is_legal_grid};
use crate::puzzle::Item;
use crate::text::{Cursor, Fault, Line, Lines, ParseError, too_few_rows};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::BoardOptions;
use crate::traffic::scenario::Stored;
use crate::traffic::solve::packed::board::SIDE;

/// The grids that are looked at to tell a blank line inside a grid from a lost row.
const LOOKAHEAD: usize = 6;
const SIZE_ADVICE: &str =
    ". Rows that are 6 wide are taken six at a time; for another height, pass ‹size›";

/// The first of these lines, and those that stand directly below it.
fn block<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    let mut last = None;
    lines.take_while(move |line| {
        last.replace(line.number).is_none_or(|last| last + 1 == line.number)
            && line.only_word().is_none_or(|word| word.text != b"0")
    })
}

/// The row without the `>` that may mark the exit.
fn without_arrow<'a>(line: &Line<'a>) -> Line<'a> {
    Line { text: line.text.trim_ascii_end().strip_suffix(b">").unwrap_or(line.text), ..*line }
}

fn width(line: &Line) -> usize {
    without_arrow(line).squares().count()
}

fn is_grid_mark(byte: u8) -> bool {
    is_mark(byte) || byte == b'-' || byte == b'_'
}

/// The width that most of the first rows have.
fn usual_width(rows: &[Line]) -> usize {
    let widths: Vec<_> = rows.iter().take(SIDE).map(width).collect();
    widths
        .iter()
        .rev()
        .copied()
        .max_by_key(|&width| widths.iter().filter(|&&other| other == width).count())
        .unwrap_or(0)
}

/// Whether these lines start a grid that is not 6 wide.
fn has_other_width<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    let mut rows = block(lines).take(SIDE).peekable();
    if rows.peek().is_none_or(|first| width(first) == SIDE) {
        return false;
    }
    let rows: Vec<_> = rows.collect();
    let has_dots = rows.iter().any(|row| row.text.contains(&b'.'));
    // Beside dots, a line of dashes underlines a heading.
    let is_allowed = if has_dots { is_mark } else { is_grid_mark };
    let is_drawn = |row: &Line| without_arrow(row).squares().all(|(_, byte)| is_allowed(byte));
    let is_no_word =
        |row: &Line| row.text.contains(&b'.') || row.text.windows(2).any(|pair| pair[0] == pair[1]);
    let usual = usual_width(&rows);
    let first = &rows[0];
    // A first row of another width is a damaged one, unless it looks like a heading.
    let is_underline = has_dots && first.squares().all(|(_, byte)| b"-_".contains(&byte));
    let starts = width(first) == usual
        || width(first).abs_diff(usual) <= 2 && first.only_word().is_some() && is_no_word(first);
    let alike = rows.iter().filter(|row| width(row) == usual && is_drawn(row)).count();
    usual != SIDE
        && starts
        && !is_underline
        && alike >= 2
        && 2 * alike > rows.len()
        && rows.iter().any(is_no_word)
}

/// Whether an input that starts with these lines is certainly a bare grid of another width than 6,
/// and so no room and no maze.
pub(crate) fn is_unmistakable(head: &[Line], options: &BoardOptions) -> bool {
    const ROOM_WIDTH: usize = 5;
    let is_own = |byte: u8| {
        options.own_car.map_or(CANDIDATES.contains(&byte), |own| byte.eq_ignore_ascii_case(&own))
    };
    let has_own_car = |row: &Line| {
        let is_own = row.squares().map(|(_, byte)| is_own(byte));
        is_own.clone().zip(is_own.skip(1)).any(|(first, second)| first && second)
    };
    // The own car of a tall grid may lie below these lines.
    let is_no_other_puzzle =
        || usual_width(head) != ROOM_WIDTH && head.iter().all(|row| count_of(row).is_none());
    has_other_width(head.iter().copied())
        && (head.iter().any(has_own_car) && count_of(&head[1]).is_none() || is_no_other_puzzle())
}

/// Whether the first six of these lines are a legal 6×6 board.
pub(super) fn starts_with_six_rows(lines: &[Line], options: &BoardOptions) -> bool {
    let options = BoardOptions { size: None, ..*options };
    lines.get(..SIDE).is_some_and(|rows| is_board(rows, &options))
}

/// Whether these rows of six squares are a legal board, whichever of its candidates the own car is.
fn is_board(rows: &[Line], options: &BoardOptions) -> bool {
    drawing(rows, SIDE, options)
        .is_ok_and(|(drawing, source)| is_legal_grid(&drawing, source, options.own_car))
}

/// The drawing of the file's first grid, if these first lines hold all of it.
pub(super) fn first_drawing(head: &[Line], options: &BoardOptions) -> Option<(Drawing, Source)> {
    let extent = next_grid(head.iter().copied(), true, options);
    let rows = head.get(..extent.rows).filter(|rows| rows.len() < head.len())?;
    drawing(rows, usual_width(rows), options).ok()
}

/// The marks of a grid, with `.` for its empty squares.
fn drawing(
    rows: &[Line],
    columns: usize,
    options: &BoardOptions,
) -> Result<(Drawing, Source), Fault> {
    let bare: Vec<_> = rows.iter().take(MAX_SIDE).map(without_arrow).collect();
    let has_dots = bare.iter().any(|row| row.text.contains(&b'.'));
    let mut drawing =
        Drawing::of_rows(&bare, columns, if has_dots { is_mark } else { is_grid_mark }, MARK)?;
    check_size(&rows[0], (rows.len(), columns), options)?;
    if !has_dots && let Some(space) = space_mark(&drawing).map_err(|flaw| flaw.in_rows(rows))? {
        drawing.clear(space);
    }

    let mut marked = (0..bare.len()).filter(|&row| bare[row].text.len() != rows[row].text.len());
    let exit_row = marked.next();
    if let Some(second) = marked.next() {
        return Err(rows[second].fault(
            bare[second].text.len(),
            "a second `>`",
            "one, after the own car's row",
        ));
    }
    Ok((drawing, Source::Grid { exit_row }))
}

/// The mark of the empty squares in a grid with no dots. A full board has none.
fn space_mark(drawing: &Drawing) -> Result<Option<u8>, Flaw> {
    let flaw = |mark: u8, found: &str| {
        let (row, column) = drawing.first_square(mark);
        Flaw { row, column, found: found.into(), expected: "`.` for each empty square".into() }
    };
    if drawing.has(b'-') && drawing.has(b'_') {
        return Err(flaw(b'_', "both `-` and `_`"));
    }
    let space = b"-_o0"
        .iter()
        .copied()
        .find(|&mark| drawing.has(mark) && !(is_mark(mark) && drawing.is_vehicle(mark)));
    let stands_among_capitals =
        drawing.marks().iter().all(|mark| b"ox".contains(mark) || !mark.is_ascii_lowercase());
    if space.is_none() && drawing.has(b'o') && stands_among_capitals {
        return Err(flaw(b'o', "`o`, which could be a vehicle or empty squares"));
    }
    Ok(space)
}

/// `own_of_file` is the own letter that the file's first board settles.
fn read_rows(
    rows: &[Line],
    columns: usize,
    options: &BoardOptions,
    own_of_file: Option<u8>,
) -> Result<Stored, Fault> {
    let (drawing, source) = drawing(rows, columns, options)?;
    let stored = board_of(drawing, source, options.own_car, own_of_file)
        .map_err(|flaw| flaw.in_rows(rows))?;
    match source {
        Source::Grid { exit_row: Some(row) } if row != stored.board().own_car().row => {
            Err(rows[row].fault(
                without_arrow(&rows[row]).text.len(),
                "`>` in another row",
                "it after the own car's row",
            ))
        }
        _ => Ok(stored),
    }
}

pub(super) fn read(
    options: &BoardOptions,
    own_of_file: Option<u8>,
    cursor: &mut Cursor,
) -> Item<Stored> {
    let follows_blank = std::mem::take(&mut cursor.follows_blank);
    if let Some(CleanGrid { drawing, length, .. }) = CleanGrid::at(cursor, follows_blank, options) {
        let rows = drawing.rows();
        let source = Source::Grid { exit_row: None };
        if let Ok(stored) = board_of(drawing, source, options.own_car, own_of_file) {
            cursor.advance(length, rows);
            return Item::Scenario(stored);
        }
    }
    let extent = next_grid(cursor.ahead(), follows_blank, options);
    let rows: Vec<_> = cursor.ahead().take(extent.rows).collect();
    let last = rows[rows.len() - 1];
    cursor.skip_past(&last);
    let advised = |mut fault: Fault| {
        fault.message += SIZE_ADVICE;
        fault
    };
    if extent.is_six_wide && rows.len() != SIDE {
        let fault = match rows.iter().find(|line| !is_row(line) && width(line) != SIDE) {
            Some(line) => line.unexpected("a row of 6 squares"),
            None if rows.len() < SIDE => advised(too_few_rows(&last, rows.len(), SIDE)),
            None => advised(
                rows[0].error(0, format!("the grid has {} rows; it needs {SIDE}", rows.len())),
            ),
        };
        return Item::Error(if rows.len() > SIDE / 2 {
            ParseError::Damaged(fault)
        } else {
            ParseError::Stray(fault)
        });
    }
    let columns = if extent.is_six_wide {
        SIDE
    } else {
        options.size.map_or_else(|| usual_width(&rows), |size| size.1)
    };
    match read_rows(&rows, columns, options, own_of_file) {
        Ok(stored) => Item::Scenario(stored),
        Err(fault) if last.number - rows[0].number >= rows.len() as u64 => {
            Err(advised(fault)).into()
        }
        Err(fault) => Err(fault).into(),
    }
}

/// Where the next grid ends.
struct Extent {
    rows: usize,
    /// Whether it is one of the grids that must have six rows.
    is_six_wide: bool,
    /// Whether later grids were needed to decide it.
    has_looked_ahead: bool,
}

/// The length of the block that these lines start, if it could be one board that is 6 wide and over
/// 6 tall.
fn tall_block<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    options: &BoardOptions,
) -> Option<usize> {
    let count = block(lines.clone()).take(MAX_SIDE + 1).count();
    if !(SIDE + 1..=MAX_SIDE).contains(&count) {
        return None;
    }
    let rows: Vec<_> = lines.take(count).collect();
    // Two boards cannot be read as one, since they repeat the own car's letter.
    let may_be_one = !count.is_multiple_of(SIDE) || is_board(&rows, options);
    (may_be_one && rows.iter().all(|row| width(row) == SIDE)).then_some(count)
}

/// Six rows are read across blank lines too, if they end at one. If they do not, the grid may
/// instead be short. It then ends at the blank line, unless only reading across it makes the next
/// grids legal.
fn next_grid<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    follows_blank: bool,
    options: &BoardOptions,
) -> Extent {
    let extent = |rows: usize, is_six_wide| Extent {
        rows: rows.max(1),
        is_six_wide,
        has_looked_ahead: false,
    };
    if options.size.is_some() || has_other_width(lines.clone()) {
        return extent(
            block(lines).take(options.size.map_or(usize::MAX, |size| size.0)).count(),
            false,
        );
    } else if follows_blank && let Some(rows) = tall_block(lines.clone(), options) {
        return extent(rows, true);
    }
    let seen: Vec<_> = lines.clone().take(SIDE + 1).collect();
    let starts_block = |&index: &usize| seen[index].number != seen[index - 1].number + 1;
    let is_end = |line: &Line| count_of(line) == Some(0);
    let ends_block = seen.get(SIDE).is_none_or(|next| starts_block(&SIDE) || is_end(next));
    let gap = match (1..seen.len().min(SIDE)).rfind(starts_block) {
        Some(gap) if !ends_block => gap,
        _ => return extent(seen.len().min(SIDE), true),
    };
    let rows: Vec<_> =
        lines.take(gap + LOOKAHEAD * SIDE).take_while(|line| !is_end(line)).collect();
    let reaches_end = rows.len() < gap + LOOKAHEAD * SIDE;
    let are_legal = |rows: &[Line]| {
        let (grids, rest) = rows.as_chunks::<SIDE>();
        (rest.is_empty() || !reaches_end)
            && grids.iter().all(|grid| starts_with_six_rows(grid, options))
    };
    let reads_across = are_legal(&rows) && !rows.get(gap..).is_some_and(are_legal);
    Extent { has_looked_ahead: true, ..extent(if reads_across { SIDE } else { gap }, true) }
}

/// Passes clean grids from `start` on, up to the first blank line at or after `from`. Returns the
/// offset after the last of them that has a blank line below it.
fn pass_clean_grids(text: &[u8], start: usize, from: usize, options: &BoardOptions) -> usize {
    let mut cursor = Cursor::new(&text[start..]);
    while start + cursor.offset() < from
        && let Some(grid) = CleanGrid::at(&cursor, true, options)
        && let Some(blank_line) = grid.blank_line
    {
        cursor.advance(grid.length + blank_line.length, 0);
    }
    start + cursor.offset()
}

/// The start of the first grid at or after `from`. Rows are counted from the start of the text.
pub(super) fn next_start(text: &[u8], from: usize, options: &BoardOptions) -> Option<usize> {
    let mut lines = Lines::new(text).complete();
    let mut follows_blank = true;
    // A cut must not hide lines that an earlier grid looks ahead at.
    let mut rows_in_use = 0usize;
    loop {
        let start = lines.clone().next()?.start;
        if rows_in_use == 0
            && let end = pass_clean_grids(text, start, from, options)
            && end > start
        {
            lines = Lines::starting_from(text, end).complete();
            follows_blank = true;
            match lines.clone().next()? {
                next if next.start >= from => return Some(next.start),
                _ => continue,
            }
        }
        let grid = next_grid(lines.clone(), follows_blank, options);
        let last = lines.nth(grid.rows - 1)?;
        rows_in_use = if grid.has_looked_ahead { (LOOKAHEAD + 1) * SIDE } else { rows_in_use }
            .saturating_sub(grid.rows);
        let next = lines.clone().next()?;
        follows_blank = next.number != last.number + 1;
        // The text after a cut seems to follow a blank line, so a short rest of a block would seem
        // a tall board.
        let is_safe = || follows_blank || block(lines.clone()).nth(MAX_SIDE).is_some();
        if next.start >= from && rows_in_use == 0 && is_safe() {
            return Some(next.start);
        }
    }
}
