//! Judges a program's sentence about a board.

use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Puzzle};
use crate::traffic::puzzle::{Fewest, Traffic};
use crate::traffic::scenario::Scenario;

impl Check for Traffic {
    type Expected = Fewest;

    fn expect(board: &mut Scenario, budget: &mut Budget) -> Result<Fewest, SolveError> {
        Self::solve(board, budget)
    }

    fn answer(expected: &Fewest) -> &Fewest {
        expected
    }

    fn is_word_of_answer(word: &str) -> bool {
        ["scenario", "requires", "trapped", "move", "moves", "step", "steps"].contains(&word)
    }
}
