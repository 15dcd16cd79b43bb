//! A board as bitboards.
//!
//! Square (row, column) is bit `8 * row + column`. The two spare bits of each row stop a shift from
//! wrapping into the next. A vehicle is stored as its *links*: its squares, less the last one.
//!
//! ```text
//! aa.b..      east: 1.....     south: ...1..
//! xxxb..            11....            ......
//! ```

use wide::u8x16;

use crate::bits::bits;

pub(super) const SIDE: usize = 6;
pub(super) const ALL_SQUARES: u64 = 0x3F3F_3F3F_3F3F;
/// The shift that moves a square one step east.
pub(super) const EAST: u32 = 1;
/// The shift that moves a square one step south.
pub(super) const SOUTH: u32 = 8;

/// The drawing of a board, a row in the first six bytes of each eight, and zeros in the rest.
pub(super) type Drawing = [[u8; 8]; SIDE];

pub(super) const EMPTY_DRAWING: Drawing = [*b"......\0\0"; SIDE];

/// A Traffic Jam board: up to 18 vehicles on 6×6 squares.
///
/// Parse one from any format that the engine reads; the count line and the final 0 may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) drawing: Drawing,
    pub(super) east_links: u64,
    pub(super) south_links: u64,
    /// The squares of the own car.
    pub(super) own: u64,
    pub(super) walls: u64,
}

/// A car or a truck, where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vehicle {
    pub(crate) letter: u8,
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) length: usize,
    pub(crate) is_horizontal: bool,
}

impl Vehicle {
    /// Its (row, column) pairs.
    pub(crate) fn squares(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.length).map(move |k| {
            if self.is_horizontal { (self.row, self.column + k) } else { (self.row + k, self.column) }
        })
    }

    /// The same vehicle `distance` squares east or south, if that is on the board.
    pub(crate) fn slid(mut self, distance: isize) -> Option<Self> {
        let along = if self.is_horizontal { &mut self.column } else { &mut self.row };
        *along = along.checked_add_signed(distance).filter(|start| start + self.length <= SIDE)?;
        Some(self)
    }
}

/// One move: a vehicle slides east or south, or for a negative distance west or north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) letter: u8,
    pub(super) distance: i8,
}

impl Move {
    /// The vehicle's letter, as the board spells it.
    pub fn vehicle(self) -> char {
        self.letter.into()
    }

    /// Squares east or south, or if negative west or north. The last move of a solution takes the own
    /// car wholly off the board.
    pub fn distance(self) -> i32 {
        self.distance.into()
    }
}

impl std::fmt::Display for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{:+}", self.vehicle(), self.distance)
    }
}

/// The squares at which a test of the drawing holds. `test` sees two rows at a time.
#[inline(always)]
fn squares_where(test: impl Fn(usize) -> u8x16) -> u64 {
    let pair = |row: usize| u64::from(test(row).to_bitmask()) << (8 * row);
    (pair(0) | pair(2) | pair(4)) & ALL_SQUARES
}

impl Board {
    /// Reads a drawing of letters and dots, with no branch on its contents but the final one. The own car
    /// is `own_letter` in either case. Returns the board and its number of vehicles, if it is legal.
    #[inline]
    pub(super) fn from_drawing(drawing: Drawing, own_letter: u8, walls: u64) -> Option<(Self, usize)> {
        let row = |index: usize| drawing.get(index).map_or(0, |&row| u64::from_le_bytes(row));
        let vector = |first: u64, second: u64| bytemuck::cast::<_, u8x16>([first.to_le(), second.to_le()]);
        let rows = |index| vector(row(index), row(index + 1));
        let folded = |index| rows(index) | u8x16::splat(0x20);

        let dots = squares_where(|at| rows(at).simd_eq(u8x16::splat(b'.')));
        let letters = squares_where(|at| {
            folded(at).max(u8x16::splat(b'a')).min(u8x16::splat(b'z')).simd_eq(folded(at))
        });
        let own = squares_where(|at| folded(at).simd_eq(u8x16::splat(own_letter)));
        let east_links =
            letters & squares_where(|at| rows(at).simd_eq(vector(row(at) >> 8, row(at + 1) >> 8)));
        let south_links = letters & squares_where(|at| rows(at).simd_eq(rows(at + 1)));

        let board = Self { drawing, east_links, south_links, own, walls };
        let (horizontal, vertical) = (covered::<EAST>(east_links), covered::<SOUTH>(south_links));
        let too_long = |links: u64, step: u32| links & links >> step & links >> (2 * step);
        let own_start = own & board.starts();
        let flaws = (dots | horizontal | vertical) ^ ALL_SQUARES
            | horizontal & vertical
            | too_long(east_links, EAST)
            | too_long(south_links, SOUTH)
            | own & vertical
            | own_start & own_start.wrapping_sub(1);

        let (mut names, mut repeated, mut count) = (0u64, 0, 0);
        for square in bits(board.starts()) {
            let name = 1 << (board.letter_at(square) & 63);
            (names, repeated, count) = (names | name, repeated | names & name, count + 1);
        }
        (flaws | repeated == 0 && own != 0).then_some((board, count))
    }

