//! Random changes to a board, for the search for a program's slowest input.

use super::shrink::{in_order_of_names, named_in_sequence};
use crate::puzzle::{Rng, Size};
use crate::traffic::board::{Exit, Position};
use crate::traffic::formats::judge::CONTEST_VEHICLES;
use crate::traffic::generate::mutation;
use crate::traffic::options::BoardRequest;
use crate::traffic::scenario::Scenario;

pub(super) fn mutated(
    scenario: &Scenario,
    request: &BoardRequest,
    rng: &mut Rng,
) -> Option<Scenario> {
    let mut board = in_order_of_names(scenario);
    if rng.percent(50) {
        board = mutation::mutated(board, &request.size(Size::Walls, 0..=0), rng);
    } else {
        // Annealing leaves the own car alone, and every vehicle in its lane.
        let index = rng.below(board.vehicles.len());
        let vehicle = board.vehicles[index];
        let mut moved = vehicle.at(rng.below(board.lane_length(&vehicle) - vehicle.length + 1));
        if rng.percent(40) {
            moved.row = if moved.is_horizontal { rng.below(board.rows) } else { moved.row };
            moved.column =
                if moved.is_horizontal { moved.column } else { rng.below(board.columns) };
        }
        board.vehicles[index] = moved;
    }
    let usual = if request.options.size.is_some() { usize::MAX } else { CONTEST_VEHICLES };
    while board.vehicles.len() > *request.size(Size::Vehicles, 1..=usual).end() {
        board.vehicles.remove(1 + rng.below(board.vehicles.len() - 1));
    }
    board.name_in_sequence();
    let exit = Exit::ahead_of(*board.own_car());
    Some(named_in_sequence(
        Position::new(board.size(), &board.vehicles, &board.walls, exit).ok()?,
        scenario,
    ))
}
