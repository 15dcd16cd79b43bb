//! Judges answers to mazes.

use super::model::Maze;
use super::puzzle::Mazes;
use super::shrink::{self, Edit};
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Problem, Profile, Puzzle, Request, Rng, StressTest, Transcript, Trap};

impl Check for Mazes {
    type Expected = bool;

    fn expect(maze: &mut Maze, budget: &mut Budget) -> Result<bool, SolveError> {
        Self::solve(maze, budget)
    }

    fn judge(expected: &bool, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }
}

impl StressTest for Mazes {
    const PROBLEM: Problem = Problem {
        title: "N-Credible Mazes",
        statement: include_str!("../../data/kattis/maze.tex"),
        solution: include_str!("../../examples/solutions/maze.c"),
        wrong: ["number(end ^ 1)", "number(end | 1)"],
        slow: ["(low + high) / 2", "low"],
        sample: include_str!("../../data/maze.in"),
    };

    type Edit = Edit;

    fn batch_size(profile: Profile) -> u64 {
        if profile == Profile::Hard { 6 } else { 16 }
    }

    fn traps() -> Vec<Trap<Maze>> {
        super::traps::all()
    }

    fn edits(maze: &Maze) -> Vec<Edit> {
        shrink::edits(maze)
    }

    fn apply(maze: &Maze, edit: &Edit) -> Option<Maze> {
        shrink::apply(maze, edit)
    }

    fn mutated(maze: &Maze, request: &Request, rng: &mut Rng) -> Option<Maze> {
        super::mutation::mutated(maze, request, rng)
    }
}
