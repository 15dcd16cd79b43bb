//! The jams format: a name, the side, a vehicle on each line, and a full stop.

use super::cells::cells;
use super::drawing::check_size;
use super::judge::count_of;
use super::listed::{place, read_vehicle};
use crate::text::{Fault, Line};
use crate::traffic::board::Position;
use crate::traffic::options::BoardOptions;
use crate::traffic::vehicle::{Vehicle, serial_names};

pub(crate) fn is_end(line: &Line) -> bool {
    line.only_word().is_some_and(|word| word.text == b".")
}

pub(crate) fn is_unmistakable(head: &[Line]) -> bool {
    let is_vehicle = |line: &Line| matches!(cells(line)[..], [column, _, axis, _] if column.number().is_some() && matches!(axis.text, b"h" | b"v" | b"H" | b"V"));
    matches!(head, [_, side, rest @ ..] if count_of(side).is_some() && rest.iter().take(2).any(is_vehicle))
}

/// `lines` reach up to the full stop, and include it if there is one.
pub(crate) fn read(lines: &[Line], options: &BoardOptions) -> Result<Position, Fault> {
    const VEHICLE: &str = "`COLUMN ROW h|v LENGTH`, or `.` to end the board";
    let (side_line, last) = (lines.get(1).unwrap_or(&lines[0]), &lines[lines.len() - 1]);
    let side = lines
        .get(1)
        .and_then(count_of)
        .ok_or_else(|| side_line.unexpected("a name, and below it the board's side"))?;
    check_size(side_line, (side, side), options)?;
    let mut listed = Vec::new();
    for (line, name) in lines[2..].iter().filter(|line| !is_end(line)).zip(serial_names()) {
        let [column, row, axis, length] = cells(line)[..] else {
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
    if is_end(last) {
        Ok(board)
    } else {
        Err(last.fault(last.text.len(), "the end of the input", VEHICLE))
    }
}
