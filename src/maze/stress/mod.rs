//! What `stress` and `suite` need of mazes: traps, and ways to shrink and to change one.

mod mutation;
mod shrink;
mod traps;

use self::shrink::Edit;
use super::model::Maze;
use super::puzzle::Mazes;
use crate::puzzle::{OutOfScope, Problem, Profile, Request, Rng, StressTest, Trap};

impl StressTest for Mazes {
    const PROBLEM: Problem = Problem {
        title: "N-Credible Mazes",
        statement: include_str!("../../../data/kattis/maze.tex"),
        solution: include_str!("../../../examples/solutions/maze.c"),
        wrong: ["number(end ^ 1)", "number(end | 1)"],
        slow: ["(low + high) / 2", "low"],
        sample: include_str!("../../../data/maze.in"),
    };

    type Edit = Edit;

    fn batch_size(profile: Profile) -> u64 {
        if profile == Profile::Hard { 6 } else { 16 }
    }

    fn traps() -> Vec<Trap<Maze>> {
        traps::all()
    }

    fn out_of_scope(maze: &Maze, _: &Request) -> Option<OutOfScope> {
        let has_jump = maze.paths.iter().any(|&[from, to]| !from.is_adjacent(to));
        has_jump.then_some(OutOfScope::HouseRule("a path between points that are not adjacent"))
    }

    fn edits(maze: &Maze) -> Vec<Edit> {
        shrink::edits(maze)
    }

    fn apply(maze: &Maze, edit: &Edit) -> Option<Maze> {
        shrink::apply(maze, edit)
    }

    fn mutated(maze: &Maze, request: &Request, rng: &mut Rng) -> Option<Maze> {
        mutation::mutated(maze, request, rng)
    }
}
