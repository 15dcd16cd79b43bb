//! Judges answers to boards, and makes boards smaller.

use super::board::{Exit, Position};
use super::formats::judge::CONTEST_VEHICLES;
use super::generate::mutation;
use super::options::BoardRequest;
use super::puzzle::{Fewest, Traffic};
use super::scenario::Scenario;
use super::solve::packed::board::Packed;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Problem, Profile, Puzzle, Rng, Size, StressTest, Transcript, Trap};

/// Vehicles are numbered in the order of their names, with the own car first.
pub(crate) enum Edit {
    KeepOwnCarOnly,
    Remove(usize),
    RemoveWall(usize),
    /// Makes a truck a car, and moves that on by so many squares.
    Shorten(usize, usize),
}

impl Check for Traffic {
    type Expected = Fewest;

    fn expect(board: &mut Scenario, budget: &mut Budget) -> Result<Fewest, SolveError> {
        Self::solve(board, budget)
    }

    fn judge(expected: &Fewest, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }
}

impl StressTest for Traffic {
    const PROBLEM: Problem = Problem {
        title: "Traffic Jam",
        statement: include_str!("../../data/kattis/traffic.tex"),
        solution: include_str!("../../examples/solutions/traffic.c"),
        wrong: ["distance[head] + 1;\n        for", "distance[head];\n        for"],
        slow: ["scenario++;", "scenario++;\n        for (int at = 0; at < STATES; at++) stamp[at] = 0;"],
        sample: include_str!("../../data/traffic.in"),
    };

    type Edit = Edit;

    fn batch_size(profile: Profile) -> u64 {
        match profile {
            Profile::Random | Profile::Edge => 24,
            Profile::Hard => 6,
            Profile::Adversarial => 4,
        }
    }

    fn traps() -> Vec<Trap<Scenario>> {
        super::traps::all()
    }

    fn edits(scenario: &Scenario) -> Vec<Edit> {
        let board = scenario.board();
        let count = board.vehicles.len();
        let shortenings = (0..count).flat_map(|index| [Edit::Shorten(index, 0), Edit::Shorten(index, 1)]);
        std::iter::once(Edit::KeepOwnCarOnly)
            .chain((1..count).rev().map(Edit::Remove))
            .chain((0..board.walls.len()).rev().map(Edit::RemoveWall))
            .chain(shortenings)
            .collect()
    }

    fn apply(scenario: &Scenario, edit: &Edit) -> Option<Scenario> {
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

    fn mutated(scenario: &Scenario, request: &BoardRequest, rng: &mut Rng) -> Option<Scenario> {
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
                moved.column = if moved.is_horizontal { moved.column } else { rng.below(board.columns) };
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
}

/// Names are given anew after a change. They keep their order, as a bug may depend on it.
fn in_order_of_names(scenario: &Scenario) -> Position {
    let mut board = scenario.board().into_owned();
    board.vehicles[1..].sort_by_key(|vehicle| (vehicle.name.len(), vehicle.name));
    board
}

fn named_in_sequence(mut board: Position, like: &Scenario) -> Scenario {
    board.name_in_sequence();
    let is_plain = board.packed().is_some() && board.walls.is_empty();
    match is_plain.then(|| Packed::in_sequence(&board.vehicles)).flatten() {
        Some(packed) => Scenario { metric: like.metric, ..packed.into() },
        None => Scenario::new(board, like.metric),
    }
}
