//! Bounds the positions of each vehicle, which may already prove a board trapped.
//!
//! A vehicle's range starts as its position. The squares that it covers from everywhere in its
//! range are *pinned*. Each range then grows up to the nearest pinned square, wall or edge, and as
//! far as its neighbours in the lane can make room. When none grows, no move leaves a range: the
//! first that did would enter a square that is still covered.

use arrayvec::ArrayVec;

use crate::traffic::board::{MAX_SIDE, Position};

pub(super) const MAX_VEHICLES: usize = MAX_SIDE * MAX_SIDE / 2;

/// A vehicle in a few bytes, with the positions from `low` to `high` that no moves can take it out
/// of.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct Mover {
    pub is_horizontal: bool,
    pub lane: u8,
    pub length: u8,
    pub start: u8,
    pub low: u8,
    pub high: u8,
}

impl Mover {
    /// Its lane among all the columns and then all the rows.
    #[inline(always)]
    pub fn line(&self) -> usize {
        (usize::from(self.is_horizontal) * MAX_SIDE + usize::from(self.lane)) % (2 * MAX_SIDE)
    }

    /// The line that crosses its lane at a place.
    #[inline(always)]
    pub fn line_across(&self, place: u8) -> usize {
        (usize::from(!self.is_horizontal) * MAX_SIDE + usize::from(place)) % (2 * MAX_SIDE)
    }
}

/// Every vehicle of a board whose exit is in the east, in the board's order. `None` proves the
/// board trapped.
pub(crate) fn movers_of(board: &Position) -> Option<ArrayVec<Mover, MAX_VEHICLES>> {
    let mut movers = ArrayVec::<_, MAX_VEHICLES>::new();
    // For each line, a bit for each place that is pinned by anything but its own vehicles.
    let mut pinned = [1u32 << board.rows; 2 * MAX_SIDE];
    pinned[MAX_SIDE..].fill(1 << board.columns);
    for &(row, column) in &board.walls {
        pinned[column] |= 1 << row;
        pinned[MAX_SIDE + row] |= 1 << column;
    }
    let mut starts = [0u32; 2 * MAX_SIDE];
    let mut starting_at = [[0u8; MAX_SIDE]; 2 * MAX_SIDE];
    for (index, vehicle) in (0..).zip(&board.vehicles) {
        let start = vehicle.position() as u8;
        let mover = Mover {
            is_horizontal: vehicle.is_horizontal,
            lane: vehicle.lane() as u8,
            length: vehicle.length as u8,
            start,
            low: start,
            high: start,
        };
        for place in start..start + mover.length {
            pinned[mover.line_across(place)] |= 1 << mover.lane;
        }
        starts[mover.line()] |= 1 << start;
        starting_at[mover.line()][usize::from(start)] = index;
        movers.push(mover);
    }

    // The lines whose vehicles may have more room than when they were last looked at.
    let mut changed = u32::MAX;
    let mut next_line = 0;
    while changed != 0 {
        next_line = (next_line + changed.rotate_right(next_line).trailing_zeros()) % u32::BITS;
        changed &= !(1 << next_line);
        let line = next_line as usize;
        let mut members = ArrayVec::<(usize, u8), { MAX_SIDE / 2 }>::new();
        let mut floor = 0;
        for start in crate::sys::bits(starts[line].into()) {
            let index = usize::from(starting_at[line][start as usize % MAX_SIDE]);
            let low =
                floor.max((u32::BITS - (pinned[line] & ((1 << start) - 1)).leading_zeros()) as u8);
            floor = low + movers[index].length;
            members.push((index, low));
        }
        let mut ceiling = MAX_SIDE as u8;
        for &(index, low) in members.iter().rev() {
            let mover = &mut movers[index];
            let room = (pinned[line] >> (mover.start + mover.length)).trailing_zeros() as u8;
            let high = (mover.start + room).min(ceiling - mover.length);
            ceiling = high;
            let pins = |low: u8, high: u8| ((1u32 << (low + mover.length)) - 1) >> high << high;
            for place in crate::sys::bits((pins(mover.low, mover.high) & !pins(low, high)).into()) {
                let across = mover.line_across(place as u8);
                pinned[across] &= !(1 << mover.lane);
                changed |= 1 << across;
            }
            mover.low = low;
            mover.high = high;
        }
    }
    (usize::from(movers[0].high + movers[0].length) == board.columns).then_some(movers)
}
