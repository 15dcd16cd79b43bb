//! Searches a fixed series of boards for those of the traps that cover a whole kind of bug.

use ahash::AHashSet;

use crate::puzzle::{Profile, Rng, Size, samples};
use crate::traffic::formats::one_line::known_board;
use crate::traffic::puzzle::Traffic;
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::vehicle::Vehicle;

/// What alone differs between two boards.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    /// A truck has lost this square. That is also a difference in one row, and in one column.
    Square((usize, usize)),
    /// The vehicle with this index stands elsewhere in its lane.
    Position(usize),
    /// The same squares are covered, by a block of two cars that has been turned. It starts in this
    /// row.
    Axis(usize),
    /// The own car is the one that was in this row.
    OwnCar(usize),
}

fn neighbours(vehicles: &[Vehicle]) -> Vec<(Part, Vec<Vehicle>)> {
    let mut all = Vec::new();
    for (index, &vehicle) in vehicles.iter().enumerate() {
        let replaced =
            |other: Vehicle| [&vehicles[..index], &[other], &vehicles[index + 1..]].concat();
        if vehicle.length == 3 {
            let car = Vehicle { length: 2, ..vehicle };
            let start = vehicle.position();
            all.push((Part::Square(vehicle.square_at(start + 2)), replaced(car)));
            all.push((Part::Square(vehicle.square_at(start)), replaced(car.at(start + 1))));
        }
        all.extend(
            (0..=SIDE - vehicle.length).map(|at| (Part::Position(index), replaced(vehicle.at(at)))),
        );
        if index == 0 || !vehicle.is_horizontal || vehicle.length != 2 {
            continue;
        }
        let mut swapped = vehicles.to_vec();
        swapped.swap(0, index);
        all.push((Part::OwnCar(vehicle.row), swapped));
        let is_below = |other: &Vehicle| {
            other.is_horizontal
                && (other.row, other.column, other.length) == (vehicle.row + 1, vehicle.column, 2)
        };
        if let Some(below @ 1..) = vehicles.iter().position(is_below) {
            let mut turned = replaced(Vehicle::vertical(vehicle.row, vehicle.column, 2));
            turned[below] = Vehicle::vertical(vehicle.row, vehicle.column + 1, 2);
            all.push((Part::Axis(vehicle.row), turned));
        }
    }
    all
}

/// For each part of a board, two solvable boards that differ only in that part and in their
/// answers.
pub(super) fn one_part_apart() -> Vec<Packed> {
    const PARTS: usize = SIDE * SIDE + 10 + (SIDE - 1) + SIDE;
    let mut covered = AHashSet::new();
    let mut boards = Vec::new();
    let series = samples::<Traffic>(Profile::Edge, &[(Size::Vehicles, 4..=10)])
        .filter_map(|scenario| scenario.packed());
    // Two parts are so rare that the series would take thousands of boards to show them.
    let rare = ["ooAAoGoooCoGHIICJJHooDDDFooEEoFooBBo", "HoFFooHDIIGGHDooCoAAooCJooBBEJooooEo"]
        .map(|squares| known_board(squares.as_bytes()).with_judge_letters());
    for board in rare.into_iter().chain(series.take(20_000)) {
        let mut vehicles = board.vehicles();
        vehicles[1..].sort_by_key(|vehicle| vehicle.name);
        let Some(moves) = board.fewest_moves() else { continue };
        for (part, changed) in neighbours(&vehicles) {
            if !covered.contains(&part)
                && let Some(other) = Packed::in_sequence(&changed)
                && other.fewest_moves().is_some_and(|other| other != moves)
            {
                covered.insert(part);
                boards.extend([board, other]);
            }
        }
        if covered.len() == PARTS {
            break;
        }
    }
    boards
}

/// The board with two rows, or two columns, in each other's place, if that tears no vehicle apart.
fn with_lanes_swapped(vehicles: &[Vehicle], are_rows: bool, [a, b]: [usize; 2]) -> Option<Packed> {
    let swap = |lane| {
        if lane == a {
            b
        } else if lane == b {
            a
        } else {
            lane
        }
    };
    let moved = |vehicle: &Vehicle| {
        let mut squares: Vec<_> = vehicle
            .squares()
            .map(|(row, column)| if are_rows { (swap(row), column) } else { (row, swap(column)) })
            .collect();
        squares.sort_unstable();
        let make = if vehicle.is_horizontal { Vehicle::horizontal } else { Vehicle::vertical };
        Some(make(squares[0].0, squares[0].1, vehicle.length))
            .filter(|moved| moved.squares().eq(squares))
    };
    Packed::in_sequence(&vehicles.iter().map(moved).collect::<Option<Vec<_>>>()?)
}

