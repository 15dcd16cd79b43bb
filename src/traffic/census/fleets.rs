//! Lists the fleets of the game and their positions.
//!
//! A *fleet* says which vehicles each lane holds, and in what order; no move changes that. Once the
//! rows' vehicles are placed, the columns are independent of one another. So a fleet's positions
//! are a list of row arrangements, each with a few choices for every column. Fleets are built a
//! column at a time, and each column drops the row arrangements that leave it no choice.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use arrayvec::ArrayVec;

use crate::traffic::solve::packed::board::SIDE;
use crate::traffic::vehicle::Vehicle;

/// The lengths of the vehicles that a lane can hold without being full.
const CONTENTS: [&[usize]; 6] = [&[], &[2], &[3], &[2, 2], &[2, 3], &[3, 2]];
const CAR: usize = 1;

/// The ways to fill the five rows that the own car is not in.
pub(crate) const ROW_FLEETS: u64 = 6 * 6 * 6 * 6 * 6;

/// A way to place a lane's vehicles.
#[derive(Clone, Copy)]
struct Arrangement {
    /// A bit for each vehicle's placement, as in the search.
    placements: u8,
    squares: u8,
}

struct Lane {
    lengths: &'static [usize],
    /// Each vehicle can take this many positions.
    positions: usize,
    /// For each set of squares that crossing vehicles take, the arrangements that avoid them.
    fitting: [ArrayVec<Arrangement, 6>; 64],
}

static LANES: LazyLock<[Lane; 6]> = LazyLock::new(|| {
    CONTENTS.map(|lengths| {
        let positions = SIDE + 1 - lengths.iter().sum::<usize>();
        // Each vehicle is shifted at least as far as the one before it.
        let mut all = vec![(Arrangement { placements: 0, squares: 0 }, 0)];
        let mut start = 0;
        for (index, &length) in lengths.iter().enumerate() {
            let extend = |(before, least): (Arrangement, usize)| {
                (least..positions).map(move |shift| {
                    let placements = before.placements | (1 << (index * positions + shift));
                    (
                        Arrangement {
                            placements,
                            squares: before.squares | (((1 << length) - 1) << (start + shift)),
                        },
                        shift,
                    )
                })
            };
            all = all.into_iter().flat_map(extend).collect();
            start += length;
        }
        let fitting = std::array::from_fn(|taken| {
            all.iter()
                .map(|entry| entry.0)
                .filter(|filling| filling.squares & taken as u8 == 0)
                .collect()
        });
        Lane { lengths, positions, fitting }
    })
});

/// A way to place all horizontal vehicles.
#[derive(Clone, Copy, Default)]
struct RowArrangement {
    placements: u64,
    /// For each column, the rows that are taken.
    taken: [u8; SIDE],
    /// The ways to place the vehicles of the columns so far. It stays below 6⁶.
    choices: u16,
}

pub(super) struct Fleet<'a> {
    /// Each vehicle at its lowest position, and how many positions it has. The own car is first.
    pub vehicles: &'a [(Vehicle, usize)],
    rows: &'a [RowArrangement],
    /// For each column with vehicles: its index, its lane, and its first bit in a state.
    columns: &'a [(usize, &'static Lane, u32)],
    /// The bits of a state.
    pub width: u32,
}

impl Fleet<'_> {
    pub fn positions(&self) -> u64 {
        self.rows.iter().map(|rows| u64::from(rows.choices)).sum()
    }

    /// Lists the states, or only the goals. A few fleets of 17 vehicles need more than 64 bits.
    pub fn list<S>(&self, only_goals: bool, states: &mut Vec<S>)
    where
        S: Copy + From<u64> + std::ops::BitOr<Output = S> + std::ops::Shl<u32, Output = S>,
    {
        const AT_EDGE: u64 = 1 << 4;
        states.clear();
        // The arrangements are sorted so that the goals come first.
        for rows in
            self.rows.iter().take_while(|rows| !only_goals || rows.placements & AT_EDGE != 0)
        {
            let first = states.len();
            states.push(rows.placements.into());
            for &(column, lane, shift) in self.columns {
                let end = states.len();
                let fitting = &lane.fitting[usize::from(rows.taken[column] % 64)];
                let bits =
                    |arrangement: &Arrangement| S::from(arrangement.placements.into()) << shift;
                for other in &fitting[1..] {
                    states.extend_from_within(first..end);
                    let added = states.len() - (end - first);
                    states[added..].iter_mut().for_each(|state| *state = *state | bits(other));
                }
                states[first..end].iter_mut().for_each(|state| *state = *state | bits(&fitting[0]));
            }
        }
    }
}

