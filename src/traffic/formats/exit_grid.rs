//! The exit grid: a size, a count of the other vehicles, and a drawing with `K` outside it for the
//! exit.

use std::ops::Range;

use super::drawing::{Drawing, MARK, check_size, is_mark, wrong_width};
use super::judge::{count_of, is_square};
use crate::picture::Side;
use crate::text::{Cursor, Fault, Line, WarningKind, counted};
use crate::traffic::board::{Exit, MAX_SIDE, Position};
use crate::traffic::options::BoardOptions;
use crate::traffic::scenario::Stored;

/// One line of the drawing. Its marks are a part of a list that all rows share.
struct Row<'a> {
    line: &'a Line<'a>,
    marks: Range<usize>,
    /// Whether an exit stands before the marks.
    follows_exit: bool,
}

impl<'a> Row<'a> {
    fn read(line: &'a Line, marks: &mut Vec<u8>) -> Result<Self, Fault> {
        let start = marks.len();
        for word in line.words() {
            if let Some(place) = word.text.iter().position(|&byte| !is_mark(byte)) {
                let offset = word.offset + place;
                return Err(line.fault(offset, line.character_at(offset), MARK));
            }
            marks.extend_from_slice(word.text);
        }
        Ok(Self { line, marks: start..marks.len(), follows_exit: false })
    }

    /// Where the line has the mark of this column.
    fn offset(&self, column: usize) -> usize {
        self.line.offset_of_square(column + usize::from(self.follows_exit))
    }

    /// The characters that stand before the mark of this column.
    fn indent(&self, column: usize) -> usize {
        String::from_utf8_lossy(&self.line.text[..self.offset(column)]).chars().count()
    }
}

/// The exit, and where it is drawn.
struct DrawnExit<'a> {
    exit: Exit,
    line: &'a Line<'a>,
    column: usize,
}

/// The rows and the columns that a line gives.
#[inline]
pub(crate) fn declared_size(line: &Line) -> Option<(usize, usize)> {
    // Most rows show by their first byte that they are no size.
    if line.text.first().copied().is_some_and(is_square) {
        return None;
    }
    let mut numbers = line.words().map(|word| word.number().map(|number| number as usize));
    let size = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(size)
}

pub(crate) fn is_unmistakable(head: &[Line]) -> bool {
    let is_drawn = |line: &Line| {
        line.text.iter().any(|&byte| b".#".contains(&byte) || byte.is_ascii_alphabetic())
    };
    let [size, next, rest @ ..] = head else { return false };
    if declared_size(size).is_none() {
        false
    } else if count_of(next).is_some() {
        rest.first().is_some_and(is_drawn)
    } else {
        is_drawn(next) && rest.first().is_none_or(is_drawn)
    }
}

