//! Names what no move changes on a board. Users store these names, so they never change.

use arrayvec::ArrayVec;

use super::board::{MAX_SIDE, Position};
use super::solve::packed::board::{EAST, Packed, SIDE, SOUTH};
use crate::picture::Side;
use crate::puzzle::stable_digest;
use crate::sys::bits;
use crate::text::Page;

const MAX_VEHICLES: usize = MAX_SIDE * MAX_SIDE / 2;

/// The size of a board that faces east, and a digest of its exit, its walls, and the lanes and
/// lengths of its vehicles.
#[derive(Clone, Copy)]
pub(crate) struct Fleet {
    size: (usize, usize),
    pub digest: u64,
}

/// A vehicle as its axis, its lane and its length, in the bytes of a number that sorts in that
/// order.
fn key(is_horizontal: bool, lane: usize, length: usize) -> u32 {
    u32::from_be_bytes([0, is_horizontal.into(), lane as u8, length as u8])
}

impl Fleet {
    /// Of the board and its mirror image, the digest is of the one whose bytes sort first.
    fn new(
        (rows, columns): (usize, usize),
        exit_row: usize,
        mut vehicles: ArrayVec<u32, MAX_VEHICLES>,
        walls: &[(usize, usize)],
    ) -> Self {
        let mirror_row = rows - 1 - exit_row;
        let in_mirror = |&vehicle: &u32| match vehicle.to_be_bytes() {
            [_, 1, row, length] => key(true, rows - 1 - usize::from(row), length.into()),
            _ => vehicle,
        };
        let mut mirror: ArrayVec<_, MAX_VEHICLES> = ArrayVec::new();
        let mut mirror_walls = Vec::new();
        if mirror_row <= exit_row {
            mirror.extend(vehicles.iter().map(in_mirror));
            mirror.sort_unstable();
            mirror_walls.extend(walls.iter().map(|&(row, column)| (rows - 1 - row, column)));
            mirror_walls.sort_unstable();
        }
        vehicles.sort_unstable();
        let (exit_row, vehicles, walls) =
            (exit_row, &vehicles[..], walls).min((mirror_row, &mirror, &mirror_walls));

        let mut bytes = ArrayVec::<u8, { 5 + 2 * MAX_SIDE * MAX_SIDE }>::new();
        bytes.extend(
            [rows, columns, Side::East as usize, exit_row, vehicles.len()]
                .map(|number| number as u8),
        );
        for vehicle in vehicles {
            bytes
                .try_extend_from_slice(&vehicle.to_be_bytes()[1..])
                .expect("room for a full board");
        }
        for &(row, column) in walls {
            bytes.extend([row as u8, column as u8]);
        }
        Self { size: (rows, columns), digest: stable_digest(&bytes) }
    }

    pub fn of(board: &Position) -> Self {
        let turned = (board.exit.side != Side::East).then(|| board.facing_east());
        let board = turned.as_ref().unwrap_or(board);
        let vehicles = board
            .vehicles
            .iter()
            .map(|vehicle| key(vehicle.is_horizontal, vehicle.lane(), vehicle.length));
        Self::new(board.size(), board.exit.lane, vehicles.collect(), &board.walls)
    }

    pub fn of_packed(board: &Packed) -> Self {
        let length = |links: u64, next: u32| 2 + ((links >> next) & 1) as usize;
        let vertical = bits(board.starts() & board.south_links)
            .map(|at| key(false, at as usize % 8, length(board.south_links, at + SOUTH)));
        let horizontal = bits(board.starts() & board.east_links)
            .map(|at| key(true, at as usize / 8, length(board.east_links, at + EAST)));
        let walls: Vec<_> =
            bits(board.walls).map(|at| (at as usize / 8, at as usize % 8)).collect();
        Self::new(
            (SIDE, SIDE),
            board.own.trailing_zeros() as usize / 8,
            vertical.chain(horizontal).collect(),
            &walls,
        )
    }

    pub fn write(self, page: &mut Page) {
        page.number(self.size.0).words("x").number(self.size.1).words("-").hex(self.digest, 16);
    }
}

impl Position {
    /// Names what no move changes: the size, the exit, the walls, and the lanes and lengths of the
    /// vehicles.
    ///
    /// It ignores names, and a board shares it with its turned and mirrored copies. It is the same
    /// in every release: the size, a dash and 16 hexadecimal digits that are spread evenly.
    pub fn fleet(&self) -> String {
        Page::plain(|page| Fleet::of(self).write(page))
    }
}