struct Builder<'a> {
    counts: &'a RangeInclusive<usize>,
    vehicles: Vec<(Vehicle, usize)>,
    columns: Vec<(usize, &'static Lane, u32)>,
    visit: &'a mut dyn FnMut(&Fleet),
}

/// Visits every fleet that has these rows, a position, and a number of vehicles in `counts`.
pub(super) fn for_each_fleet(
    own_row: usize,
    mut row_fleet: u64,
    counts: &RangeInclusive<usize>,
    visit: &mut dyn FnMut(&Fleet),
) {
    let mut builder = Builder { counts, vehicles: Vec::new(), columns: Vec::new(), visit };
    let mut all = vec![RowArrangement { choices: 1, ..RowArrangement::default() }];
    let mut width = 0;
    for row in std::iter::once(own_row).chain((0..SIDE).filter(|&row| row != own_row)) {
        let lane = &LANES[if row == own_row { CAR } else { row_fleet as usize % LANES.len() }];
        row_fleet /= if row == own_row { 1 } else { LANES.len() as u64 };
        let extend = |before: RowArrangement| {
            lane.fitting[0].iter().rev().map(move |filling| RowArrangement {
                placements: before.placements | (u64::from(filling.placements) << width),
                taken: std::array::from_fn(|column| {
                    before.taken[column] | (((filling.squares >> column) & 1) << row)
                }),
                choices: 1,
            })
        };
        all = all.into_iter().flat_map(extend).collect();
        width += builder.push_lane(lane, |start, length| Vehicle::horizontal(row, start, length));
    }
    if builder.vehicles.len() <= *counts.end() {
        builder.add_column(
            0,
            width,
            &all,
            &mut vec![vec![RowArrangement::default(); all.len() + 1]; SIDE],
        );
    }
}

impl Builder<'_> {
    /// Returns the bits that the lane's vehicles take.
    fn push_lane(&mut self, lane: &Lane, place: impl Fn(usize, usize) -> Vehicle) -> u32 {
        let mut start = 0;
        for &length in lane.lengths {
            self.vehicles.push((place(start, length), lane.positions));
            start += length;
        }
        (lane.lengths.len() * lane.positions) as u32
    }

    fn add_column(
        &mut self,
        column: usize,
        width: u32,
        rows: &[RowArrangement],
        buffers: &mut [Vec<RowArrangement>],
    ) {
        let count = self.vehicles.len();
        if count + 2 * (SIDE - column) < *self.counts.start() {
            return;
        }
        let Some((buffer, buffers)) = buffers.split_first_mut() else {
            return (self.visit)(&Fleet {
                vehicles: &self.vehicles,
                rows,
                columns: &self.columns,
                width,
            });
        };
        self.add_column(column + 1, width, rows, buffers);
        for lane in
            LANES[1..].iter().filter(|lane| count + lane.lengths.len() <= *self.counts.end())
        {
            let mut kept = 0;
            for arrangement in rows {
                let choices =
                    lane.fitting[usize::from(arrangement.taken[column] % 64)].len() as u16;
                buffer[kept] =
                    RowArrangement { choices: arrangement.choices * choices, ..*arrangement };
                kept += usize::from(choices > 0);
            }
            if kept > 0 {
                self.columns.push((column, lane, width));
                let bits =
                    self.push_lane(lane, |start, length| Vehicle::vertical(start, column, length));
                self.add_column(column + 1, width + bits, &buffer[..kept], buffers);
                self.vehicles.truncate(count);
                self.columns.pop();
            }
        }
    }
}
