//! Finds the clusters of every fleet, and decides which puzzles are minimal.
//!
//! One search from all of a fleet's goals gives every solvable position its depth. That leaves a
//! few candidates, and nearly all of them fail the test for being minimal at the first vehicle.
//! Only then is a cluster explored as such. The other clusters matter only for their size, so a
//! fleet is split into clusters only if it has enough positions to set a record.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::candidates::{Candidate, Candidates, NOTHING_FIXED};
use super::findings::{Cluster, DEEP_MOVES, Findings};
use super::fleets::{Fleet, ROW_FLEETS, for_each_fleet};
use super::reference;
use crate::sys::bits;
use crate::traffic::solve::packed::board::{EAST, Packed, SOUTH};
use crate::traffic::solve::packed::cluster::Explorer;
use crate::traffic::solve::packed::seen::Seen;
use crate::traffic::vehicle::Vehicle;

/// Which part of the game a census covers.
#[derive(Clone)]
pub(crate) struct Scope {
    pub own_row: usize,
    pub vehicles: RangeInclusive<usize>,
}

/// The records so far for one number of vehicles. Threads share them, to skip what cannot match
/// them.
#[derive(Default)]
pub(crate) struct Thresholds {
    moves: AtomicUsize,
    solvable_size: AtomicUsize,
    trapped_size: AtomicUsize,
}

#[derive(Default)]
struct Surveyor {
    explorer: Explorer,
    candidates: Candidates,
    states: Vec<u64>,
    /// The states whose clusters have been explored.
    done: Seen,
    findings: Findings,
}

/// Surveys one of the [`ROW_FLEETS`] parts of the game. `thresholds` are by the number of vehicles.
pub(crate) fn survey(scope: &Scope, part: u64, thresholds: &[Thresholds; 19]) -> Findings {
    // Neighbouring row fleets cost about the same. A stride mixes them, so that shards are even.
    const STRIDE: u64 = 4805;
    thread_local! {
        static SURVEYOR: RefCell<Surveyor> = RefCell::default();
    }
    SURVEYOR.with_borrow_mut(|surveyor| {
        for_each_fleet(scope.own_row, part * STRIDE % ROW_FLEETS, &scope.vehicles, &mut |fleet| {
            surveyor.survey_fleet(fleet, &thresholds[fleet.vehicles.len()]);
        });
        std::mem::take(&mut surveyor.findings)
    })
}

/// For the few fleets whose states do not fit the fast search.
fn survey_plainly(fleet: &Fleet, findings: &mut Findings) {
    let mut states = Vec::<u128>::new();
    fleet.list(false, &mut states);
    // A state has a run of bits for each vehicle, and one bit of the run is set.
    let position = |mut state: u128| {
        let place = |&(vehicle, positions): &(Vehicle, usize)| {
            let shift = state.trailing_zeros() as usize;
            state >>= positions;
            vehicle.at(vehicle.position() + shift)
        };
        fleet.vehicles.iter().map(place).collect()
    };
    reference::survey_positions(states.into_iter().map(position).collect(), findings);
}

impl Surveyor {
    fn survey_fleet(&mut self, fleet: &Fleet, thresholds: &Thresholds) {
        let vehicles = fleet.vehicles.len();
        let positions = fleet.positions() as usize;
        self.findings.records[vehicles].positions += positions as u64;
        if fleet.width > u64::BITS {
            return survey_plainly(fleet, &mut self.findings);
        }
        let may_match = |count: usize, record: &AtomicUsize| count >= record.load(Relaxed).max(1);
        fleet.list(true, &mut self.states);
        if self.states.is_empty() && !may_match(positions, &thresholds.trapped_size) {
            return;
        }
        self.load(fleet);
        let mut solvable = 0;
        if !self.states.is_empty() {
            self.explorer.search_from_goals(&self.states);
            solvable = self.explorer.states().len();
            self.survey_puzzles(vehicles, &thresholds.moves);
        }
        if may_match(solvable, &thresholds.solvable_size)
            || may_match(positions - solvable, &thresholds.trapped_size)
        {
            fleet.list(false, &mut self.states);
            self.survey_sizes(
                vehicles,
                [solvable, positions - solvable],
                [&thresholds.solvable_size, &thresholds.trapped_size],
            );
        }
    }
    fn load(&mut self, fleet: &Fleet) {
        let placements = &mut self.explorer.placements;
        placements.clear();
        for &(vehicle, positions) in fleet.vehicles {
            let low = (8 * vehicle.row + vehicle.column) as u32;
            let range = positions as u32 - 1;
            let length = vehicle.length as u32;
            if vehicle.is_horizontal {
                placements.add::<EAST>(low, low, low + range * EAST, length);
            } else {
                placements.add::<SOUTH>(low, low, low + range * SOUTH, length);
            }
        }
        placements.finish();
    }

