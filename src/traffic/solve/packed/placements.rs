//! A board's states as single `u64`s, and all the moves of a state in a dozen instructions.
//!
//! Every position that a vehicle can reach (a *placement*) gets one bit, and a vehicle's placements
//! are adjacent bits, in order. A state has one bit set for each vehicle:
//!
//! ```text
//! vehicle      c      b       a     own car
//! state      0100   010   00010   0001
//! last       1000   100   10000   1000
//! ```
//!
//! A lane needs at most 6 bits, and 17 vehicles in 12 lanes need 65. But the own car's last
//! position is left out, since the way is clear before it gets there, and so 64 always do. A
//! vehicle that can never move needs none. Leaving a vehicle's bit unset takes it off the board.

use super::board::{EAST, Packed, starts};
use super::reach::{Extremes, Reach};
use crate::sys::bits;

/// The placements that a vehicle cannot slide into, because their leading square is taken.
///
/// A square holds one vehicle at most, so these masks can be kept up to date with XOR.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blocked {
    up: u64,
    down: u64,
}

impl std::ops::BitXor for Blocked {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self { up: self.up ^ other.up, down: self.down ^ other.down }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    /// What a vehicle blocks by standing here.
    pub blocks: Blocked,
    /// The placements that share a square with this one.
    pub overlaps: u64,
    /// All placements of the same vehicle.
    pub vehicle: u64,
}

/// The first, second and last square of a placement. For a car the last two are the same.
type Squares = [u8; 3];

pub(crate) struct Placements {
    table: [Placement; 64],
    squares: [Squares; 64],
    count: usize,
    /// The state that the board is in.
    pub start: u64,
    /// The first and the last placement of every vehicle.
    first: u64,
    last: u64,
    /// The placements that are in the way out, by the state's lowest four bits.
    in_the_way: [u64; 16],
}

impl Default for Placements {
    fn default() -> Self {
        let table = [Placement::default(); 64];
        Self {
            table,
            squares: [[0; 3]; 64],
            count: 0,
            start: 0,
            first: 0,
            last: 0,
            in_the_way: [0; 16],
        }
    }
}

impl std::ops::Index<u32> for Placements {
    type Output = Placement;

    #[inline]
    fn index(&self, bit: u32) -> &Placement {
        &self.table[bit as usize % 64]
    }
}

impl Placements {
    /// Fills the tables for a board whose way out is blocked, but not permanently.
    pub fn load(&mut self, board: &Packed, reach: &Reach) {
        let own_placements = self.add_board(board, reach, 1);
        let covering = self.finish();
        let mut in_the_way = [0; 4];
        let mut ahead = 0;
        for own in (0..own_placements).rev() {
            ahead |= covering[usize::from(self.squares[own][2] + 1) % 64];
            in_the_way[own] = ahead & !self.table[0].vehicle;
        }
        self.in_the_way =
            std::array::from_fn(|low_bits| in_the_way[low_bits.trailing_zeros() as usize % 4]);
    }

    /// Fills the tables with the own car's last position too, which leaves room for 16 vehicles.
    pub fn load_to_edge(&mut self, board: &Packed, reach: &Reach) {
        self.add_board(board, reach, 0);
        self.finish();
    }

    /// Starts a new list of vehicles. Call [`Placements::add`] for each, the own car first, and
    /// then `finish`.
    pub fn clear(&mut self) {
        self.count = 0;
        self.start = 0;
        self.first = 0;
        self.last = 0;
    }

    /// The own car stops `margin` squares before the edge. Returns the number of its placements.
    fn add_board(&mut self, board: &Packed, reach: &Reach, margin: u32) -> usize {
        self.clear();
        // Nothing stands east of the own car in its row, so it is that row's last vehicle.
        let own_square = board.own.trailing_zeros();
        let own_length = 2 + ((board.own >> (own_square + 2)) & 1) as u32;
        let own_low = (starts::<EAST>(reach.horizontal.low) & (0xFF << (own_square & !7))).ilog2();
        let edge = (own_square & !7) + 6;
        self.add::<EAST>(own_low, own_square, edge - own_length - margin, own_length);
        let own_placements = self.count;
        self.add_axis(board.east_links & !board.own, &reach.horizontal);
        self.add_axis(board.south_links, &reach.vertical);
        own_placements
    }

    /// Works out what each placement blocks. Returns the placements that cover each square.
    #[inline]
    pub fn finish(&mut self) -> [u64; 64] {
        // Stops the last vehicle from sliding into the unused bits.
        self.first |= 1u64.unbounded_shl(self.count as u32);

        let mut leading = [Blocked::default(); 64];
        let mut covering = [0u64; 64];
        let squares = self.squares[..self.count]
            .iter()
            .map(|squares| squares.map(|square| usize::from(square % 64)));
        for (bit, [tail, middle, head]) in squares.clone().enumerate() {
            leading[head].up |= 1 << bit;
            leading[tail].down |= 1 << bit;
            for square in [tail, middle, head] {
                covering[square] |= 1 << bit;
            }
        }
        for (placement, [tail, middle, head]) in self.table.iter_mut().zip(squares) {
            let [tail_blocks, middle_blocks, head_blocks] =
                [tail, middle, head].map(|square| leading[square]);
            placement.blocks = Blocked {
                up: tail_blocks.up | middle_blocks.up | head_blocks.up,
                down: tail_blocks.down | middle_blocks.down | head_blocks.down,
            };
            placement.overlaps = covering[tail] | covering[middle] | covering[head];
        }
        covering
    }

