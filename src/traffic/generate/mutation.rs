//! Random changes to a board. They leave the own car alone, so a board with that at the exit stays
//! solvable.

use std::ops::RangeInclusive;

use crate::puzzle::Rng;
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::vehicle::Vehicle;

/// The free squares in reading order, and the same as a bit for each column of each row.
fn free_squares(board: &Position) -> (Vec<(usize, usize)>, [u32; MAX_SIDE + 2]) {
    let mut rows =
        std::array::from_fn(|row| if row < board.rows { (1 << board.columns) - 1 } else { 0 });
    let taken = board.vehicles.iter().flat_map(Vehicle::squares).chain(board.walls.iter().copied());
    taken.for_each(|(row, column)| rows[row] &= !(1 << column));
    let squares = (0..board.rows).flat_map(|row| {
        crate::sys::bits(rows[row].into()).map(move |column| (row, column as usize))
    });
    (squares.collect(), rows)
}

/// A car or a truck on a square. It may stick out to the south or the east.
fn vehicle_on((row, column): (usize, usize), rng: &mut Rng) -> Vehicle {
    let is_horizontal = rng.percent(50);
    let length = 2 + usize::from(rng.percent(30));
    let vehicle = Vehicle { is_horizontal, ..Vehicle::horizontal(row, column, length) };
    vehicle.at(vehicle.position().saturating_sub(rng.below(length)))
}

/// Adds a vehicle on free squares, if a few tries find room.
pub(super) fn add_vehicle(board: &mut Position, rng: &mut Rng) -> bool {
    let (squares, rows) = free_squares(board);
    let fits =
        |vehicle: &Vehicle| vehicle.squares().all(|(row, column)| (rows[row] >> column) & 1 == 1);
    let found =
        (0..squares.len().min(1) * 24).map(|_| vehicle_on(rng.pick(&squares), rng)).find(fits);
    board.vehicles.extend(found);
    found.is_some()
}

/// Puts a wall on a free square outside the own car's row, if there is one.
pub(super) fn add_wall(board: &mut Position, rng: &mut Rng) {
    let mut squares = free_squares(board).0;
    squares.retain(|&(row, _)| row != board.own_car().row);
    if !squares.is_empty() {
        board.walls.push(rng.pick(&squares));
        board.walls.sort_unstable();
    }
}

/// Changes a few pieces. The number of walls may leave its range, which the caller must check.
pub(in crate::traffic) fn mutated(
    mut board: Position,
    walls: &RangeInclusive<usize>,
    rng: &mut Rng,
) -> Position {
    let square = (rng.below(board.rows), rng.below(board.columns));
    let covers = |vehicle: &Vehicle, square| vehicle.squares().any(|covered| covered == square);
    if *walls.end() > 0 && rng.percent(25) {
        if board.walls.len() == *walls.end() || !board.walls.is_empty() && rng.percent(50) {
            board.walls.remove(rng.below(board.walls.len()));
        }
        if rng.percent(50) && !covers(board.own_car(), square) {
            board.vehicles.retain(|vehicle| !covers(vehicle, square));
        }
        if board.walls.len() < *walls.start() || rng.percent(70) {
            add_wall(&mut board, rng);
        }
    } else if rng.percent(60) {
        // A new vehicle pushes out those under it.
        let new = vehicle_on(square, rng);
        let is_open = |square: (usize, usize)| {
            square.0 < board.rows
                && square.1 < board.columns
                && !board.walls.contains(&square)
                && !covers(board.own_car(), square)
        };
        if new.squares().all(is_open) {
            board.vehicles.retain(|vehicle| !new.squares().any(|square| covers(vehicle, square)));
            board.vehicles.push(new);
        }
    } else if board.vehicles.len() > 1 && rng.percent(80) {
        board.vehicles.remove(1 + rng.below(board.vehicles.len() - 1));
    }
    while rng.percent(70) && add_vehicle(&mut board, rng) {}
    board
}
