//! Solves, and prints what the judge would.

use crate::engine::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::Puzzle;

pub(crate) struct JudgeText;

impl<P: Puzzle> Task<P> for JudgeText {
    type Output = P::Answer;
    type Batch = Vec<u8>;

    #[inline]
    fn run(
        &self,
        scenario: &mut P::Scenario,
        budget: &mut Budget,
    ) -> Result<P::Answer, SolveError> {
        P::solve(scenario, budget)
    }

    #[inline]
    fn emit(&self, answer: P::Answer, number: u64, out: &mut Vec<u8>) {
        if P::BLANK_LINE_BETWEEN {
            out.push(b'\n');
        }
        P::write_answer(&answer, number, out);
    }

    /// Which answer is the first is known only when all scenarios before it have failed.
    fn mark_first(&self, out: &mut Vec<u8>) {
        if P::BLANK_LINE_BETWEEN {
            out.remove(0);
        }
    }

    fn bytes(&self, out: &Vec<u8>) -> usize {
        out.capacity()
    }
}
