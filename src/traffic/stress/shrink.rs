//! Ways to make a board smaller.

use crate::traffic::board::Position;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::packed::board::Packed;

/// Vehicles are numbered in the order of their names, with the own car first.
pub(crate) enum Edit {
    KeepOwnCarOnly,
    Remove(usize),
    RemoveWall(usize),
    /// Makes a truck a car, and moves that on by so many squares.
    Shorten(usize, usize),
}

pub(super) fn edits(scenario: &Scenario) -> Vec<Edit> {
    let board = scenario.board();
    let count = board.vehicles.len();
    let shortenings =
        (0..count).flat_map(|index| [Edit::Shorten(index, 0), Edit::Shorten(index, 1)]);
    std::iter::once(Edit::KeepOwnCarOnly)
        .chain((1..count).rev().map(Edit::Remove))
        .chain((0..board.walls.len()).rev().map(Edit::RemoveWall))
        .chain(shortenings)
        .collect()
}

pub(super) fn apply(scenario: &Scenario, edit: &Edit) -> Option<Scenario> {
    let mut board = in_order_of_names(scenario);
    let vehicles = &mut board.vehicles;
    match *edit {
        Edit::KeepOwnCarOnly if vehicles.len() > 2 => vehicles.truncate(1),
        Edit::Remove(index) => _ = vehicles.remove(index),
        Edit::RemoveWall(index) => _ = board.walls.remove(index),
        Edit::Shorten(index, distance) if vehicles[index].length == 3 => {
            vehicles[index].length = 2;
            vehicles[index] = vehicles[index].at(vehicles[index].position() + distance);
        }
        _ => return None,
    }
    Some(named_in_sequence(board, scenario))
}

/// Names are given anew after a change. They keep their order, as a bug may depend on it.
pub(super) fn in_order_of_names(scenario: &Scenario) -> Position {
    let mut board = scenario.board().into_owned();
    board.vehicles[1..].sort_by_key(|vehicle| (vehicle.name.len(), vehicle.name));
    board
}

pub(super) fn named_in_sequence(mut board: Position, like: &Scenario) -> Scenario {
    board.name_in_sequence();
    let is_plain = board.packed().is_some() && board.walls.is_empty();
    if is_plain && let Some(packed) = Packed::in_sequence(&board.vehicles) {
        return Scenario { metric: like.metric, ..packed.into() };
    }
    Scenario::new(board, like.metric)
}
