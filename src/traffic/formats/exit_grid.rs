//! The exit grid: a size, a count of the other vehicles, and a drawing with `K` outside it for the exit.

use super::drawing::{Drawing, MARK, check_size, is_mark, wrong_width};
use super::judge::count_of;
use crate::picture::Side;
use crate::text::{Cursor, Fault, Line, WarningKind, counted};
use crate::traffic::board::{Exit, MAX_SIDE, Position};
use crate::traffic::options::BoardOptions;

/// One line of the drawing: each mark, after its offset in the line.
struct Row<'a> {
    line: Line<'a>,
    marks: Vec<(usize, u8)>,
}

impl<'a> Row<'a> {
    fn read(line: &Line<'a>) -> Result<Self, Fault> {
        match line.squares().find(|&(_, byte)| !is_mark(byte)) {
            Some((offset, _)) => Err(line.fault(offset, line.character_at(offset), MARK)),
            None => Ok(Self { line: *line, marks: line.squares().collect() }),
        }
    }

    fn offset(&self, column: usize) -> usize {
        self.marks.get(column).map_or(self.line.text.len(), |mark| mark.0)
    }
}

/// The rows and the columns that a line gives.
pub(crate) fn declared_size(line: &Line) -> Option<(usize, usize)> {
    let mut numbers = line.words().map(|word| word.number().map(|number| number as usize));
    let size = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(size)
}

pub(crate) fn is_unmistakable(head: &[Line]) -> bool {
    let is_drawn = |line: &Line| {
        line.text.iter().any(|&byte| b".#".contains(&byte) || byte.is_ascii_alphabetic())
    };
    matches!(head, [size, next, rest @ ..] if declared_size(size).is_some() && (count_of(next).is_some() || is_drawn(next))
        && rest.len() >= usize::from(count_of(next).is_some()) && rest.iter().take(1).all(is_drawn))
}

/// `lines` reach up to the next board.
pub(crate) fn read(
    lines: &[Line],
    options: &BoardOptions,
    cursor: &mut Cursor,
) -> Result<Position, Fault> {
    let header = &lines[0];
    let (height, width) =
        declared_size(header).ok_or_else(|| header.unexpected("`ROWS COLUMNS`"))?;
    check_size(header, (height, width), options)?;
    let count_line = lines.get(1).unwrap_or(header);
    let count = count_of(count_line)
        .ok_or_else(|| count_line.unexpected("the number of vehicles beside the own car"))?;
    let mut rows =
        lines[2..].iter().take(MAX_SIDE + 3).map(Row::read).collect::<Result<Vec<_>, _>>()?;
    let (exit, exit_line, exit_offset) =
        take_exit(&mut rows, (height, width), &lines[lines.len() - 1])?;
    if let Some(row) = rows.iter().find(|row| row.marks.len() != width) {
        return Err(wrong_width(&row.line, row.offset(width), row.marks.len(), width));
    }
    if rows.len() != height {
        let line = rows.get(height).map_or(&lines[lines.len() - 1], |row| &row.line);
        return Err(line.fault(0, format!("a grid of {}", counted(rows.len(), "row")), height));
    }
    let drawing = Drawing::new(width, rows.iter().flat_map(|row| &row.marks).map(|mark| mark.1));
    let board = drawing.assemble(options.own_car.unwrap_or(b'P')).map_err(|flaw| {
        rows[flaw.row].line.fault(rows[flaw.row].offset(flaw.column), flaw.found, flaw.expected)
    })?;
    let board = Position { exit, ..board };
    let may_lack_indent = exit_offset == 0 && matches!(exit.side, Side::North | Side::South);
    if may_lack_indent && !board.own_car().is_horizontal && !board.has_exit_in_line() {
        let found = "a `K` at the start of its line, which may have lost its indent";
        return Err(exit_line.fault(
            0,
            found,
            "it in the own car's column, or the whole drawing indented",
        ));
    }
    if board.vehicles.len() != count + 1 {
        cursor.warn(WarningKind::VehicleCount, count_line, 0, || {
            format!(
                "the count is {count}, but the drawing has {} beside the own car",
                counted(board.vehicles.len() - 1, "vehicle")
            )
        });
    }
    if !board.has_exit_in_line() {
        cursor.warn(WarningKind::Board, &exit_line, exit_offset, || {
            "the exit is not in the own car's line, so the car is trapped".into()
        });
    }
    Ok(board)
}

/// Removes the exit from the rows, and returns it with its line and its offset there.
fn take_exit<'a>(
    rows: &mut Vec<Row<'a>>,
    (height, width): (usize, usize),
    last: &Line,
) -> Result<(Exit, Line<'a>, usize), Fault> {
    let places_of = |letter: u8| {
        let all = rows
            .iter()
            .enumerate()
            .flat_map(|(index, row)| (0..row.marks.len()).map(move |column| (index, column)));
        all.filter(|&(row, column)| rows[row].marks[column].1 == letter).collect::<Vec<_>>()
    };
    let places = Some(places_of(b'K'))
        .filter(|places| !places.is_empty())
        .unwrap_or_else(|| places_of(b'k'));
    let (index, column) = match places[..] {
        [] => {
            return Err(last.fault(
                last.text.len(),
                "a board with no exit",
                "one `K` outside the grid",
            ));
        }
        [place] => place,
        [_, (row, column), ..] => {
            return Err(rows[row].line.fault(
                rows[row].marks[column].0,
                "a second exit",
                "one `K`, outside the grid",
            ));
        }
    };
    let (line, length) = (rows[index].line, rows[index].marks.len());
    let offset = rows[index].marks.remove(column).0;
    let is_alone = length == 1
        || rows.len() == height + 1 && rows[index].marks.iter().all(|mark| mark.1 == b'.');
    let exit = if is_alone && rows.len() > 1 && (index == 0 || index + 1 == rows.len()) {
        rows.remove(index);
        let (side, beside) =
            if index == 0 { (Side::North, &rows[0]) } else { (Side::South, &rows[index - 1]) };
        let indent =
            |line: &Line, offset| String::from_utf8_lossy(&line.text[..offset]).chars().count();
        beside
            .marks
            .iter()
            .position(|mark| indent(&beside.line, mark.0) == indent(&line, offset))
            .map(|lane| Exit { side, lane })
    } else if length == width + 1 && (column == 0 || column == width) {
        Some(Exit { side: if column == 0 { Side::West } else { Side::East }, lane: index })
    } else {
        None
    };
    let exit = exit.ok_or_else(|| {
        line.fault(
            offset,
            "an exit that is not just outside the grid",
            "`K` beside a row, or above or below a column",
        )
    })?;
    Ok((exit, line, offset))
}
