//! What the formats that list their vehicles share.

use std::ops::RangeInclusive;

use crate::diagnostic::Fault;
use crate::text::{Line, Word, counted, quoted};
use crate::traffic::board::Vehicle;
use crate::traffic::large::board::{Exit, LargeBoard, MAX_SIDE};

/// A field of a list, without its quotes. Commas, semicolons and spaces part the fields.
pub(crate) fn fields<'a>(line: &Line<'a>) -> Vec<Word<'a>> {
    let mut fields = Vec::new();
    for word in line.words() {
        let mut offset = word.offset;
        for text in word.text.split(|byte| b";\"".contains(byte)) {
            fields.extend((!text.is_empty()).then_some(Word { text, offset }));
            offset += text.len() + 1;
        }
    }
    fields
}

/// Reads a vehicle whose rows and columns count from `first`.
pub(super) fn read_vehicle(
    line: &Line,
    [axis, column, row, length]: [Word; 4],
    first: usize,
) -> Result<Vehicle, Fault> {
    let number = |word: Word, what: &str, range: RangeInclusive<usize>| {
        word.number().map(|number| number as usize).filter(|number| range.contains(number)).ok_or_else(|| {
            let expected = format!(
                "{what} from {} to {}; a board has at most {MAX_SIDE}x{MAX_SIDE} squares",
                range.start(),
                range.end()
            );
            line.fault(word.offset, quoted(word.text), expected)
        })
    };
    let is_horizontal = match axis.text {
        b"H" | b"h" => true,
        b"V" | b"v" => false,
        other => return Err(line.fault(axis.offset, quoted(other), "`H` or `V`")),
    };
    let places = first..=first + MAX_SIDE - 1;
    let (column, row) =
        (number(column, "a column", places.clone())? - first, number(row, "a row", places)? - first);
    Ok(Vehicle {
        is_horizontal,
        ..Vehicle::horizontal(row, column, number(length, "a length", 2..=MAX_SIDE)?)
    })
}

/// The board of these vehicles, each with its line and its name. The own car comes first.
pub(super) fn place(
    listed: Vec<(Line, Box<str>, Vehicle)>,
    (rows, columns): (usize, usize),
) -> Result<LargeBoard, Fault> {
    let mut owners = [[None; MAX_SIDE]; MAX_SIDE];
    for (index, (line, _, vehicle)) in listed.iter().enumerate() {
        for (row, column) in vehicle.squares() {
            if row >= rows || column >= columns {
                return Err(line.fault(
                    0,
                    "a vehicle that crosses the edge",
                    format!("one within {rows}x{columns} squares"),
                ));
            } else if let Some(other) = owners[row][column].replace(index) {
                let (earlier, later) =
                    if listed[other].0.number < line.number { (other, index) } else { (index, other) };
                let distance = counted((listed[later].0.number - listed[earlier].0.number) as usize, "line");
                return Err(listed[later].0.fault(
                    0,
                    format!("a vehicle that overlaps the one {distance} above"),
                    "a place that is free",
                ));
            }
        }
    }
    let (names, vehicles): (_, Vec<_>) = listed.into_iter().map(|(_, name, vehicle)| (name, vehicle)).unzip();
    Ok(LargeBoard { rows, columns, exit: Exit::ahead_of(vehicles[0]), vehicles, names, walls: Vec::new() })
}

/// `a` to `z`, then `aa`, `ab` and so on, without `x`.
pub(crate) fn serial_names() -> impl Iterator<Item = String> {
    let letters = || ('a'..='z').filter(|&letter| letter != 'x');
    letters()
        .map(String::from)
        .chain(letters().flat_map(move |first| letters().map(move |second| format!("{first}{second}"))))
}
