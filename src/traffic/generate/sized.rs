//! Draws random boards of a given size.

use std::ops::RangeInclusive;

use crate::error::Error;
use crate::puzzle::{Profile, Rng, Size};
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::{BoardRequest, Format};
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::packed::board::SIDE;
use crate::traffic::solve::rough_distance;
use crate::traffic::vehicle::Vehicle;

/// The most vehicles on a board, unless more are asked for.
pub(super) const USUAL_VEHICLES: usize = 60;
const ATTEMPTS: usize = 2_000;

pub(super) fn board_size_of(request: &BoardRequest) -> (usize, usize) {
    request.options.size.unwrap_or((SIDE, SIDE))
}

pub(super) fn own_row(request: &BoardRequest) -> usize {
    request.options.own_row.unwrap_or((board_size_of(request).0 - 1) / 2)
}

/// By default, vehicles cover from a third to two thirds of the squares.
fn vehicle_counts(request: &BoardRequest) -> RangeInclusive<usize> {
    let squares = board_size_of(request).0 * board_size_of(request).1;
    request.size(Size::Vehicles, (squares / 7).max(1)..=(2 * squares / 7).clamp(1, USUAL_VEHICLES))
}

/// `None` if the vehicles and the walls drawn did not all find a place.
fn random_board(request: &BoardRequest, rng: &mut Rng) -> Option<Position> {
    let (rows, columns) = board_size_of(request);
    let count = rng.within(&vehicle_counts(request));
    let own = Vehicle::horizontal(own_row(request), rng.below(columns / 2), 2);
    let mut vehicles = vec![own];
    let mut taken = own.squares().collect::<Vec<_>>();
    for _ in 0..100 * count {
        if vehicles.len() == count {
            break;
        }
        let is_horizontal = rng.below(2) == 0;
        let length = 2 + usize::from(rng.below(4) == 0);
        let row = rng.below(rows);
        let column = rng.below(columns);
        let vehicle = Vehicle { is_horizontal, ..Vehicle::horizontal(row, column, length) };
        let fits = vehicle
            .squares()
            .all(|square| square.0 < rows && square.1 < columns && !taken.contains(&square));
        if fits && !(is_horizontal && row == own.row) {
            taken.extend(vehicle.squares());
            vehicles.push(vehicle);
        }
    }
    let all = (0..rows)
        .filter(|&row| row != own.row)
        .flat_map(|row| (0..columns).map(move |column| (row, column)));
    let mut free: Vec<_> = all.filter(|square| !taken.contains(square)).collect();
    let wall_count = rng.within(&request.size(Size::Walls, 0..=0));
    if vehicles.len() < count || free.len() < wall_count {
        return None;
    }
    let mut walls: Vec<_> =
        (0..wall_count).map(|_| free.swap_remove(rng.below(free.len()))).collect();
    walls.sort_unstable();
    let mut board = Position { walls, ..Position::unchecked((rows, columns), vehicles) };
    board.name_in_sequence();
    Some(board)
}

pub(super) fn check(request: &BoardRequest, format: Format) -> Result<(), Error> {
    let (rows, columns) = board_size_of(request);
    if rows.min(columns) < 3 || rows.max(columns) > MAX_SIDE {
        return Err(Error::Invalid(format!("‹size› must be from 3x3 to {MAX_SIDE}x{MAX_SIDE}")));
    } else if !matches!(request.profile, Profile::Random | Profile::Hard) {
        return Err(Error::Invalid(
            "‹size›, ‹row› and ‹minimal› go only with ‹profile random› or ‹profile hard›".into(),
        ));
    } else if own_row(request) >= rows {
        return Err(Error::Invalid(format!("‹row› must be from 1 to {rows}")));
    } else if 2 * request.size(Size::Vehicles, 1..=1).start()
        + request.size(Size::Walls, 0..=0).start()
        > rows * columns
    {
        return Err(Error::Invalid(format!(
            "{rows}x{columns} squares cannot hold so many ‹vehicles› and ‹walls›"
        )));
    } else if request
        .range(Size::Vehicles)
        .is_some_and(|range| *range.end() > format.most_vehicles())
    {
        return Err(Error::Invalid(format!(
            "the {} format names at most {} vehicles; use ‹to csv›, or ‹to jams› for square boards",
            format.name(),
            format.most_vehicles()
        )));
    }
    Ok(())
}

pub(super) fn generate(request: &BoardRequest, rng: &mut Rng) -> Option<Scenario> {
    for board in (0..ATTEMPTS).filter_map(|_| random_board(request, rng)) {
        let too_shallow = request.range(Size::Moves).map_or(usize::MAX, |range| range.start() - 1);
        // Skipping an undecided board would make the bytes depend on how strong the solver is.
        let depth = || {
            rough_distance(&board, request.options.metric, too_shallow, &mut request.budget()).ok()
        };
        if !request.needs_depth(Size::Moves)
            || request.accepts_depth(Size::Moves, depth()?.map(|cost| cost as usize))
        {
            return Some(Scenario::new(board, request.options.metric));
        }
    }
    None
}
