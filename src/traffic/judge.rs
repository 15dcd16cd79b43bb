//! Judges answers to boards, and makes boards smaller.

use super::puzzle::{Fewest, Traffic};
use super::scenario::Scenario;
use super::solve::packed::board::Packed;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Problem, Profile, Puzzle, StressTest, Transcript, Trap};

/// Vehicles are numbered as [`Packed::vehicles`] lists them.
pub(crate) enum Edit {
    KeepOwnCarOnly,
    Remove(usize),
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
        let count = scenario.packed().map_or(0, |board| board.vehicle_count());
        let shortenings = (0..count).flat_map(|index| [Edit::Shorten(index, 0), Edit::Shorten(index, 1)]);
        std::iter::once(Edit::KeepOwnCarOnly)
            .chain((1..count).rev().map(Edit::Remove))
            .chain(shortenings)
            .collect()
    }

    fn apply(scenario: &Scenario, edit: &Edit) -> Option<Scenario> {
        let mut vehicles = scenario.packed()?.vehicles();
        match *edit {
            Edit::KeepOwnCarOnly if vehicles.len() > 2 => vehicles.truncate(1),
            Edit::Remove(index) => _ = vehicles.remove(index),
            Edit::Shorten(index, distance) if vehicles[index].length == 3 => {
                vehicles[index].length = 2;
                vehicles[index] = vehicles[index].at(vehicles[index].position() + distance);
            }
            _ => return None,
        }
        // The letters keep their order, as a bug may depend on it.
        vehicles[1..].sort_by_key(|vehicle| vehicle.name);
        Some(Scenario { metric: scenario.metric, ..Packed::in_sequence(&vehicles)?.into() })
    }
}
