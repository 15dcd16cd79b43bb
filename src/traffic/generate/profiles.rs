//! Draws boards for each profile.

use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use crate::puzzle::{Profile, Rng, Size};
use crate::text::Lines;
use crate::traffic::formats::judge::CONTEST_VEHICLES;
use crate::traffic::formats::one_line::known_board;
use crate::traffic::options::BoardRequest;
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::solve::packed::convert::slide;
use crate::traffic::vehicle::Vehicle;

const ATTEMPTS: usize = 100_000;
const HARD_MOVES: u32 = 30;

/// The boards that the hard profile varies. Stored seeds depend on this list, so it must never
/// change.
pub(crate) static DEEP_BOARDS: LazyLock<Vec<Packed>> = LazyLock::new(|| {
    let lines = Lines::new(include_bytes!("../../../data/deep-boards.txt"));
    lines.map(|line| known_board(line.text)).collect()
});

/// The fewest moves of each deep board, found when the board is first drawn.
static DEPTHS: LazyLock<Vec<OnceLock<u32>>> =
    LazyLock::new(|| vec![OnceLock::new(); DEEP_BOARDS.len()]);

/// A board of the request's profile.
pub(crate) fn of_profile(request: &BoardRequest, rng: &mut Rng) -> Option<Packed> {
    let usual = match request.profile {
        Profile::Adversarial => CONTEST_VEHICLES..=CONTEST_VEHICLES,
        _ => 1..=CONTEST_VEHICLES,
    };
    let counts = request.size(Size::Vehicles, usual);
    if request.profile == Profile::Hard {
        return request.accepts(true).then(|| (0..100).find_map(|_| deep(&counts, rng)))?;
    }
    let mut corner = Corner::AtEdge;
    (0..ATTEMPTS).find_map(|attempt| {
        // A corner is given many attempts, so that rare ones get their share. But it may not fit
        // the request.
        if attempt % 500 == 0 {
            corner = rng.pick(&Corner::ALL);
        }
        let count = rng.within(&counts);
        let vehicles = match request.profile {
            Profile::Adversarial if count <= 11 && rng.percent(90) => roomy(count, rng)?,
            _ => scattered(count, rng)?,
        };
        let board = lettered(vehicles.clone(), rng)?;
        let needs_answer = request.profile == Profile::Edge || request.solvable.is_some();
        let moves = needs_answer.then(|| board.fewest_moves()).flatten();
        let is_in_profile = request.profile != Profile::Edge || corner.fits(&vehicles, moves);
        (is_in_profile && request.accepts(moves.is_some())).then_some(board)
    })
}

/// A corner of the rules.
#[derive(Clone, Copy)]
enum Corner {
    AtEdge,
    Fewest,
    OwnTruck,
    OuterRow,
    BlockedInRow,
    FollowedInRow,
    TrappedByColumns,
    ManyMoves,
}

impl Corner {
    const ALL: [Self; 8] = [
        Self::AtEdge,
        Self::Fewest,
        Self::OwnTruck,
        Self::OuterRow,
        Self::BlockedInRow,
        Self::FollowedInRow,
        Self::TrappedByColumns,
        Self::ManyMoves,
    ];

    fn fits(self, vehicles: &[Vehicle], moves: Option<u32>) -> bool {
        let own = vehicles[0];
        let mut in_row =
            vehicles[1..].iter().filter(|other| other.is_horizontal && other.row == own.row);
        match self {
            Self::AtEdge => own.column + own.length == SIDE,
            Self::Fewest => vehicles.len() <= 2,
            Self::OwnTruck => own.length == 3 && moves >= Some(2),
            Self::OuterRow => own.row.is_multiple_of(SIDE - 1) && moves >= Some(3),
            Self::BlockedInRow => in_row.any(|other| other.column > own.column),
            Self::FollowedInRow => in_row.next().is_some() && moves >= Some(2),
            Self::TrappedByColumns => in_row.next().is_none() && moves.is_none(),
            Self::ManyMoves => moves >= Some(7),
        }
    }
}

fn squares(vehicle: Vehicle) -> u64 {
    vehicle.squares().fold(0, |all, (row, column)| all | (1 << (SIDE * row + column)))
}

fn anywhere(is_horizontal: bool, length: usize, rng: &mut Rng) -> Vehicle {
    let lane = rng.below(SIDE);
    let start = rng.below(SIDE + 1 - length);
    let (row, column) = if is_horizontal { (lane, start) } else { (start, lane) };
    Vehicle { is_horizontal, ..Vehicle::horizontal(row, column, length) }
}

