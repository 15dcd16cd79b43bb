//! A lower bound on the squares still to walk: true distances in an easier room.
//!
//! In the easier room the robot turns at will, the door is open once the key is taken, and only the
//! gears within a *window* of squares exist. A gear never helps, so leaving some out keeps the
//! bound sound. The table has an entry for every arrangement of gears in the window. It starts with
//! an empty window, which costs next to nothing, and gets a wider one, from `window`, when a room
//! proves hard.

use super::world::{Geometry, World};
use crate::mari::op::Op;
use crate::mari::room::{INSIDE, Room, STEP, neighbours, row_and_column, square};
use crate::sys::bits;

pub(super) const UNREACHABLE: u8 = u8::MAX;

/// The bytes of a bitboard that hold the room.
const ROOM_BYTES: usize = INSIDE.ilog2() as usize / 8 + 1;

/// The distances from each square, before and after the key is taken.
type Rows = [[u8; 64]; 2];

#[derive(Default)]
pub(super) struct Distances {
    window: u64,
    /// For each byte of a bitboard, what its gears add to an arrangement's index. Empty if the
    /// window is.
    index_bits: Vec<[u32; 256]>,
    table: Vec<Rows>,
    queue: Vec<(u64, u8, bool)>,
}

/// The squares that the robot may stand on in the easier room, before and after the key is taken.
pub(super) fn walkable(room: &Room, geometry: &Geometry) -> [u64; 2] {
    let has = |op| room.instructions.contains(&op);
    let (_, off_lines) = lattice(room);
    let track = room.door | room.rail;
    let door_middle = track & (((track << 1) & (track >> 1)) | ((track << 6) & (track >> 6)));
    let after_key = if geometry.can_unlock && has(Op::Uk) { door_middle } else { room.door };
    [room.door, after_key].map(|shut| room.floor & !shut & !off_lines)
}

/// With `p2` and no `p1`, the robot stops only on every other square of every other line. Returns
/// the squares where it can stop, and those that it cannot even cross.
pub(super) fn lattice(room: &Room) -> (u64, u64) {
    if room.instructions.contains(&Op::P1) {
        return (INSIDE, 0);
    }
    const EVEN_SQUARES: u64 = 0o25_00_25_00_25_00_25_00;
    let (row, column) = row_and_column(room.robot);
    let class = |row: usize, column: usize| {
        (EVEN_SQUARES << (square(row % 2, column % 2) - square(0, 0))) & INSIDE
    };
    (class(row, column), class(row + 1, column + 1))
}

impl Distances {
    pub const fn bytes_for(window_size: u32) -> usize {
        // The table, and a queue that can hold most of its squares.
        (size_of::<Rows>() + 64 * size_of::<(u64, u8, bool)>()) << window_size
    }

    #[inline]
    fn index(&self, gears: u64) -> usize {
        let Some(tables) = self.index_bits.first_chunk::<ROOM_BYTES>() else { return 0 };
        (0..ROOM_BYTES)
            .fold(0, |index, byte| index | tables[byte][usize::from((gears >> (8 * byte)) as u8)])
            as usize
    }

    #[inline]
    pub fn get(&self, world: World) -> u8 {
        self.row(world)[usize::from(world.square())]
    }

    #[inline]
    pub fn at(&self, gears: u64, square: u8, has_key: bool) -> u8 {
        self.table[self.index(gears)][usize::from(has_key)][usize::from(square)]
    }

    /// The distance from each square, with the gears and the key as they are.
    #[inline]
    pub fn row(&self, world: World) -> &[u8; 64] {
        &self.table[self.index(world.gears())][usize::from(world.needs_no_key())]
    }

    /// A bound for each square that holds whatever becomes of the gears and the key.
    #[inline]
    pub fn at_best(&self) -> &[u8; 64] {
        &self.table[0][1]
    }

    pub fn window_size(&self) -> u32 {
        self.window.count_ones()
    }

