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

use crate::sys::bits;

pub(crate) const SIDE: usize = 6;
pub(crate) const ALL_SQUARES: u64 = 0x3F3F_3F3F_3F3F;
/// The shift that moves a square one step east.
pub(crate) const EAST: u32 = 1;
/// The shift that moves a square one step south.
pub(crate) const SOUTH: u32 = 8;

/// The drawing of a board, a row in the first six bytes of each eight, and zeros in the rest.
pub(crate) type Rows = [[u8; 8]; SIDE];

pub(crate) const EMPTY_ROWS: Rows = [*b"......\0\0"; SIDE];

/// Up to 18 cars and trucks on 6×6 squares, with the exit in the east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Packed {
    pub(crate) drawing: Rows,
    pub(crate) east_links: u64,
    pub(crate) south_links: u64,
    /// The squares of the own car.
    pub(crate) own: u64,
    pub(crate) walls: u64,
}

/// The squares at which a test of the drawing holds. `test` sees two rows at a time.
#[inline(always)]
fn squares_where(test: impl Fn(usize) -> u8x16) -> u64 {
    let pair = |row: usize| u64::from(test(row).to_bitmask()) << (8 * row);
    (pair(0) | pair(2) | pair(4)) & ALL_SQUARES
}

impl Packed {
    /// Reads a drawing of letters and dots, with no branch on its contents but the final one. The
    /// own car is `own_letter` in either case. Returns the board and its number of vehicles, if it
    /// is legal.
    #[inline(always)]
    pub(crate) fn from_drawing(drawing: Rows, own_letter: u8, walls: u64) -> Option<(Self, usize)> {
        let row = |index: usize| drawing.get(index).map_or(0, |&row| u64::from_le_bytes(row));
        let vector =
            |first: u64, second: u64| bytemuck::cast::<_, u8x16>([first.to_le(), second.to_le()]);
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
        let horizontal = covered::<EAST>(east_links);
        let vertical = covered::<SOUTH>(south_links);
        let too_long = |links: u64, step: u32| links & (links >> step) & (links >> (2 * step));
        let own_start = own & board.starts();
        let unexplained = (dots | horizontal | vertical) ^ ALL_SQUARES;
        let bent = horizontal & vertical;
        let overlong = too_long(east_links, EAST) | too_long(south_links, SOUTH);
        let second_own_car = own_start & own_start.wrapping_sub(1);
        let flaws = unexplained | bent | overlong | (own & vertical) | second_own_car;

        let mut names = 0u64;
        let mut repeated = 0;
        let mut count = 0;
        for square in bits(board.starts()) {
            let name = 1 << (board.letter_at(square) & 63);
            repeated |= names & name;
            names |= name;
            count += 1;
        }
        (flaws | repeated == 0 && own != 0).then_some((board, count))
    }

    /// A board with no drawing. It can be solved, and must be lettered before it is shown.
    #[inline]
    pub(crate) const fn unlettered(
        east_links: u64,
        south_links: u64,
        own: u64,
        walls: u64,
    ) -> Self {
        Self { drawing: EMPTY_ROWS, east_links, south_links, own, walls }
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

    pub(crate) fn own_letter(&self) -> u8 {
        self.letter_at(self.own.trailing_zeros())
    }

    pub(crate) fn vehicle_count(&self) -> usize {
        self.starts().count_ones() as usize
    }

    #[inline]
    pub(crate) fn letter_at(&self, square: u32) -> u8 {
        self.drawing.as_flattened()[square as usize]
    }

    /// The first square of every vehicle.
    #[inline]
    pub(crate) fn starts(&self) -> u64 {
        starts::<EAST>(self.east_links) | starts::<SOUTH>(self.south_links)
    }

    /// The squares between the own car and the east edge.
    #[inline]
    pub(crate) fn way_out(&self) -> u64 {
        let nose = (self.own << 1) & !self.own;
        let edge = 0x40 << (self.own.trailing_zeros() & !7);
        edge - nose
    }
}

/// All squares of the vehicles with these links.
#[inline]
pub(crate) fn covered<const STEP: u32>(links: u64) -> u64 {
    links | (links << STEP)
}

/// The first squares of the vehicles with these links.
#[inline]
pub(crate) fn starts<const STEP: u32>(links: u64) -> u64 {
    links & !(links << STEP)
}
