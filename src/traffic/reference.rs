//! The rules of Traffic Jam, written to be read: a grid, a queue and a map.

use super::board::{Board, Move, SIDE, Vehicle};

/// Whether no wall and no vehicle but number `mover` is on a square.
fn is_free(board: &Board, vehicles: &[Vehicle], mover: usize, square: (usize, usize)) -> bool {
    let others = vehicles.iter().enumerate().filter(|&(index, _)| index != mover);
    !board.is_wall(square.0, square.1)
        && others.flat_map(|(_, vehicle)| vehicle.squares()).all(|taken| taken != square)
}

fn can_drive_off(board: &Board, vehicles: &[Vehicle]) -> bool {
    (vehicles[0].column..SIDE).all(|column| is_free(board, vehicles, 0, (vehicles[0].row, column)))
}

/// The vehicles after number `mover` has slid, if every square on its way is free.
pub(super) fn slide(
    board: &Board,
    vehicles: &[Vehicle],
    mover: usize,
    distance: isize,
) -> Option<Vec<Vehicle>> {
    let mut moved = vehicles[mover];
    for _ in 0..distance.abs() {
        moved = moved.slid(distance.signum())?;
        moved.squares().all(|square| is_free(board, vehicles, mover, square)).then_some(())?;
    }
    let mut after = vehicles.to_vec();
    after[mover] = moved;
    Some(after)
}

/// The fewest moves, by a plain forward search.
#[cfg(test)]
pub(super) fn fewest_moves(board: &Board) -> Option<u32> {
    let mut seen = ahash::AHashSet::new();
    let mut queue = std::collections::VecDeque::from([(board.vehicles(), 1)]);
    while let Some((vehicles, moves)) = queue.pop_front() {
        if can_drive_off(board, &vehicles) {
            return Some(moves);
        }
        for mover in 0..vehicles.len() {
            for direction in [-1, 1] {
                for next in (1..).map_while(|length| slide(board, &vehicles, mover, direction * length)) {
                    if seen.insert(
                        next.iter()
                            .map(|vehicle| (vehicle.row * SIDE + vehicle.column) as u8)
                            .collect::<Vec<_>>(),
                    ) {
                        queue.push_back((next, moves + 1));
                    }
                }
            }
        }
    }
    None
}

/// The vehicles before each move, if the moves are legal and the last one drives the own car off.
pub(crate) fn replay(board: &Board, moves: &[Move]) -> Option<Vec<Vec<Vehicle>>> {
    let (last, slides) = moves.split_last()?;
    let mut history = vec![board.vehicles()];
    for step in slides {
        let vehicles = history.last()?;
        let mover = vehicles.iter().position(|vehicle| vehicle.letter == step.letter)?;
        history.push(slide(board, vehicles, mover, step.distance.into())?);
    }
    let end = history.last()?;
    let drives_off = last.letter == end[0].letter && last.distance as usize == SIDE - end[0].column;
    (drives_off && can_drive_off(board, end)).then_some(history)
}
