//! Judges programs that print moves.

use std::ops::Range;
use std::time::Duration;

use super::attempt::{Attempt, Spending};
use super::near_miss::STRAY_LINES;
use super::program::Execution;
use super::verdict::Verdict;
use crate::api::{ListScore, MoveLists, Question, Solver, Standard, without_stray_lines};
use crate::error::Error;
use crate::input::Input;
use crate::puzzle::Status;
use crate::traffic::scenario::Scenario;

/// Unless the optimum is required, a board that takes us longer than this is left undecided.
const SOLVING_TIME: Duration = Duration::from_secs(60);
/// A longer output is not searched for stray lines, since each of them takes a failed parse.
const MAX_HINTED_BYTES: usize = 1 << 20;

/// The boards of an input, each solved once.
pub(crate) struct MoveKey {
    boards: Vec<Question>,
    standard: Standard,
}

impl MoveKey {
    pub fn new(boards: Vec<Scenario>, needs_optimum: bool, solver: &Solver) -> Self {
        let boards: Vec<_> = boards.into_iter().map(Question::new).collect();
        solver
            .clone()
            .time_limit((!needs_optimum).then_some(SOLVING_TIME))
            .solve_questions(&boards);
        Self { boards, standard: Standard { needs_optimum, is_detailed: false } }
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    /// The least cost of all the boards that can be solved, unless some board is undecided.
    pub fn optimum(&self) -> Option<u64> {
        self.boards
            .iter()
            .map(|board| Some(u64::from(board.optimum()?.as_ref().ok()?.unwrap_or(0))))
            .sum()
    }

    /// Judges a run on these boards.
    pub fn judge(&self, boards: Range<usize>, run: &Execution) -> Attempt {
        // A run that wrote too much has its verdict, and reading all of that would only take time.
        if run.verdict == Verdict::WrongAnswer {
            return Attempt::of(run, 0, None);
        }
        let boards = &self.boards[boards];
        let mut attempt = self
            .judge_output(boards, run, &run.output)
            .unwrap_or_else(|error| Attempt::of(run, 0, Some(error.to_string())));
        if attempt.verdict == Verdict::WrongAnswer
            && let Some(evidence) = &mut attempt.evidence
            && self.passes_without_stray_lines(boards, run)
        {
            evidence.near_miss = Some(STRAY_LINES);
        }
        attempt
    }

    fn passes_without_stray_lines(&self, boards: &[Question], run: &Execution) -> bool {
        if run.output.len() > MAX_HINTED_BYTES {
            return false;
        }
        let lists = without_stray_lines(&run.output);
        lists.len() < run.output.len()
            && self
                .judge_output(boards, run, &lists)
                .is_ok_and(|attempt| attempt.verdict == Verdict::Accepted)
    }

    fn judge_output(
        &self,
        boards: &[Question],
        run: &Execution,
        output: &[u8],
    ) -> Result<Attempt, Error> {
        // A file that a program writes may be in any encoding that an input may have.
        let mut lists =
            MoveLists::read(&|| Ok(Input::from_bytes("the output", output)), boards.len() as u64)?;
        let mut fault = lists.mismatch.take();
        let mut open_question = None;
        let mut first_wrong = None;
        let mut remark = None;
        let mut right = 0;
        let mut spending = Spending::default();
        for (number, score) in
            (1..).zip(Solver::new().threads(1).score_lists(boards, &mut lists, self.standard))
        {
            // Output that a run left unfinished earns nothing.
            if run.verdict == Verdict::Accepted {
                spending.add(earnings(&score));
            }
            let place =
                if boards.len() > 1 { format!("scenario {number}: ") } else { String::new() };
            let note = match (score.remark, score.status) {
                (Some(remark), Some(Status::Illegal | Status::Unfinished)) => {
                    format!(" ({remark})")
                }
                _ => String::new(),
            };
            let describe = || format!("{place}{}{note}", score.message);
            match score.passes {
                Some(true) => {
                    right += 1;
                    remark = remark.or(score.remark);
                }
                Some(false) => {
                    first_wrong.get_or_insert(number);
                    fault.get_or_insert_with(describe);
                }
                None => _ = open_question.get_or_insert_with(describe),
            }
        }
        let mut attempt = Attempt { spending, remark, ..Attempt::of(run, right, fault) };
        if let Some(evidence) = &mut attempt.evidence {
            evidence.scenario = first_wrong;
        }
        Ok(match open_question.filter(|_| attempt.verdict == Verdict::Accepted) {
            Some(detail) => Attempt { verdict: Verdict::Undecided, detail, ..attempt },
            None => attempt,
        })
    }
}

fn earnings(score: &ListScore) -> Spending {
    let cost = score.cost.into();
    match (score.status, score.optimum) {
        (Some(Status::Optimal), _) => Spending { cost, credit: 1.0, has_unknown_credit: false },
        (Some(Status::Longer), Some(least)) => {
            Spending { cost, credit: f64::from(least) / cost as f64, has_unknown_credit: false }
        }
        (Some(Status::Longer) | None, _) => {
            Spending { cost, credit: 0.0, has_unknown_credit: true }
        }
        _ => Spending::default(),
    }
}
