//! What `stress` and `suite` need of rooms: traps, and ways to shrink and to change one.

mod mutation;
mod shrink;
mod traps;

use self::shrink::Edit;
use super::puzzle::Mari;
use super::room::{Room, house_rule_feature};
use super::solve::solver::solutions;
use crate::puzzle::{OutOfScope, Problem, Profile, Request, Rng, StressTest, Trap};

impl StressTest for Mari {
    const PROBLEM: Problem = Problem {
        title: "M.A.R.I. and the Crazy Factory",
        statement: include_str!("../../../data/kattis/mari.tex"),
        solution: include_str!("../../../examples/solutions/mari.c"),
        wrong: ["gap = 0;", "gap = played[turn - 1].size;"],
        slow: [
            "int last = search(turn + 1);",
            "int last = 0;\n            for (int tries = 0; tries < 1000 && last == 0; tries++) \
             last = search(turn + 1);",
        ],
        sample: include_str!("../../../data/mari.in"),
    };

    const ANSWER_IS_PLAY: bool = true;

    type Edit = Edit;

    fn batch_size(_: Profile) -> u64 {
        1
    }

    fn traps() -> Vec<Trap<Room>> {
        traps::all()
    }

    /// Any answer that wins is accepted, so several solutions need no house rule.
    fn out_of_scope(room: &Room, request: &Request) -> Option<OutOfScope> {
        if let Some(feature) = house_rule_feature(room) {
            return Some(OutOfScope::HouseRule(feature));
        }
        match solutions(room, 2).len() {
            0 if request.solvable != Some(false) => Some(OutOfScope::HouseRule("no solution")),
            2 => Some(OutOfScope::Excess("several solutions".into())),
            _ => None,
        }
    }

    fn edits(room: &Room) -> Vec<Edit> {
        shrink::edits(room)
    }

    fn apply(room: &Room, edit: &Edit) -> Option<Room> {
        shrink::apply(room, edit)
    }

    fn mutated(room: &Room, request: &Request, rng: &mut Rng) -> Option<Room> {
        mutation::mutated(room, request, rng)
    }
}
