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
        let east = (0..6).fold(0, |all, row| all | (((self.code >> (5 * row)) & 31) << (8 * row)));
        let south =
            (0..5).fold(0, |all, row| all | (((self.code >> (30 + 6 * row)) & 63) << (8 * row)));
        let in_row = east & (0xFF << (8 * (self.code >> 60)));
        let own = in_row >> starts::<EAST>(in_row).ilog2() << starts::<EAST>(in_row).ilog2();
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

/// The entry for a board's cluster, if the catalogue can hold it. Every board of a cluster gives
/// the same.
pub(crate) fn encode(board: &Packed, explorer: &mut Explorer) -> Option<Vec<u8>> {
    // Of a cluster and its mirror image, the one with the own car in the upper half is stored.
    let board = if board.own.trailing_zeros() / 8 < 3 { *board } else { board.mirrored() };
    (board.walls == 0
        && board.vehicle_count() <= MAX_VEHICLES
        && explorer.load(&board, usize::MAX))
    .then_some(())?;
    let depth = explorer.depth();
    let fixed = explorer.fixed_part(&board);
    let puzzle = explorer
        .level(depth)
        .map(|state| explorer.board(state, &fixed))
        .min_by_key(Packed::squares_by_axis)?;
    let east =
        (0..6).fold(0, |all, row| all | (((puzzle.east_links >> (8 * row)) & 31) << (5 * row)));
    let south = (0..5)
        .fold(0, |all, row| all | (((puzzle.south_links >> (8 * row)) & 63) << (30 + 6 * row)));
    let code = east | south | (u64::from(puzzle.own.trailing_zeros() / 8) << 60);
    let counts = (1..=depth)
        .map(|depth| explorer.level(depth).len())
        .map(|count| count.min(128 + count.saturating_sub(128) / 16).min(255) as u8);
    Some(code.to_le_bytes().into_iter().chain([depth as u8]).chain(counts).collect())
}