    /// A board with no drawing. It can be solved, and must be lettered before it is shown.
    #[inline]
    pub(crate) const fn unlettered(east_links: u64, south_links: u64, own: u64, walls: u64) -> Self {
        Self { drawing: EMPTY_DRAWING, east_links, south_links, own, walls }
    }

    /// The squares under horizontal vehicles, and those under vertical ones.
    pub(crate) fn squares_by_axis(&self) -> (u64, u64) {
        (covered::<EAST>(self.east_links), covered::<SOUTH>(self.south_links))
    }

    /// The board upside down, unlettered. It takes as many moves.
    pub(crate) fn mirrored(&self) -> Self {
        let flip = |squares: u64| squares.swap_bytes() >> 16;
        Self::unlettered(
            flip(self.east_links),
            flip(self.south_links) >> SOUTH,
            flip(self.own),
            flip(self.walls),
        )
    }

    /// Draws vehicles that do not overlap. The first is the own car.
    pub(crate) fn from_vehicles(vehicles: &[Vehicle]) -> Option<Self> {
        let mut drawing = EMPTY_DRAWING;
        for vehicle in vehicles {
            for (row, column) in vehicle.squares() {
                let square = drawing.get_mut(row)?.get_mut(column).filter(|square| **square == b'.')?;
                *square = vehicle.letter;
            }
        }
        Some(Self::from_drawing(drawing, vehicles.first()?.letter.to_ascii_lowercase(), 0)?.0)
    }

    /// The own car, then the others in reading order.
    pub(crate) fn vehicles(&self) -> Vec<Vehicle> {
        let vehicle = |square: u32| {
            let is_horizontal = self.east_links >> square & 1 == 1;
            let (links, step) =
                if is_horizontal { (self.east_links, EAST) } else { (self.south_links, SOUTH) };
            let length = 2 + (links >> (square + step) & 1) as usize;
            Vehicle {
                letter: self.letter_at(square),
                row: square as usize / 8,
                column: square as usize % 8,
                length,
                is_horizontal,
            }
        };
        bits(self.starts() & self.own).chain(bits(self.starts() & !self.own)).map(vehicle).collect()
    }

    pub(crate) fn own_letter(&self) -> u8 {
        self.letter_at(self.own.trailing_zeros())
    }

    pub(crate) fn vehicle_count(&self) -> usize {
        self.starts().count_ones() as usize
    }

    pub(crate) fn is_wall(&self, row: usize, column: usize) -> bool {
        self.walls >> (8 * row + column) & 1 == 1
    }

    #[inline]
    pub(super) fn letter_at(&self, square: u32) -> u8 {
        self.drawing.as_flattened()[square as usize]
    }

    /// The first square of every vehicle.
    #[inline]
    fn starts(&self) -> u64 {
        starts::<EAST>(self.east_links) | starts::<SOUTH>(self.south_links)
    }

    /// The squares between the own car and the east edge.
    #[inline]
    pub(super) fn way_out(&self) -> u64 {
        let nose = self.own << 1 & !self.own;
        let edge = 0x40 << (self.own.trailing_zeros() & !7);
        edge - nose
    }
}

/// All squares of the vehicles with these links.
#[inline]
pub(super) fn covered<const STEP: u32>(links: u64) -> u64 {
    links | links << STEP
}

/// The first squares of the vehicles with these links.
#[inline]
pub(super) fn starts<const STEP: u32>(links: u64) -> u64 {
    links & !(links << STEP)
}
