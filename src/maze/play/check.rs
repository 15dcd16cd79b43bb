//! Judges a program's sentence about a maze.

use crate::maze::model::Maze;
use crate::maze::puzzle::Mazes;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Puzzle};

impl Check for Mazes {
    type Expected = bool;

    fn expect(maze: &mut Maze, budget: &mut Budget) -> Result<bool, SolveError> {
        Self::solve(maze, budget)
    }

    fn answer(expected: &bool) -> &bool {
        expected
    }

    fn is_word_of_answer(word: &str) -> bool {
        ["maze", "can", "cannot", "travelled", "traveled"].contains(&word)
    }
}
