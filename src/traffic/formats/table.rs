//! The CSV format: a header, and a vehicle on each line.

use super::cells::{cells, column};
use super::drawing::check_size;
use super::listed::{place, read_vehicle};
use crate::text::{Cursor, Fault, Line, WarningKind, Word, quoted};
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::BoardOptions;
use crate::traffic::vehicle::{MAX_NAME, Vehicle, name_from};

const COLUMNS: [&str; 5] = ["car", "orientation", "col", "row", "length"];
/// The one column that stands for `col` and `row` where `y` counts upward.
const POINT: [&str; 2] = ["x,y", "x, y"];

/// Whether a line names most of the columns.
pub(crate) fn is_header(line: &Line) -> bool {
    // This spares splitting the many lines that are short or have no words.
    let header = if line.text.iter().filter(|byte| byte.is_ascii_alphabetic()).count() < 9 {
        Vec::new()
    } else {
        cells(line)
    };
    COLUMNS.iter().chain(&POINT).filter(|name| column(&header, &[name]).is_some()).count() >= 3
}

/// The size that a file's name gives, as in `Rushhour9x9_4.csv`, and a warning if it gives another too.
pub(crate) fn size_in_name(path: &str) -> Option<((usize, usize), Option<String>)> {
    let name = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
    let is_other = |character: char| !character.is_ascii_digit();
    let size_at = |(at, _): (usize, &str)| {
        Some((
            name[..at].rsplit(is_other).next()?.parse().ok()?,
            name[at + 1..].split(is_other).next()?.parse().ok()?,
        ))
    };
    let mut sizes = name.match_indices('x').filter_map(size_at);
    let (rows, columns): (usize, usize) = sizes.next()?;
    let doubt = sizes.find(|&other| other != (rows, columns)).map(|other| {
        format!("the file's name gives {rows}x{columns} and {}x{}; {rows}x{columns} is used, unless you pass --size", other.0, other.1)
    });
    Some(((rows, columns), doubt))
}

/// Where a header has each of [`COLUMNS`].
struct Header {
    places: [usize; 5],
    has_point: bool,
    /// A line with more cells than this has slipped. A last column of remarks may hold any number.
    most_cells: usize,
}

impl Header {
    fn read(line: &Line) -> Result<Self, Fault> {
        let (cells, expected) = (cells(line), format!("`{}`", COLUMNS.join(",")));
        let (point, mut places) = (column(&cells, &POINT), [0; 5]);
        for (place, name) in places.iter_mut().zip(COLUMNS) {
            let found = point.filter(|_| matches!(name, "col" | "row")).or_else(|| column(&cells, &[name]));
            *place =
                found.ok_or_else(|| line.fault(0, format!("a header with no column `{name}`"), &expected))?;
        }
        let most_cells = if places.contains(&(cells.len() - 1)) { cells.len() } else { usize::MAX };
        Ok(Self { places, has_point: point.is_some(), most_cells })
    }

    fn read_vehicle(&self, line: &Line, cells: &[Word]) -> Result<Vehicle, Fault> {
        let is_filled = |&place: &usize| cells.get(place).is_some_and(|cell| !cell.text.is_empty());
        if cells.len() > self.most_cells || !self.places.iter().all(is_filled) {
            return Err(line.unexpected("the fields that the header names"));
        }
        let [car, axis, mut column, mut row, length] = self.places.map(|place| cells[place]);
        if self.has_point {
            let words: Vec<_> = Line { text: row.text, ..*line }.words().collect();
            let &[x, y] = &words[..] else {
                return Err(line.fault(row.offset, quoted(row.text), "`\"X,Y\"`"));
            };
            [column, row] = [x, y].map(|word| Word { offset: row.offset + word.offset, ..word });
        }
        let name = name_from(car.text).ok_or_else(|| {
            line.fault(
                car.offset,
                quoted(car.text),
                format!("a name of at most {MAX_NAME} letters and digits"),
            )
        })?;
        Ok(Vehicle { name, ..read_vehicle(line, [axis, column, row, length], 1)? })
    }
}

/// `lines` reach up to the next header.
pub(super) fn read(lines: &[Line], options: &BoardOptions, cursor: &mut Cursor) -> Result<Position, Fault> {
    let (first, header) = (&lines[0], Header::read(&lines[0])?);
    let rows = lines[1..].iter().map(|line| (line, cells(line))).filter(|(_, cells)| !cells.is_empty());
    // More vehicles than this must overlap.
    let rows =
        rows.take(MAX_SIDE * MAX_SIDE).map(|(line, cells)| Ok((*line, header.read_vehicle(line, &cells)?)));
    let mut listed = rows.collect::<Result<Vec<_>, Fault>>()?;
    let own_letter = options.own_car.unwrap_or(b'X');
    let own = [own_letter, own_letter ^ 0x20]
        .into_iter()
        .find_map(|letter| listed.iter().position(|it| it.1.name.as_bytes() == [letter]))
        .ok_or_else(|| {
            first.fault(0, "a board with no own car", format!("a vehicle `{}`", char::from(own_letter)))
        })?;
    listed[..=own].rotate_right(1);
    if !listed[0].1.is_horizontal {
        return Err(listed[0].0.fault(0, "the own car standing vertically", "a horizontal one"));
    }
    rename_repeats(&mut listed, cursor)?;
    let side = listed
        .iter()
        .flat_map(|it| it.1.squares())
        .map(|(row, column)| row.max(column) + 1)
        .max()
        .unwrap_or(0);
    let size = options.size.unwrap_or((side, side));
    check_size(first, size, options)?;
    let board = place(listed, size)?;
    if options.size.is_none() {
        cursor.warn(WarningKind::Board, first, 0, || {
            format!("the file's name gives no size, so the board is taken as {side}x{side}; pass --size if it is larger")
        });
    }
    Ok(if header.has_point { board.mirrored() } else { board })
}

/// Gives a vehicle whose name an earlier one has a number after that name.
fn rename_repeats(listed: &mut [(Line, Vehicle)], cursor: &mut Cursor) -> Result<(), Fault> {
    for index in 1..listed.len() {
        let (line, old) = (listed[index].0, listed[index].1.name);
        match listed[..index].iter().position(|it| it.1.name == old) {
            None => {}
            Some(0) => return Err(line.fault(0, format!("a second own car `{old}`"), "one")),
            Some(_) => {
                let stem: String = old.chars().take(MAX_NAME - 3).collect();
                let mut numbered = (2..).filter_map(|number| name_from(format!("{stem}{number}").as_bytes()));
                let new = numbered
                    .find(|new| listed.iter().all(|it| !it.1.name.eq_ignore_ascii_case(new)))
                    .unwrap_or(old);
                listed[index].1.name = new;
                cursor.warn(WarningKind::Board, &line, 0, || {
                    format!("a second vehicle is named `{old}`, so it is called `{new}` here")
                });
            }
        }
    }
    Ok(())
}
