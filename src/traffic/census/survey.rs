//! Finds the clusters of every fleet, and decides which puzzles are minimal.
//!
//! Only goal positions are listed, and only clusters that hold one are explored: well under half of the game.
//! Trapped clusters matter only for their record, so a fleet's other positions are explored only if there
//! are enough of them to beat it.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::findings::{Cluster, DEEP_MOVES, Findings};
use super::fleets::{Fleet, ROW_FLEETS, for_each_fleet};
use super::reference;
use crate::bits::bits;
use crate::traffic::board::{Board, EAST, SOUTH, Vehicle};
use crate::traffic::search::cluster::Explorer;
use crate::traffic::search::seen::Seen;

/// Which part of the game a census covers.
#[derive(Clone)]
pub(crate) struct Scope {
    pub own_row: usize,
    pub vehicles: RangeInclusive<usize>,
}

/// The size of the largest trapped cluster so far, by the number of vehicles. Threads share it.
pub(crate) type TrappedSizes = [AtomicU64; 19];

#[derive(Default)]
struct Surveyor {
    explorer: Explorer,
    states: Vec<u64>,
    /// The listed states whose clusters have been explored.
    done: Seen,
    findings: Findings,
}

/// Surveys one of the [`ROW_FLEETS`] parts of the game.
pub(crate) fn survey(scope: &Scope, part: u64, trapped_sizes: &TrappedSizes) -> Findings {
    // Neighbouring row fleets cost about the same. A stride mixes them, so that shards are even.
    const STRIDE: u64 = 4805;
    let mut surveyor = Surveyor::default();
    for_each_fleet(scope.own_row, part * STRIDE % ROW_FLEETS, &scope.vehicles, &mut |fleet| {
        let (count, positions) = (fleet.vehicles.len(), fleet.positions());
        surveyor.findings.records[count].positions += positions;
        if fleet.width > u64::BITS {
            return survey_plainly(fleet, &mut surveyor.findings);
        }
        fleet.list(true, &mut surveyor.states);
        let may_hold_record = |trapped: u64| trapped > 0 && trapped >= trapped_sizes[count].load(Relaxed);
        if surveyor.states.is_empty() && !may_hold_record(positions) {
            return;
        }
        surveyor.load(fleet);
        let trapped = positions - surveyor.survey_solvable(count);
        if may_hold_record(trapped) {
            fleet.list(false, &mut surveyor.states);
            surveyor.survey_trapped(count, trapped, &trapped_sizes[count]);
        }
    });
    surveyor.findings
}

/// For the few fleets whose states do not fit the fast search.
fn survey_plainly(fleet: &Fleet, findings: &mut Findings) {
    let mut states = Vec::<u128>::new();
    fleet.list(false, &mut states);
    let position = |mut state: u128| {
        let place = |&(vehicle, positions): &(Vehicle, usize)| {
            let shift = state.trailing_zeros() as isize;
            state >>= positions;
            vehicle.slid(shift).expect("a listed position")
        };
        fleet.vehicles.iter().map(place).collect()
    };
    reference::survey_positions(states.into_iter().map(position).collect(), findings);
}

impl Surveyor {
    fn load(&mut self, fleet: &Fleet) {
        let placements = &mut self.explorer.placements;
        placements.clear();
        for &(vehicle, positions) in fleet.vehicles {
            let (low, range, length) =
                ((8 * vehicle.row + vehicle.column) as u32, positions as u32 - 1, vehicle.length as u32);
            if vehicle.is_horizontal {
                placements.add::<EAST>(low, low, low + range * EAST, length);
            } else {
                placements.add::<SOUTH>(low, low, low + range * SOUTH, length);
            }
        }
        placements.finish();
    }

    fn board(&self, state: u64) -> Board {
        self.explorer.board(state, &Board::unlettered(0, 0, 0, 0))
    }

    fn least(&self, states: impl Iterator<Item = u64>) -> u64 {
        states.min_by_key(|&state| self.board(state).squares_by_axis()).expect("a level has a state")
    }

    /// Explores the clusters of the listed goals. Returns the number of their positions.
    fn survey_solvable(&mut self, vehicles: usize) -> u64 {
        let (mut goals_left, mut solvable, mut slots_used) = (self.states.len(), 0, Vec::new());
        self.done.reset(std::iter::empty(), goals_left);
        for index in 0..self.states.len() {
            if goals_left == 0 {
                break;
            } else if *self.done.slots().find::<false>(self.states[index]).0 != 0 {
                continue;
            }
            self.explorer.flood(self.states[index]);
            goals_left -= self.explorer.goals().len();
            if goals_left > 0 {
                let mut done = self.done.slots();
                slots_used.extend(self.explorer.goals().iter().map(|&goal| done.insert(goal)));
            }
            solvable += self.explorer.states().len() as u64;
            self.survey_cluster(vehicles);
        }
        self.done.reset(slots_used.into_iter(), 0);
        solvable
    }

    fn survey_cluster(&mut self, vehicles: usize) {
        let (size, records) = (self.explorer.states().len(), &self.findings.records[vehicles]);
        let is_largest = records.largest_solvable.is_none_or(|it| size >= it.size);
        self.explorer.sort_by_depth(usize::MAX);
        let moves = self.explorer.depth();
        let is_notable =
            is_largest || moves >= DEEP_MOVES || records.deepest.is_none_or(|it| Some(moves) >= it.moves);
        // With one move the way is clear, and taking a vehicle off changes nothing.
        let can_be_minimal = moves > usize::from(vehicles > 1);
        if !can_be_minimal && !is_notable {
            return;
        }
        let puzzle = self.least(self.explorer.level(moves));
        let is_minimal = can_be_minimal && self.is_minimal(puzzle, moves);
        if is_minimal || is_notable {
            self.findings.add(
                Cluster { board: self.board(puzzle), moves: Some(moves), size },
                vehicles,
                is_minimal,
            );
        }
    }

    fn is_minimal(&self, puzzle: u64, moves: usize) -> bool {
        let placements = &self.explorer.placements;
        let moving =
            bits(self.explorer.moved_on_last_path()).fold(0, |all, bit| all | placements[bit].vehicle);
        let others = puzzle & !placements[0].vehicle;
        // A vehicle that stands still in a solution is the likeliest to be needless.
        bits(others & !moving)
            .chain(bits(others & moving))
            .all(|bit| self.board(puzzle ^ 1 << bit).fewest_moves() < Some(moves as u32))
    }

    /// Looks for a record among the listed states, of which `trapped` are trapped.
    fn survey_trapped(&mut self, vehicles: usize, mut trapped: u64, record: &AtomicU64) {
        self.done.reset(std::iter::empty(), self.states.len());
        for index in 0..self.states.len() {
            if trapped < record.load(Relaxed).max(1) {
                break;
            } else if *self.done.slots().find::<false>(self.states[index]).0 != 0 {
                continue;
            }
            self.explorer.flood(self.states[index]);
            let (size, mut done) = (self.explorer.states().len(), self.done.slots());
            self.explorer.states().for_each(|state| _ = done.insert(state));
            if self.explorer.goals().is_empty() {
                trapped -= size as u64;
                if record.fetch_max(size as u64, Relaxed) <= size as u64 {
                    let board = self.board(self.least(self.explorer.states()));
                    self.findings.add(Cluster { board, moves: None, size }, vehicles, false);
                }
            }
        }
        self.done.clear(0);
    }
}
