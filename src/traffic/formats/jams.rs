//! The jams format: a name, the side, a vehicle on each line, and a full stop.

use super::cells::{cells, split_into};
use super::drawing::check_size;
use super::judge::count_of;
use super::listed::{place, read_vehicle};
use crate::text::{Fault, Line};
use crate::traffic::board::Position;
use crate::traffic::options::BoardOptions;
use crate::traffic::vehicle::{Vehicle, serial_names};

#[inline]
pub(crate) fn is_end(line: &Line) -> bool {
    // Most lines show by their first byte that they are no full stop.
    !line.text.first().is_some_and(u8::is_ascii_alphanumeric)
        && line.only_word().is_some_and(|word| word.text == b".")
}

pub(crate) fn is_unmistakable(head: &[Line]) -> bool {
    let is_vehicle = |line: &Line| {
        let [column, _, axis, _] = cells(line)[..] else { return false };
        column.number().is_some() && matches!(axis.text, b"h" | b"v" | b"H" | b"V")
    };
    let [_name, side, rest @ ..] = head else { return false };
    count_of(side).is_some() && rest.iter().take(2).any(is_vehicle)
}

/// `lines` reach up to the full stop, and include it if there is one.
pub(crate) fn read(lines: &[Line], options: &BoardOptions) -> Result<Position, Fault> {
    const VEHICLE: &str = "`COLUMN ROW h|v LENGTH`, or `.` to end the board";
    let side_line = lines.get(1).unwrap_or(&lines[0]);
    let last = &lines[lines.len() - 1];
    let side = lines
        .get(1)
        .and_then(count_of)
        .ok_or_else(|| side_line.unexpected("a name, and below it the board's side"))?;
    check_size(side_line, (side, side), options)?;
    let has_full_stop = is_end(last);
    let vehicle_lines = lines[..lines.len() - usize::from(has_full_stop)].iter().skip(2);
    let mut listed = Vec::with_capacity(vehicle_lines.len());
    let mut cells = Vec::new();
    for (line, name) in vehicle_lines.zip(serial_names()) {
        split_into(line, &mut cells);
        let [column, row, axis, length] = cells[..] else {
            return Err(line.unexpected(VEHICLE));
        };
        listed
            .push((*line, Vehicle { name, ..read_vehicle(line, [axis, column, row, length], 0)? }));
    }
    if listed.is_empty() {
        return Err(last.fault(0, "a board with no own car", "`COLUMN ROW h|v LENGTH`"));
    }
    let board = place(listed, (side, side))?;
    // Without it, a file that was cut short would pass for an easier board.
    if has_full_stop {
        Ok(board)
    } else {
        Err(last.fault(last.text.len(), "the end of the input", VEHICLE))
    }
}
