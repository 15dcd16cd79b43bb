//! What `stress` and `suite` need of boards: traps, and ways to shrink and to change one.

mod mutation;
mod shrink;
mod trap_search;
mod traps;

use self::shrink::Edit;
use super::formats::judge::CONTEST_VEHICLES;
use super::options::BoardRequest;
use super::puzzle::Traffic;
use super::scenario::Scenario;
use super::solve::packed::board::SIDE;
use crate::puzzle::{OutOfScope, Problem, Profile, Rng, Size, StressTest, Trap};
use crate::text::counted;

impl StressTest for Traffic {
    const PROBLEM: Problem = Problem {
        title: "Traffic Jam",
        statement: include_str!("../../../data/kattis/traffic.tex"),
        solution: include_str!("../../../examples/solutions/traffic.c"),
        wrong: ["distance[head] + 1;\n        for", "distance[head];\n        for"],
        slow: [
            "scenario++;",
            "scenario++;\n        for (int at = 0; at < STATES; at++) stamp[at] = 0;",
        ],
        sample: include_str!("../../../data/traffic.in"),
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
        traps::all()
    }

    fn out_of_scope(scenario: &Scenario, request: &BoardRequest) -> Option<OutOfScope> {
        let board = scenario.board();
        let size = request.options.size.unwrap_or((SIDE, SIDE));
        let is_held_to_statement = size == (SIDE, SIDE) && request.range(Size::Vehicles).is_none();
        let excess = if board.size() != size {
            format!("{}x{} squares", board.rows, board.columns)
        } else if is_held_to_statement && board.vehicles.len() > CONTEST_VEHICLES {
            counted(board.vehicles.len(), "vehicle")
        } else if request.range(Size::Walls).is_none() && !board.walls.is_empty() {
            counted(board.walls.len(), "wall")
        } else {
            return None;
        };
        Some(OutOfScope::Excess(excess))
    }

    fn edits(scenario: &Scenario) -> Vec<Edit> {
        shrink::edits(scenario)
    }

    fn apply(scenario: &Scenario, edit: &Edit) -> Option<Scenario> {
        shrink::apply(scenario, edit)
    }

    fn mutated(scenario: &Scenario, request: &BoardRequest, rng: &mut Rng) -> Option<Scenario> {
        mutation::mutated(scenario, request, rng)
    }
}
