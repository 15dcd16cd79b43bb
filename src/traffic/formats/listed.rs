//! What the formats that list their vehicles share.

use std::ops::RangeInclusive;

use super::cells::integer;
use crate::text::{Fault, Line, Word, counted, quoted};
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::vehicle::Vehicle;

/// Reads a vehicle whose rows and columns count from `first`.
pub(super) fn read_vehicle(
    line: &Line,
    [axis, column, row, length]: [Word; 4],
    first: usize,
) -> Result<Vehicle, Fault> {
    let number = |word: Word, what: &str, range: RangeInclusive<usize>| {
        let number = integer(word.text).and_then(|number| usize::try_from(number).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let cause = match (number, range.start()) {
                (Some(0), 1) => "rows and columns count from 1 in this format".into(),
                _ => format!("a board has at most {MAX_SIDE}x{MAX_SIDE} squares"),
            };
            line.fault(
                word.offset,
                quoted(word.text),
                format!("{what} from {} to {}; {cause}", range.start(), range.end()),
            )
        })
    };
    let is_horizontal = match axis.text {
        b"H" | b"h" => true,
        b"V" | b"v" => false,
        other => return Err(line.fault(axis.offset, quoted(other), "`H` or `V`")),
    };
    let places = first..=first + MAX_SIDE - 1;
    let column = number(column, "a column", places.clone())? - first;
    let row = number(row, "a row", places)? - first;
    Ok(Vehicle {
        is_horizontal,
        ..Vehicle::horizontal(row, column, number(length, "a length", 2..=MAX_SIDE)?)
    })
}

/// The board of these vehicles, each with its line. The own car comes first.
pub(super) fn place(
    listed: Vec<(Line, Vehicle)>,
    (rows, columns): (usize, usize),
) -> Result<Position, Fault> {
    // A board is full before it has 256 vehicles.
    let mut owners = [[None::<u8>; MAX_SIDE]; MAX_SIDE];
    for (index, (line, vehicle)) in listed.iter().enumerate() {
        for (row, column) in vehicle.squares() {
            if row >= rows || column >= columns {
                return Err(line.fault(
                    0,
                    "a vehicle that crosses the edge",
                    format!("one within {rows}x{columns} squares"),
                ));
            } else if let Some(other) = owners[row][column].replace(index as u8) {
                let other = usize::from(other);
                let (earlier, later) = if listed[other].0.number < line.number {
                    (other, index)
                } else {
                    (index, other)
                };
                let distance =
                    counted((listed[later].0.number - listed[earlier].0.number) as usize, "line");
                return Err(listed[later].0.fault(
                    0,
                    format!("a vehicle that overlaps the one {distance} above"),
                    "a place that is free",
                ));
            }
        }
    }
    Ok(Position::unchecked((rows, columns), listed.iter().map(|&(_, vehicle)| vehicle).collect()))
}