    fn add_axis<const STEP: u32>(&mut self, links: u64, extremes: &Extremes<STEP>) {
        let mut lows = starts::<STEP>(extremes.low);
        let mut highs = starts::<STEP>(extremes.high);
        for square in bits(starts::<STEP>(links)) {
            // Vehicles in a lane keep their order, so the lane's first unclaimed extremes are this
            // one's.
            let lane =
                if STEP == EAST { 0xFF << (square & !7) } else { 0x0101_0101_0101 << (square & 7) };
            let low = (lows & lane).trailing_zeros();
            let high = (highs & lane).trailing_zeros();
            lows ^= 1 << low;
            highs ^= 1 << high;
            if low < high {
                self.add::<STEP>(low, square, high, 2 + ((links >> (square + STEP)) & 1) as u32);
            }
        }
    }

    /// Adds a vehicle whose first square can be from `low` to `high`, and is `current` at the
    /// start.
    #[inline]
    pub fn add<const STEP: u32>(&mut self, low: u32, current: u32, high: u32, length: u32) {
        let base = self.count;
        let positions = ((high - low) / STEP + 1) as usize;
        let vehicle = ((1 << positions) - 1) << base;
        // Always five, which avoids a branch; the next vehicle overwrites the surplus.
        for (position, bit) in (base..64).take(5).enumerate() {
            let tail = low + position as u32 * STEP;
            self.squares[bit] =
                [tail, tail + STEP, tail + (length - 1) * STEP].map(|square| square as u8);
            self.table[bit].vehicle = vehicle;
        }
        self.start |= 1 << (base + ((current - low) / STEP) as usize);
        self.first |= 1 << base;
        self.last |= 1 << (base + positions - 1);
        self.count += positions;
    }

    pub fn blocked_in(&self, state: u64) -> Blocked {
        bits(state).fold(Blocked::default(), |blocked, bit| blocked ^ self[bit].blocks)
    }

    /// Every placement that one slide leads to.
    #[inline]
    pub fn moves(&self, state: u64, blocked: Blocked) -> u64 {
        // Upward, a carry runs from each vehicle's bit through its open placements.
        let open = !(blocked.up | self.first);
        let up = (open.wrapping_add(state << 1) ^ open) & open;
        let open = !(blocked.down | self.last);
        // Downward there is no carry, but a vehicle slides at most four squares.
        let one = (state >> 1) & open;
        let up_to_two = one | ((one >> 1) & open);
        let three_or_four = (up_to_two >> 2) & open & (open >> 1);
        up | up_to_two | three_or_four
    }

    /// Every placement that a slide of one square leads to.
    #[inline]
    pub fn steps(&self, state: u64, blocked: Blocked) -> u64 {
        let up = (state << 1) & !(blocked.up | self.first);
        let down = (state >> 1) & !(blocked.down | self.last);
        up | down
    }

    /// How far the own car is from its last placement.
    #[inline]
    pub fn steps_to_last(&self, state: u64) -> u32 {
        self.last.trailing_zeros() - state.trailing_zeros()
    }

    /// The state after a vehicle has slid to placement `to`.
    #[inline]
    pub fn after(&self, state: u64, to: u32) -> u64 {
        (state & !self[to].vehicle) | (1 << (to % 64))
    }

    /// The placement that the vehicle of placement `bit` has in `state`.
    #[inline]
    pub fn position(&self, state: u64, bit: u32) -> u32 {
        (state & self[bit].vehicle).trailing_zeros()
    }

    /// The placements on the squares between two ends of a slide, and perhaps on the ends' own.
    #[inline]
    pub fn passed_over(&self, from: u32, to: u32) -> u64 {
        // A slide is at most four squares long, so its middle placement covers the whole gap.
        self[(from + to) / 2].overlaps
    }

    /// The placements that would block the own car's way out in `state`.
    #[inline]
    pub fn in_the_way(&self, state: u64) -> u64 {
        self.in_the_way[state as usize % 16]
    }

    /// One bit for each vehicle that has a placement in `set`.
    #[inline]
    pub fn vehicles_in(&self, set: u64) -> u64 {
        ((set & !self.last).wrapping_add(!self.last) | set) & self.last
    }

    /// The east links and the south links of the vehicles of a state.
    #[inline]
    pub fn links(&self, state: u64) -> (u64, u64) {
        bits(state).fold((0, 0), |(east, south), bit| {
            let [tail, middle, head] = self.squares[bit as usize];
            let links = (1 << tail) | (u64::from(middle != head) << middle);
            if middle == tail + 1 { (east | links, south) } else { (east, south | links) }
        })
    }

    /// The first square of a placement.
    pub fn square(&self, bit: u32) -> u32 {
        self.squares[bit as usize][0].into()
    }
}