/// Adds vehicles that fit and are `is_allowed`, until there are `count`.
fn fill(
    mut vehicles: Vec<Vehicle>,
    count: usize,
    truck_percent: usize,
    rng: &mut Rng,
    is_allowed: impl Fn(&[Vehicle], Vehicle) -> bool,
) -> Option<Vec<Vehicle>> {
    let mut taken = vehicles.iter().fold(0, |all, &vehicle| all | squares(vehicle));
    for _ in 0..40 * count {
        if vehicles.len() == count {
            break;
        }
        let spare = SIDE * SIDE - taken.count_ones() as usize;
        let is_truck = rng.percent(truck_percent) && spare > 2 * (count - vehicles.len());
        let vehicle = anywhere(rng.percent(50), 2 + usize::from(is_truck), rng);
        if squares(vehicle) & taken == 0 && is_allowed(&vehicles, vehicle) {
            taken |= squares(vehicle);
            vehicles.push(vehicle);
        }
    }
    (vehicles.len() == count).then_some(vehicles)
}

/// Most boards keep the own car's row free of other horizontal vehicles, or few would be solvable.
fn scattered(count: usize, rng: &mut Rng) -> Option<Vec<Vehicle>> {
    let own = anywhere(true, 2 + usize::from(rng.percent(12)), rng);
    let may_share_row = rng.percent(20);
    fill(vec![own], count, 30, rng, |_, new| {
        may_share_row || !(new.is_horizontal && new.row == own.row)
    })
}

/// Cars in lanes of their own, which makes the most states. A car ahead of the own one traps three
/// boards in four, so that a plain search must visit every state.
fn roomy(count: usize, rng: &mut Rng) -> Option<Vec<Vehicle>> {
    let own = Vehicle { column: rng.below(2), ..anywhere(true, 2, rng) };
    let mut vehicles = vec![own];
    if count > 1 && rng.percent(75) {
        vehicles.push(Vehicle { column: 4, ..own });
    }
    let lane = |vehicle: Vehicle| {
        (vehicle.is_horizontal, if vehicle.is_horizontal { vehicle.row } else { vehicle.column })
    };
    fill(vehicles, count, 0, rng, |placed, new| placed.iter().all(|&old| lane(old) != lane(new)))
}

/// A deep board, mirrored, rebuilt in part and shuffled by legal slides, as far as it stays deep.
fn deep(counts: &RangeInclusive<usize>, rng: &mut Rng) -> Option<Packed> {
    let small_enough: Vec<_> = DEEP_BOARDS
        .iter()
        .zip(&*DEPTHS)
        .filter(|(board, _)| board.vehicle_count() <= *counts.end())
        .collect();
    let (origin, depth) = *small_enough.get(rng.below(small_enough.len()))?;
    let mut at_least = *depth.get_or_init(|| origin.fewest_moves().unwrap_or(0));
    let mut vehicles = origin.vehicles();
    if rng.percent(50) {
        let height = |vehicle: &Vehicle| if vehicle.is_horizontal { 1 } else { vehicle.length };
        vehicles.iter_mut().for_each(|vehicle| vehicle.row = SIDE - height(vehicle) - vehicle.row);
    }
    let mut steps_left = 12;
    for _ in 0..200 {
        let is_rebuilt = vehicles.len() < *counts.start() || rng.percent(15);
        let changed = if is_rebuilt {
            let mut fewer = vehicles.clone();
            if fewer.len() == *counts.end() || rng.percent(30) {
                fewer.swap_remove(1 + rng.below(fewer.len() - 1));
            }
            let count = fewer.len() + 1;
            fill(fewer, count, 30, rng, |_, _| true)
        } else {
            slide(&vehicles, rng.below(vehicles.len()), rng.pick(&[-2, -1, -1, 1, 1, 2]))
        };
        let Some(changed) = changed else { continue };
        let board = lettered(changed.clone(), rng)?;
        // A slide can be taken back, so it saves one move at most.
        let moves = if !is_rebuilt && at_least > HARD_MOVES {
            at_least - 1
        } else {
            board.fewest_moves().unwrap_or(0)
        };
        if moves >= HARD_MOVES {
            vehicles = changed;
            at_least = moves;
        }
        steps_left -= usize::from(counts.contains(&vehicles.len()));
        if steps_left == 0 {
            break;
        }
    }
    counts.contains(&vehicles.len()).then(|| lettered(vehicles, rng))?
}

pub(crate) fn lettered(mut vehicles: Vec<Vehicle>, rng: &mut Rng) -> Option<Packed> {
    rng.shuffle(&mut vehicles[1..]);
    Packed::in_sequence(&vehicles)
}
