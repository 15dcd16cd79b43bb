//! Converts between bitboards and lists of vehicles.

use super::board::{EAST, EMPTY_ROWS, Packed, SIDE, SOUTH};
use crate::picture::Side;
use crate::sys::bits;
use crate::traffic::board::Position;
use crate::traffic::vehicle::{Vehicle, letter_name};

/// The letters of the statement: `x`, then `a` onward.
fn judge_letters() -> impl Iterator<Item = u8> {
    std::iter::once(b'x').chain(b'a'..b'x')
}

impl Packed {
    /// Draws vehicles with these letters, if they make a legal board. The first is the own car.
    pub(crate) fn drawn(
        vehicles: &[Vehicle],
        mut letters: impl Iterator<Item = u8>,
    ) -> Option<Self> {
        let mut drawing = EMPTY_ROWS;
        let mut own_letter = None;
        for vehicle in vehicles {
            let letter = letters.next()?;
            own_letter.get_or_insert(letter.to_ascii_lowercase());
            for (row, column) in vehicle.squares() {
                *drawing.get_mut(row)?.get_mut(column).filter(|square| **square == b'.')? = letter;
            }
        }
        Some(Self::from_drawing(drawing, own_letter?, 0)?.0)
    }

    /// The board of these vehicles, lettered in order as the statement does it, if it is legal.
    pub(crate) fn in_sequence(vehicles: &[Vehicle]) -> Option<Self> {
        Self::drawn(vehicles, judge_letters())
    }

    /// Whether the own car is `x`, and the other letters run from `a` with no gap.
    #[inline(always)]
    pub(crate) fn has_judge_letters(&self) -> bool {
        let letters = bits(self.starts() & !self.own)
            .fold(0u64, |all, at| all | (1 << (self.letter_at(at) & 63)));
        let in_sequence = ((1 << (self.vehicle_count() - 1)) - 1) << (b'a' & 63);
        letters == in_sequence && self.own_letter() == b'x'
    }

    /// The same board under the statement's letters, which keep their order.
    #[inline]
    pub(crate) fn with_judge_letters(&self) -> Self {
        if self.has_judge_letters() {
            *self
        } else {
            Position::from(self).packed().expect("the same board")
        }
    }

    /// The vehicle whose first square is this one.
    #[inline]
    fn vehicle_at(&self, square: u32) -> Vehicle {
        let is_horizontal = (self.east_links >> square) & 1 == 1;
        let (links, step) =
            if is_horizontal { (self.east_links, EAST) } else { (self.south_links, SOUTH) };
        Vehicle {
            name: letter_name(self.letter_at(square)),
            row: square as usize / 8,
            column: square as usize % 8,
            length: 2 + ((links >> (square + step)) & 1) as usize,
            is_horizontal,
        }
    }

    /// The own car, then the others in reading order.
    pub(crate) fn vehicles(&self) -> Vec<Vehicle> {
        let starts = bits(self.starts() & self.own).chain(bits(self.starts() & !self.own));
        starts.map(|square| self.vehicle_at(square)).collect()
    }

    /// The own car, then the others in the order of their letters.
    fn vehicles_by_letter(&self) -> Vec<Vehicle> {
        // The low six bits of a letter keep its order, so a set of bits sorts the letters.
        let mut letters = 0u64;
        let mut start_of_letter = [0u8; 64];
        for square in bits(self.starts() & !self.own) {
            let letter = self.letter_at(square) & 63;
            letters |= 1 << letter;
            start_of_letter[usize::from(letter)] = square as u8;
        }
        // An unlettered board has a dot for every letter.
        if self.own_letter() == b'.' {
            return self.vehicles();
        }
        let mut vehicles = Vec::with_capacity(self.vehicle_count());
        vehicles.push(self.vehicle_at(self.own.trailing_zeros()));
        for letter in bits(letters) {
            vehicles.push(self.vehicle_at(start_of_letter[letter as usize].into()));
        }
        vehicles
    }
}

impl From<&Packed> for Position {
    fn from(board: &Packed) -> Self {
        let vehicles = board.vehicles_by_letter();
        let walls =
            bits(board.walls).map(|square| (square as usize / 8, square as usize % 8)).collect();
        Self { walls, ..Self::unchecked((SIDE, SIDE), vehicles) }
    }
}

impl Position {
    /// The board facing east as bitboards, if it fits. Its letters are the statement's, in the
    /// order of the vehicles.
    pub(crate) fn packed(&self) -> Option<Packed> {
        if self.size() != (SIDE, SIDE) || !self.has_exit_in_line() {
            return None;
        }
        let board = if self.exit.side == Side::East { self } else { &self.facing_east() };
        let walls = board.walls.iter().map(|&(row, column)| 1 << (8 * row + column)).sum();
        Some(Packed { walls, ..Packed::in_sequence(&board.vehicles)? })
    }
}

/// The vehicles of a 6×6 board without walls after number `mover` has slid, if every square on its
/// way is free.
pub(crate) fn slide(vehicles: &[Vehicle], mover: usize, distance: isize) -> Option<Vec<Vehicle>> {
    let moved = vehicles[mover];
    let from = vehicles[mover].position();
    let to = from.checked_add_signed(distance).filter(|to| to + moved.length <= SIDE)?;
    let swept = Vehicle { length: moved.length + from.abs_diff(to), ..moved.at(from.min(to)) };
    let mask = |vehicle: &Vehicle| {
        vehicle.squares().map(|(row, column)| 1 << (8 * row + column)).sum::<u64>()
    };
    let others = vehicles.iter().map(mask).sum::<u64>() - mask(&moved);
    if others & mask(&swept) != 0 {
        return None;
    }
    let mut after = vehicles.to_vec();
    after[mover] = moved.at(to);
    Some(after)
}
