//! The catalogue of clusters that `gen traffic --moves` draws from. `scripts/make-catalogue.sh`
//! makes it.
//!
//! Entries are sorted by depth, deepest first. Each has:
//!
//! | bytes | content |
//! |---|---|
//! | 8 | A board, little-endian: the east links (5 bits a row), the south links (6 bits a row), the own car's row. |
//! | 1 | The cluster's depth. |
//! | depth | For each depth from 1, its number of positions: exact up to 128, then in steps of 16, rounded down. |
//!
//! The counts let a whole corpus be planned without exploring any cluster. Stored seeds depend on
//! every byte.

use std::sync::LazyLock;

use crate::traffic::solve::packed::board::{EAST, Packed, covered, starts};
use crate::traffic::solve::packed::cluster::{Explorer, MAX_VEHICLES};

static BYTES: &[u8] = include_bytes!("../../../data/catalogue.bin");

pub(crate) static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut rest = BYTES;
    let next = || {
        let (&[code @ .., depth], after) = rest.split_first_chunk::<9>()?;
        let counts;
        (counts, rest) = after.split_at(depth.into());
        Some(Entry { code: u64::from_le_bytes(code), counts })
    };
    std::iter::from_fn(next).collect()
});

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    code: u64,
    counts: &'static [u8],
}

impl Entry {
    /// The board, unlettered. Its cluster is solvable, so the own car is the last vehicle of its
    /// row.
    pub fn board(&self) -> Packed {
        let east = respaced(self.code, 6, 5, [5, 8]);
        let south = respaced(self.code >> 30, 5, 6, [6, 8]);
        let own_row = self.code >> 60;
        let in_row = east & (0xFF << (8 * own_row));
        let own_start = starts::<EAST>(in_row).ilog2();
        let own = in_row & (u64::MAX << own_start);
        Packed::unlettered(east, south, covered::<EAST>(own), 0)
    }

    pub fn depth(&self) -> usize {
        self.counts.len()
    }

    /// The positions that it can give at a depth from 1.
    pub fn count_at(&self, depth: usize) -> u32 {
        self.counts.get(depth - 1).map_or(0, |&code| {
            if code <= 128 { code.into() } else { 128 + 16 * u32::from(code - 128) }
        })
    }
}

/// Copies `width` bits from each of some rows. The rows start `from` bits apart before, and `to`
/// bits apart afterward.
fn respaced(bits: u64, rows: u32, width: u32, [from, to]: [u32; 2]) -> u64 {
    let row_at = |row: u32| (bits >> (from * row)) & ((1 << width) - 1);
    (0..rows).map(|row| row_at(row) << (to * row)).sum()
}

/// The entry for a board's cluster, if the catalogue can hold it. Every board of a cluster gives
/// the same.
pub(crate) fn encode(board: &Packed, explorer: &mut Explorer) -> Option<Vec<u8>> {
    // Of a cluster and its mirror image, the one with the own car in the upper half is stored.
    let board = if board.own.trailing_zeros() / 8 < 3 { *board } else { board.mirrored() };
    let fits = board.walls == 0 && board.vehicle_count() <= MAX_VEHICLES;
    if !fits || !explorer.load(&board, usize::MAX) {
        return None;
    }
    let depth = explorer.depth();
    let fixed = explorer.fixed_part(&board);
    let puzzle = explorer
        .level(depth)
        .map(|state| explorer.board(state, &fixed))
        .min_by_key(Packed::squares_by_axis)?;
    let east = respaced(puzzle.east_links, 6, 5, [8, 5]);
    let south = respaced(puzzle.south_links, 5, 6, [8, 6]);
    let own_row = u64::from(puzzle.own.trailing_zeros() / 8);
    let code = east | (south << 30) | (own_row << 60);
    let counts = (1..=depth)
        .map(|depth| explorer.level(depth).len())
        .map(|count| count.min(128 + count.saturating_sub(128) / 16).min(255) as u8);
    Some(code.to_le_bytes().into_iter().chain([depth as u8]).chain(counts).collect())
}