/// For every two rows and every two columns, two boards with different answers that differ only in
/// the order of those.
pub(super) fn reordered() -> Vec<Packed> {
    let pairs = (0..SIDE).flat_map(|a| (0..a).map(move |b| [a, b]));
    let mut swaps: Vec<_> = pairs.flat_map(|lanes| [(true, lanes), (false, lanes)]).collect();
    let mut boards = Vec::new();
    let series = samples::<Traffic>(Profile::Edge, &[(Size::Vehicles, 2..=6)])
        .filter_map(|scenario| scenario.packed());
    for board in series.take(20_000) {
        let mut vehicles = board.vehicles();
        vehicles[1..].sort_by_key(|vehicle| vehicle.name);
        swaps.retain(|&(are_rows, lanes)| {
            let other = with_lanes_swapped(&vehicles, are_rows, lanes)
                .filter(|swapped| swapped.fewest_moves() != board.fewest_moves());
            boards.extend(other.into_iter().flat_map(|other| [board, other]));
            other.is_none()
        });
        if swaps.is_empty() {
            break;
        }
    }
    boards
}

/// For each way to count vehicles, the boards with the highest count: one solvable, and one
/// trapped.
pub(super) fn most_of_a_kind() -> Vec<Packed> {
    type Count = fn(&[Vehicle]) -> usize;
    fn in_fullest_lane(vehicles: &[Vehicle], is_horizontal: bool) -> usize {
        let in_lane = |lane| {
            vehicles
                .iter()
                .filter(|vehicle| vehicle.is_horizontal == is_horizontal && vehicle.lane() == lane)
                .map(|vehicle| vehicle.length + 1)
                .sum()
        };
        (0..SIDE).map(in_lane).max().unwrap_or(0)
    }
    let counts: [Count; 7] = [
        |all| all.iter().filter(|vehicle| vehicle.length == 3).count(),
        |all| all.iter().filter(|vehicle| vehicle.is_horizontal).count(),
        |all| all.iter().filter(|vehicle| !vehicle.is_horizontal).count(),
        |all| all.iter().filter(|vehicle| vehicle.is_horizontal && vehicle.length == 3).count(),
        |all| all.iter().filter(|vehicle| !vehicle.is_horizontal && vehicle.length == 3).count(),
        |all| in_fullest_lane(all, true),
        |all| in_fullest_lane(all, false),
    ];
    let mut best = [[None::<((usize, Option<u32>), Packed)>; 2]; 7];
    for index in 0..3_000 {
        let rng = &mut Rng::new(0, index);
        let trucks = rng.pick(&[0, 30, 100]);
        let horizontal = rng.pick(&[0, 10, 50, 90, 100]);
        let length = |rng: &mut Rng| 2 + usize::from(rng.percent(trucks));
        let mut vehicles = Vec::new();
        for _ in 0..150 {
            let make = if vehicles.is_empty() || rng.percent(horizontal) {
                Vehicle::horizontal
            } else {
                Vehicle::vertical
            };
            vehicles.push(make(rng.below(SIDE), rng.below(SIDE), length(rng)));
            if Packed::in_sequence(&vehicles).is_none() {
                vehicles.pop();
            } else if vehicles.len() == 10 {
                break;
            }
        }
        let Some(board) = Packed::in_sequence(&vehicles) else { continue };
        let moves = board.fewest_moves();
        for (count, best) in counts.iter().zip(&mut best) {
            let rank = (count(&vehicles), moves);
            let held = &mut best[usize::from(moves.is_some())];
            if held.is_none_or(|(held, _)| rank > held) {
                *held = Some((rank, board));
            }
        }
    }
    best.into_iter().flatten().flatten().map(|(_, board)| board).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_square_alone_tells_two_answers_apart() {
        let boards = one_part_apart();
        let difference = |pair: &[Packed]| {
            let differs = |&at: &usize| {
                pair[0].drawing[at / SIDE][at % SIDE] != pair[1].drawing[at / SIDE][at % SIDE]
            };
            (0..SIDE * SIDE).filter(differs).collect::<Vec<_>>()
        };
        let differences: Vec<_> = boards.chunks(2).map(difference).collect();
        assert!((0..SIDE * SIDE).all(|at| differences.contains(&vec![at])));
        assert!(boards.chunks(2).all(|pair| pair[0].fewest_moves() != pair[1].fewest_moves()));
    }

    #[test]
    fn every_two_rows_and_every_two_columns_are_swapped() {
        let boards = reordered();
        assert_eq!(boards.len(), 2 * SIDE * (SIDE - 1));
        let letters = |board: &Packed| {
            board.drawing.as_flattened().iter().map(|&letter| u32::from(letter)).sum::<u32>()
        };
        assert!(boards.chunks(2).all(|pair| letters(&pair[0]) == letters(&pair[1])));
    }

    #[test]
    fn the_extremes_of_the_statement_are_reached() {
        let most = |fits: fn(&Vehicle) -> bool| {
            most_of_a_kind()
                .iter()
                .map(|board| board.vehicles().iter().filter(|vehicle| fits(vehicle)).count())
                .max()
        };
        assert_eq!(
            [
                most(|vehicle| vehicle.length == 3),
                most(|vehicle| vehicle.is_horizontal),
                most(|vehicle| !vehicle.is_horizontal)
            ],
            [Some(10), Some(10), Some(9)]
        );
    }
}
