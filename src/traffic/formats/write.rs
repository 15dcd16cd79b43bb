//! Letters boards as each format does, and writes them.

use crate::traffic::board::{Board, SIDE, Vehicle};

/// The letters of the statement: `x`, then `a` onward.
fn judge_letters() -> impl Iterator<Item = u8> {
    std::iter::once(b'x').chain(b'a'..b'x')
}

fn lettered(mut vehicles: Vec<Vehicle>, mut letters: impl Iterator<Item = u8>) -> Option<Board> {
    for vehicle in &mut vehicles {
        vehicle.letter = letters.next()?;
    }
    Board::from_vehicles(&vehicles)
}

/// The board of these vehicles, lettered in order as the statement does it, if it is legal.
pub(crate) fn in_sequence(vehicles: Vec<Vehicle>) -> Option<Board> {
    lettered(vehicles, judge_letters())
}

impl Board {
    /// The same board under other letters, which keep their order.
    fn relettered(&self, letters: impl Iterator<Item = u8>) -> Self {
        let mut vehicles = self.vehicles();
        vehicles[1..].sort_by_key(|vehicle| vehicle.letter);
        Self { walls: self.walls, ..lettered(vehicles, letters).expect("the same vehicles") }
    }

    /// Whether the judge's format can hold the board under its own letters.
    pub(crate) fn fits_judge_format(&self) -> bool {
        self.walls == 0 && self.own_letter().eq_ignore_ascii_case(&b'x')
    }

    pub(crate) fn with_judge_letters(&self) -> Self {
        self.relettered(judge_letters())
    }

    pub(crate) fn with_one_line_letters(&self) -> Self {
        self.relettered(b'A'..b'X')
    }

    pub(crate) fn write_rows(&self, out: &mut Vec<u8>) {
        for row in self.drawing {
            out.extend_from_slice(&row[..SIDE]);
            out.push(b'\n');
        }
    }

    /// Appends the 36 squares, with `x` for a wall.
    pub(crate) fn write_one_line(&self, empty: u8, out: &mut Vec<u8>) {
        let has_reserved_letter = self.drawing.as_flattened().iter().any(|letter| b"xXo".contains(letter));
        let keeps_letters = self.own_letter().eq_ignore_ascii_case(&b'a') && !has_reserved_letter;
        let board = if keeps_letters { *self } else { self.with_one_line_letters() };
        out.extend((0..SIDE * SIDE).map(|square| match board.drawing[square / SIDE][square % SIDE] {
            b'.' if board.is_wall(square / SIDE, square % SIDE) => b'x',
            b'.' => empty,
            letter => letter,
        }));
    }
}