    fn board(&self, state: u64) -> Packed {
        self.explorer.board(state, &NOTHING_FIXED)
    }

    fn least(&self, states: impl Iterator<Item = u64>) -> u64 {
        states
            .min_by_key(|&state| self.board(state).squares_by_axis())
            .expect("a level has a state")
    }

    /// The cluster that the explorer has just flooded, and the state of its board.
    fn flooded_cluster(&mut self) -> (Cluster, u64) {
        let size = self.explorer.states().len();
        let is_solvable = !self.explorer.goals().is_empty();
        let moves = is_solvable.then(|| {
            self.explorer.sort_by_depth(usize::MAX);
            self.explorer.depth()
        });
        let state = moves.map_or_else(
            || self.least(self.explorer.states()),
            |moves| self.least(self.explorer.level(moves)),
        );
        (Cluster { board: self.board(state), moves, size }, state)
    }

    /// Finds the minimal and the deep puzzles.
    fn survey_puzzles(&mut self, vehicles: usize, deepest: &AtomicUsize) {
        // With one move the way is clear, and taking a vehicle off changes nothing.
        let min_if_minimal = 1 + usize::from(vehicles > 1);
        self.candidates.find(
            &self.explorer,
            &self.states,
            min_if_minimal.min(deepest.load(Relaxed)),
        );
        for index in 0..self.candidates.list.len() {
            let Candidate { state, moves } = self.candidates.list[index];
            let is_minimal = moves >= min_if_minimal && self.is_minimal(state, moves);
            if is_minimal || moves >= DEEP_MOVES.min(deepest.load(Relaxed)) {
                deepest.fetch_max(moves, Relaxed);
                self.explorer.flood(state);
                if let (cluster, puzzle) = self.flooded_cluster()
                    && puzzle == state
                {
                    self.findings.add(cluster, vehicles, is_minimal);
                }
            }
        }
    }

    fn is_minimal(&self, puzzle: u64, moves: usize) -> bool {
        const WEST_HALF: u64 = 0x0707_0707_0707;
        let placements = &self.explorer.placements;
        let others = bits(puzzle & !placements[0].vehicle);
        // Vehicles far from the exit are the likeliest to be needless, so they are tried first.
        let west =
            others.fold(0, |all, bit| all | (((WEST_HALF >> placements.square(bit)) & 1) << bit));
        let is_needed =
            |bit: u32| self.board(puzzle ^ (1 << bit)).fewest_moves() < Some(moves as u32);
        bits(west).chain(bits(puzzle & !placements[0].vehicle & !west)).all(is_needed)
    }

    /// Looks for the largest clusters among the listed states. The arrays hold solvable first, then
    /// trapped.
    fn survey_sizes(
        &mut self,
        vehicles: usize,
        mut unexplored: [usize; 2],
        records: [&AtomicUsize; 2],
    ) {
        self.done.clear(self.states.len());

        for index in 0..self.states.len() {
            if unexplored
                .iter()
                .zip(records)
                .all(|(&left, record)| left < record.load(Relaxed).max(1))
            {
                break;
            } else if *self.done.slots().find::<false>(self.states[index]).0 != 0 {
                continue;
            }
            self.explorer.flood(self.states[index]);
            let size = self.explorer.states().len();
            let kind = usize::from(self.explorer.goals().is_empty());
            let mut done = self.done.slots();
            self.explorer.states().for_each(|state| _ = done.add_root(state));
            unexplored[kind] -= size;
            if records[kind].fetch_max(size, Relaxed) <= size {
                let (cluster, _) = self.flooded_cluster();
                self.findings.records[vehicles].offer(cluster);
            }
        }
    }
}
