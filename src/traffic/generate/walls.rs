//! Boards with walls, and single boards of a chosen depth. Both are drawn by trial.

use std::ops::RangeInclusive;

use super::catalogue::CATALOGUE;
use super::profiles::{lettered, of_profile};
use crate::puzzle::{Profile, Rng, Size};
use crate::traffic::formats::judge::CONTEST_VEHICLES;
use crate::traffic::options::BoardRequest;
use crate::traffic::solve::packed::board::{ALL_SQUARES, Packed};
use crate::traffic::solve::packed::cluster::with_explorer;

const ATTEMPTS: usize = 20_000;

fn free_squares(board: &Packed) -> u64 {
    let (horizontal, vertical) = board.squares_by_axis();
    ALL_SQUARES & !(horizontal | vertical | board.walls)
}

/// Adds walls on `preferred` squares while there are any, and then anywhere but in the way out.
fn add_walls(mut board: Packed, count: usize, preferred: u64, rng: &mut Rng) -> Option<Packed> {
    for _ in 0..count {
        let free = free_squares(&board) & !board.way_out();
        board.walls |=
            Some(rng.pick_bit(if free & preferred == 0 { free } else { free & preferred }))
                .filter(|&squares| squares != 0)?;
    }
    Some(board)
}

/// A board of the request's profile, with walls added.
pub(crate) fn with_walls(
    request: &BoardRequest,
    walls: &RangeInclusive<usize>,
    rng: &mut Rng,
) -> Option<Packed> {
    if request.profile == Profile::Hard {
        return request.accepts(true).then(|| of_depth(request, &(30..=35), rng))?;
    }
    // Walls can only trap a board, so whether it is solvable is decided after they are added.
    let any = BoardRequest { solvable: None, ..request.clone() };
    let count = rng.within(walls);
    let mut draw = || of_profile(&any, rng).map(|board| add_walls(board, count, 0, rng));
    (0..ATTEMPTS)
        .map_while(|_| draw())
        .flatten()
        .find(|board| request.solvable.is_none() || request.accepts(board.fewest_moves().is_some()))
}

/// A position of a cluster at a depth.
fn position_at(start: &Packed, depth: usize, rng: &mut Rng) -> Option<Packed> {
    with_explorer(|explorer| {
        let mut level: Vec<_> =
            explorer.load(start, depth).then(|| explorer.level(depth).collect())?;
        level.sort_unstable();
        Some(explorer.board(*level.get(rng.below(level.len()))?, &explorer.fixed_part(start)))
    })
}

/// A board of a depth within `moves`, with the walls that the request asks for.
pub(crate) fn of_depth(
    request: &BoardRequest,
    moves: &RangeInclusive<usize>,
    rng: &mut Rng,
) -> Option<Packed> {
    // Walls often deepen a cluster, so shallower ones are tried too.
    const WALL_GAIN: usize = 6;
    let depth = rng.within(moves);
    let walls = rng.within(&request.size(Size::Walls, 0..=0));
    let vehicles = request.size(Size::Vehicles, 1..=CONTEST_VEHICLES);
    (0..50 * ATTEMPTS)
        .filter_map(|_| {
            let least =
                depth.saturating_sub(if walls > 0 && rng.percent(50) { WALL_GAIN } else { 0 });
            let entry = CATALOGUE
                .get(rng.below(CATALOGUE.partition_point(|entry| entry.depth() >= least)))?;
            let start =
                Some(entry.board()).filter(|board| vehicles.contains(&board.vehicle_count()))?;
            let mut attempt = || {
                let board = position_at(&start, depth.min(entry.depth()), rng)?;
                let board =
                    position_at(&add_walls(board, walls, free_in_goal(&start), rng)?, depth, rng)?;
                let board = if rng.percent(50) { board.mirrored() } else { board };
                Some(Packed { walls: board.walls, ..lettered(board.vehicles(), rng)? })
            };
            Some(attempt())
        })
        .take(ATTEMPTS)
        .flatten()
        .next()
}

/// The free squares of a goal of the cluster just explored. A wall there is less likely to trap the
/// board.
fn free_in_goal(start: &Packed) -> u64 {
    with_explorer(|explorer| {
        let goal = explorer.goals().iter().min();
        goal.map_or(0, |&goal| free_squares(&explorer.board(goal, &explorer.fixed_part(start))))
    })
}
