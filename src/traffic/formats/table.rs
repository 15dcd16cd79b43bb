//! The CSV format: a header, and a vehicle on each line.
//!
//! The course's own columns hold no size, no walls and no exit. Two more columns let a table hold
//! any board under its own names: `size`, such as `7x9`, and `exit`, such as `west 3`. With `exit`
//! the first vehicle is the own car, and a row whose car is `#` is a wall.

use super::cells::{cells, column, integer, split_into};
use super::drawing::check_size;
use super::listed::{place, read_vehicle};
use crate::picture::Side;
use crate::text::{Cursor, Fault, Line, WarningKind, Word, quoted};
use crate::traffic::board::{Exit, MAX_SIDE, Position};
use crate::traffic::options::BoardOptions;
use crate::traffic::options::Format;
use crate::traffic::vehicle::{MAX_NAME, Vehicle, name_from};

const WALL: &[u8] = b"#";
const COLUMNS: [&str; 5] = ["car", "orientation", "col", "row", "length"];
/// The one column that stands for `col` and `row` where `y` counts upward.
const POINT: [&str; 2] = ["x,y", "x, y"];

/// Whether a line names most of the columns.
pub(crate) fn is_header(line: &Line) -> bool {
    // This spares splitting the many lines that are short or have no words.
    if line.text.iter().filter(|byte| byte.is_ascii_alphabetic()).count() < 9 {
        return false;
    }
    let header = cells(line);
    COLUMNS.iter().chain(&POINT).filter(|name| column(&header, &[name]).is_some()).count() >= 3
}

/// The different sizes in a text, such as the 9x9 of `Rushhour9x9_4.csv`.
fn sizes_in(text: &str) -> Vec<(usize, usize)> {
    let text = text.replace(['X', '×'], "x");
    let is_other = |character: char| !character.is_ascii_digit();
    let size_at = |(at, _): (usize, &str)| {
        let rows = text[..at].rsplit(is_other).next()?.parse().ok()?;
        let columns = text[at + 1..].split(is_other).next()?.parse().ok()?;
        Some((rows, columns))
    };
    let mut sizes: Vec<_> = text.match_indices('x').filter_map(size_at).collect();
    sizes.dedup();
    sizes
}

/// The size that a file's name gives, if it gives just one.
pub(crate) fn size_in_name(path: &str) -> Option<(usize, usize)> {
    if let [size] = sizes_in(path.rsplit(['/', '\\']).next()?)[..] { Some(size) } else { None }
}

/// Whether this line is the header of a table that does not hold its own size.
pub(crate) fn lacks_size(line: &Line) -> bool {
    is_header(line) && column(&cells(line), &["size"]).is_none()
}

/// `7x9`.
fn read_size(line: &Line, cell: Word) -> Result<(usize, usize), Fault> {
    let text = String::from_utf8_lossy(cell.text).replace(['X', '×'], "x");
    let size = text
        .split_once('x')
        .and_then(|(rows, columns)| rows.trim().parse().ok().zip(columns.trim().parse().ok()));
    size.ok_or_else(|| {
        line.fault(
            cell.offset,
            quoted(cell.text),
            "the board's size as ROWSxCOLUMNS, such as `6x6`",
        )
    })
}

/// `east 3`, where lanes count from 1.
fn read_exit(line: &Line, cell: Word, (rows, columns): (usize, usize)) -> Result<Exit, Fault> {
    let words: Vec<_> = Line { text: cell.text, ..*line }.words().collect();
    let exit = || {
        let [side, lane] = words[..] else { return None };
        let side = Side::ALL
            .into_iter()
            .find(|known| side.text.eq_ignore_ascii_case(known.name().as_bytes()))?;
        let lanes = if matches!(side, Side::East | Side::West) { rows } else { columns };
        let lane = (lane.number()? as usize).checked_sub(1).filter(|&lane| lane < lanes)?;
        Some(Exit { side, lane })
    };
    exit().ok_or_else(|| {
        let expected = format!(
            "an exit such as `west 2`: `east` or `west` and a row from 1 to \
            {rows}, or `north` or `south` and a column from 1 to {columns}"
        );
        line.fault(cell.offset, quoted(cell.text), expected)
    })
}

