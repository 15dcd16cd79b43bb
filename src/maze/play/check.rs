//! Judges a program's sentence about a maze.

use crate::maze::model::Maze;
use crate::maze::puzzle::Mazes;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Puzzle, Transcript};

impl Check for Mazes {
    type Expected = bool;

    fn expect(maze: &mut Maze, budget: &mut Budget) -> Result<bool, SolveError> {
        Self::solve(maze, budget)
    }

    fn judge(expected: &bool, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }
}
