//! The CSV format: a header, and a vehicle on each line.

use super::drawing::check_size;
use super::listed::{fields, place, read_vehicle};
use crate::diagnostic::Fault;
use crate::puzzle::BoardOptions;
use crate::text::{Cursor, Line, WarningKind, quoted};
use crate::traffic::board::Vehicle;
use crate::traffic::large::board::{LargeBoard, MAX_SIDE};

const COLUMNS: [&str; 5] = ["car", "orientation", "col", "row", "length"];
const MAX_NAME: usize = 8;

/// Where a header has each of [`COLUMNS`]. Other columns may follow them.
pub(crate) fn columns_of(line: &Line) -> Option<[usize; 5]> {
    let fields: Vec<_> = fields(line).into_iter().take(COLUMNS.len()).collect();
    let places = COLUMNS
        .iter()
        .filter_map(|name| fields.iter().position(|field| field.text.eq_ignore_ascii_case(name.as_bytes())));
    places.collect::<Vec<_>>().try_into().ok()
}

/// The size that a file's name gives, as in `Rushhour9x9_4.csv`.
pub(crate) fn size_in_name(path: &str) -> Option<(usize, usize)> {
    let name = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
    let is_other = |character: char| !character.is_ascii_digit();
    name.match_indices('x').find_map(|(at, _)| {
        Some((
            name[..at].rsplit(is_other).next()?.parse().ok()?,
            name[at + 1..].split(is_other).next()?.parse().ok()?,
        ))
    })
}

/// `lines` reach up to the next header.
pub(crate) fn read(lines: &[Line], options: BoardOptions, cursor: &mut Cursor) -> Result<LargeBoard, Fault> {
    let (header, expected) = (&lines[0], format!("`{}`", COLUMNS.join(",")));
    let columns = columns_of(header).ok_or_else(|| header.unexpected(&expected))?;
    let has_more = fields(header).len() > COLUMNS.len();
    let mut listed: Vec<(Line, Box<str>, Vehicle)> = Vec::new();
    // More vehicles than this must overlap.
    for line in lines[1..].iter().filter(|line| !fields(line).is_empty()).take(MAX_SIDE * MAX_SIDE) {
        // An empty cell would shift the later ones into its place.
        let has_gap = line
            .text
            .split(|byte| b",;\t".contains(byte))
            .take(COLUMNS.len())
            .any(|cell| cell.trim_ascii().is_empty());
        let fields = Some(fields(line))
            .filter(|fields| {
                fields.len() == COLUMNS.len() && !has_more
                    || fields.len() >= COLUMNS.len() && has_more && !has_gap
            })
            .ok_or_else(|| line.unexpected(format!("the fields {expected}")))?;
        let [car, place @ ..] = columns.map(|column| fields[column]);
        let is_name = |name: &&str| {
            name.chars().count() <= MAX_NAME && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        let name = str::from_utf8(car.text).ok().filter(is_name);
        let name = name.ok_or_else(|| {
            line.fault(
                car.offset,
                quoted(car.text),
                format!("a name of at most {MAX_NAME} letters and digits"),
            )
        })?;
        if listed.iter().any(|(_, other, _)| **other == *name) {
            return Err(line.fault(car.offset, format!("a second vehicle `{name}`"), "a new name"));
        }
        listed.push((*line, name.into(), read_vehicle(line, place, 1)?));
    }
    let own_letter = options.own_car.unwrap_or(b'X');
    let own = [own_letter, own_letter ^ 0x20]
        .into_iter()
        .find_map(|letter| listed.iter().position(|it| it.1.as_bytes() == [letter]));
    let own = own.ok_or_else(|| {
        header.fault(0, "a board with no own car", format!("a vehicle `{}`", char::from(own_letter)))
    })?;
    listed[..=own].rotate_right(1);
    if !listed[0].2.is_horizontal {
        return Err(listed[0].0.fault(0, "the own car standing vertically", "a horizontal one"));
    }
    let side = listed
        .iter()
        .flat_map(|it| it.2.squares())
        .map(|(row, column)| row.max(column) + 1)
        .max()
        .unwrap_or(0);
    let size = options.size.unwrap_or((side, side));
    check_size(header, size, options)?;
    let board = place(listed, size)?;
    if options.size.is_none() {
        cursor.warn(WarningKind::Board, header, 0, || {
            format!("the file's name gives no size, so the board is taken as {side}x{side}; pass --size if it is larger")
        });
    }
    Ok(board)
}