/// The value in a column that describes the whole board. Any rows may leave it empty, but the
/// others must agree.
fn shared_value<T: PartialEq>(
    rows: &[(Line, Vehicle)],
    place: Option<usize>,
    read: impl Fn(&Line, Word) -> Result<T, Fault>,
) -> Result<Option<T>, Fault> {
    let Some(place) = place else { return Ok(None) };
    let mut shared = None;
    for (line, _) in rows {
        let Some(&cell) = cells(line).get(place).filter(|cell| !cell.text.is_empty()) else {
            continue;
        };
        let value = read(line, cell)?;
        if shared.as_ref().is_some_and(|earlier| *earlier != value) {
            return Err(line.fault(
                cell.offset,
                quoted(cell.text),
                "the same as in the rows above",
            ));
        }
        shared = Some(value);
    }
    Ok(shared)
}

/// Where a header has each of [`COLUMNS`].
struct Header {
    places: [usize; 5],
    has_point: bool,
    size: Option<usize>,
    exit: Option<usize>,
    /// A line with more cells than this has slipped. A last column of remarks may hold any number.
    most_cells: usize,
}

impl Header {
    fn read(line: &Line) -> Result<Self, Fault> {
        let cells = cells(line);
        let point = column(&cells, &POINT);
        let mut places = [0; 5];
        for (place, name) in places.iter_mut().zip(COLUMNS) {
            let found = if point.is_some() && matches!(name, "col" | "row") {
                point
            } else {
                column(&cells, &[name])
            };
            *place = found.ok_or_else(|| {
                let expected = format!("`{}`", COLUMNS.join(","));
                line.fault(0, format!("a header with no column `{name}`"), expected)
            })?;
        }
        let most_cells = if places.contains(&(cells.len() - 1)) { cells.len() } else { usize::MAX };
        let [size, exit] = ["size", "exit"].map(|name| column(&cells, &[name]));
        let is_used = |cell: &&Word| {
            column(&[**cell], &[&COLUMNS[..], &POINT, &["size", "exit"]].concat()).is_some()
        };
        let is_repeated = |cell: &&Word| {
            cells.iter().any(|other| {
                other.offset < cell.offset && other.text.eq_ignore_ascii_case(cell.text)
            })
        };
        if let Some(cell) = cells.iter().filter(is_repeated).find(is_used) {
            return Err(line.fault(
                cell.offset,
                format!("a second column {}", quoted(cell.text)),
                "one",
            ));
        } else if point.is_some() && exit.is_some() {
            return Err(line.fault(0, "a column `exit` beside `x,y`", "`col` and `row` with it"));
        }
        Ok(Self { places, has_point: point.is_some(), size, exit, most_cells })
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
        if car.text == WALL && self.exit.is_some() {
            if integer(length.text) != Some(1) {
                return Err(line.fault(
                    length.offset,
                    quoted(length.text),
                    "1, since a wall is one square",
                ));
            }
            let place = |word: Word| usize::try_from(integer(word.text)?).ok()?.checked_sub(1);
            let (row, column) = place(row)
                .zip(place(column))
                .ok_or_else(|| line.unexpected("a wall's column and row"))?;
            return Ok(Vehicle::horizontal(row, column, 1));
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
pub(super) fn read(
    lines: &[Line],
    options: &BoardOptions,
    cursor: &mut Cursor,
) -> Result<Position, Fault> {
    let first = &lines[0];
    let header = Header::read(first)?;
    let mut listed = Vec::with_capacity(lines.len().min(MAX_SIDE * MAX_SIDE));
    let mut cells = Vec::with_capacity(COLUMNS.len());
    for line in &lines[1..] {
        // More vehicles than this must overlap.
        if listed.len() == MAX_SIDE * MAX_SIDE {
            break;
        }
        split_into(line, &mut cells);
        if !cells.is_empty() {
            listed.push((*line, header.read_vehicle(line, &cells)?));
        }
    }
    let own_size = shared_value(&listed, header.size, read_size)?;
    let size = own_size.or(options.size).ok_or_else(|| {
        first.error(
            0,
            "a CSV does not hold its board's size; pass ‹size›, or put one size such as \
            6x6 in the file's name",
        )
    })?;
    check_size(first, size, options)?;
    let exit = shared_value(&listed, header.exit, |line, cell| read_exit(line, cell, size))?;

    let walls: Vec<_> = listed.extract_if(.., |(_, vehicle)| vehicle.length == 1).collect();
    if exit.is_none() || listed.is_empty() || options.own_car.is_some() {
        put_own_car_first(&mut listed, options.own_car.unwrap_or(b'X'), first)?;
    }
    let (own_line, own) = &listed[0];
    if exit.is_none() && !own.is_horizontal {
        return Err(own_line.fault(0, "the own car standing vertically", "a horizontal one"));
    }
    rename_repeats(&mut listed, cursor)?;
    let vehicle_count = listed.len();
    listed.extend(walls);
    let mut board = place(listed, size)?;
    board.walls =
        board.vehicles.drain(vehicle_count..).map(|wall| (wall.row, wall.column)).collect();
    board.walls.sort_unstable();
    board.exit = exit.unwrap_or(board.exit);
    if !board.has_exit_in_line() {
        let faces_exit = |vehicle: &Vehicle| {
            Position { vehicles: vec![*vehicle], ..board.clone() }.has_exit_in_line()
        };
        if options.own_car.is_none()
            && board
                .vehicles
                .iter()
                .any(|vehicle| vehicle.name.eq_ignore_ascii_case("x") && faces_exit(vehicle))
        {
            let found = "an exit in line with `X`, and not with the first vehicle";
            return Err(first.fault(0, found, "the own car in the first row, or named by ‹own›"));
        }
        cursor.warn(WarningKind::Board, first, 0, || {
            "the exit is not in the own car's line, so the car is trapped".into()
        });
    }
    Ok(if header.has_point { board.mirrored() } else { board })
}

fn put_own_car_first(
    listed: &mut [(Line, Vehicle)],
    letter: u8,
    header: &Line,
) -> Result<(), Fault> {
    let find =
        |letter: u8| listed.iter().position(|(_, vehicle)| vehicle.name.as_bytes() == [letter]);
    let own = find(letter).or_else(|| find(letter ^ 0x20));
    let own = own.ok_or_else(|| {
        header.fault(0, "a board with no own car", format!("a vehicle `{}`", char::from(letter)))
    })?;
    listed[..=own].rotate_right(1);
    Ok(())
}

/// Gives a vehicle whose name an earlier one has a number after that name.
fn rename_repeats(listed: &mut [(Line, Vehicle)], cursor: &mut Cursor) -> Result<(), Fault> {
    for index in 1..listed.len() {
        let line = listed[index].0;
        let old = listed[index].1.name;
        match listed[..index].iter().position(|entry| entry.1.name == old) {
            None => {}
            Some(0) => return Err(line.fault(0, format!("a second own car `{old}`"), "one")),
            Some(_) => {
                let stem: String = old.chars().take(MAX_NAME - 3).collect();
                let mut numbered =
                    (2..).filter_map(|number| name_from(format!("{stem}{number}").as_bytes()));
                let new = numbered
                    .find(|new| listed.iter().all(|entry| !entry.1.name.eq_ignore_ascii_case(new)))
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

/// The name of a board's file, with its size where course programs look for it.
pub(crate) fn board_file_name(
    (rows, columns): (usize, usize),
    label: &str,
    format: Format,
) -> String {
    format!(
        "Rushhour{rows}x{columns}_{label}.{}",
        if format == Format::Csv { "csv" } else { "txt" }
    )
}