    /// Fills the table for the empty window, by flooding bitboards.
    pub fn load_without_gears(&mut self, room: &Room, geometry: &Geometry) {
        let walkable = walkable(room, geometry);
        let (stops, _) = lattice(room);
        let mut rows = [[UNREACHABLE; 64]; 2];
        let mut flood = |layer: usize, mut front: u64, mut distance: u8| {
            let mut unseen = walkable[layer] & !front;
            while front != 0 {
                bits(front).for_each(|square| rows[layer][square as usize] = distance);
                front = neighbours(front) & unseen;
                unseen &= !front;
                distance += 1;
            }
            rows[layer][room.key.trailing_zeros() as usize % 64]
        };
        let from_key = flood(1, room.exits & stops & walkable[1], 0);
        if from_key != UNREACHABLE {
            flood(0, room.key & stops, from_key);
        }
        self.window = 0;
        self.index_bits.clear();
        self.table.clear();
        self.table.push(rows);
    }

    /// Fills the table for a window, by a breadth-first search backward from the exits that pulls
    /// gears.
    pub fn load(&mut self, room: &Room, geometry: &Geometry, window: u64) {
        let walkable = walkable(room, geometry);
        let (stops, _) = lattice(room);
        let max_gears = room.gears.count_ones();
        self.window = window;
        // An index has a bit for each square of the window, in their order.
        let place_in_window = |square: u32| (window & ((1 << square) - 1)).count_ones();
        let index_of =
            |gears: u64| bits(gears & window).map(|square| 1 << place_in_window(square)).sum();
        self.index_bits = (0..ROOM_BYTES)
            .map(|byte| std::array::from_fn(|gears| index_of((gears as u64) << (8 * byte))))
            .collect();
        self.table.clear();
        self.table.resize(1 << window.count_ones(), [[UNREACHABLE; 64]; 2]);

        // These are all subsets of the window.
        let arrangements = std::iter::successors(Some(window), |&gears| {
            (gears != 0).then(|| (gears - 1) & window)
        });
        for gears in arrangements.filter(|gears| gears.count_ones() <= max_gears) {
            for exit in bits(room.exits & stops & walkable[1]) {
                self.reach(gears, exit as u8, true, 0);
            }
        }
        let mut next = 0;
        while let Some(&(gears, here, has_key)) = self.queue.get(next) {
            next += 1;
            let distance = self.at(gears, here, has_key);
            let distance = distance.saturating_add(1).min(UNREACHABLE - 1);
            let entered = 1u64 << here;
            let may_have_taken_key = has_key && entered & room.key & stops != 0;
            for had_key in [has_key, false].into_iter().take(1 + usize::from(may_have_taken_key)) {
                let no_gears = geometry.no_gears | if had_key { 0 } else { room.key };
                for step in STEP {
                    let before = entered.rotate_right(step.into());
                    let beyond = entered.rotate_left(step.into());
                    if before & walkable[usize::from(had_key)] & !gears == 0 {
                        continue;
                    }
                    let from = before.trailing_zeros() as u8;
                    self.reach(gears, from, had_key, distance);
                    // The step may have pushed a gear, to a square of the window or out of it.
                    let pulled = (gears & !beyond) | entered;
                    if entered & window != 0
                        && beyond & (no_gears | (window & !gears)) == 0
                        && pulled.count_ones() <= max_gears
                    {
                        self.reach(pulled, from, had_key, distance);
                    }
                }
            }
        }
        self.queue = Vec::new();
    }

    #[inline]
    fn reach(&mut self, gears: u64, square: u8, has_key: bool, distance: u8) {
        let index = self.index(gears);
        let entry = &mut self.table[index][usize::from(has_key)][usize::from(square)];
        if *entry == UNREACHABLE {
            *entry = distance;
            self.queue.push((gears, square, has_key));
        }
    }
}
