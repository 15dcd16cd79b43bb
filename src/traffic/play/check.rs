//! Judges a program's sentence about a board.

use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Check, Mismatch, Puzzle, Transcript};
use crate::traffic::puzzle::{Fewest, Traffic};
use crate::traffic::scenario::Scenario;

impl Check for Traffic {
    type Expected = Fewest;

    fn expect(board: &mut Scenario, budget: &mut Budget) -> Result<Fewest, SolveError> {
        Self::solve(board, budget)
    }

    fn judge(expected: &Fewest, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }
}