/// `lines` reach up to the next board.
pub(crate) fn read(
    lines: &[Line],
    options: &BoardOptions,
    cursor: &mut Cursor,
) -> Result<Stored, Fault> {
    let header = &lines[0];
    let (height, width) =
        declared_size(header).ok_or_else(|| header.unexpected("`ROWS COLUMNS`"))?;
    check_size(header, (height, width), options)?;
    let count_line = lines.get(1).unwrap_or(header);
    let count = count_of(count_line)
        .ok_or_else(|| count_line.unexpected("the number of vehicles beside the own car"))?;
    let last = &lines[lines.len() - 1];
    let mut marks = Vec::with_capacity((height + 1) * width + 1);
    let mut rows = Vec::with_capacity(height + 1);
    for line in lines.iter().skip(2).take(MAX_SIDE + 3) {
        rows.push(Row::read(line, &mut marks)?);
    }
    let drawn_exit = take_exit(&mut rows, &marks, (height, width), last)?;
    if let Some(row) = rows.iter().find(|row| row.marks.len() != width) {
        return Err(wrong_width(row.line, row.offset(width), row.marks.len(), width));
    }
    if rows.len() != height {
        let line = rows.get(height).map_or(last, |row| row.line);
        return Err(line.fault(0, format!("a grid of {}", counted(rows.len(), "row")), height));
    }
    let mut drawing = Drawing::new(width);
    for row in &rows {
        drawing.push_row(&marks[row.marks.clone()]);
    }
    let own_letter = options.own_car.unwrap_or(b'P');
    let exit = drawn_exit.exit;
    if let Some(board) = drawing.packed(own_letter)
        && exit == (Exit { side: Side::East, lane: board.own.trailing_zeros() as usize / 8 })
        && board.vehicle_count() == count + 1
    {
        return Ok(Stored::Packed(board));
    }
    let board = drawing.assemble(own_letter).map_err(|flaw| {
        let row = &rows[flaw.row];
        row.line.fault(row.offset(flaw.column), flaw.found, flaw.expected)
    })?;
    let board = Position { exit, ..board };
    let exit_offset = drawn_exit.line.offset_of_square(drawn_exit.column);
    let may_lack_indent = exit_offset == 0 && matches!(exit.side, Side::North | Side::South);
    if may_lack_indent && !board.own_car().is_horizontal && !board.has_exit_in_line() {
        let found = "a `K` at the start of its line, which may have lost its indent";
        let expected = "it in the own car's column, or the whole drawing indented";
        return Err(drawn_exit.line.fault(0, found, expected));
    }
    if board.vehicles.len() != count + 1 {
        cursor.warn(WarningKind::VehicleCount, count_line, 0, || {
            let found = counted(board.vehicles.len() - 1, "vehicle");
            format!("the count is {count}, but the drawing has {found} beside the own car")
        });
    }
    if !board.has_exit_in_line() {
        cursor.warn(WarningKind::Board, drawn_exit.line, exit_offset, || {
            "the exit is not in the own car's line, so the car is trapped".into()
        });
    }
    Ok(board.into())
}

/// The index of the row that has the exit, and its column there.
fn find_exit(rows: &[Row], marks: &[u8], last: &Line) -> Result<(usize, usize), Fault> {
    let letter = if memchr::memchr(b'K', marks).is_some() { b'K' } else { b'k' };
    let mut places = memchr::memchr_iter(letter, marks).map(|place| {
        let index = rows.partition_point(|row| row.marks.end <= place);
        (index, place - rows[index].marks.start)
    });
    let Some(first) = places.next() else {
        let expected = "one `K` outside the grid";
        return Err(last.fault(last.text.len(), "a board with no exit", expected));
    };
    if let Some((index, column)) = places.next() {
        let row = &rows[index];
        let expected = "one `K`, outside the grid";
        return Err(row.line.fault(row.offset(column), "a second exit", expected));
    }
    Ok(first)
}

/// Removes the exit from the rows.
fn take_exit<'a>(
    rows: &mut Vec<Row<'a>>,
    marks: &[u8],
    (height, width): (usize, usize),
    last: &Line,
) -> Result<DrawnExit<'a>, Fault> {
    let (index, column) = find_exit(rows, marks, last)?;
    let line = rows[index].line;
    let own_marks = &marks[rows[index].marks.clone()];
    let stands_among_dots = || own_marks.iter().filter(|&&mark| mark != b'.').count() == 1;
    let is_alone = own_marks.len() == 1 || rows.len() == height + 1 && stands_among_dots();
    let is_outer_row = rows.len() > 1 && (index == 0 || index + 1 == rows.len());

    let exit = if is_alone && is_outer_row {
        let indent = rows.remove(index).indent(column);
        let (side, beside) =
            if index == 0 { (Side::North, &rows[0]) } else { (Side::South, &rows[index - 1]) };
        let mut lanes = 0..beside.marks.len().min(MAX_SIDE + 1);
        lanes.find(|&lane| beside.indent(lane) == indent).map(|lane| Exit { side, lane })
    } else if own_marks.len() == width + 1 && column == 0 {
        rows[index].marks.start += 1;
        rows[index].follows_exit = true;
        Some(Exit { side: Side::West, lane: index })
    } else if own_marks.len() == width + 1 && column == width {
        rows[index].marks.end -= 1;
        Some(Exit { side: Side::East, lane: index })
    } else {
        None
    };
    let Some(exit) = exit else {
        let found = "an exit that is not just outside the grid";
        let expected = "`K` beside a row, or above or below a column";
        return Err(line.fault(line.offset_of_square(column), found, expected));
    };
    Ok(DrawnExit { exit, line, column })
}
