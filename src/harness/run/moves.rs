//! Judges programs that print moves.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use super::attempt::{Attempt, Spending};
use super::program::Execution;
use super::verdict::Verdict;
use crate::input::Input;
use crate::parallel::{Budget, Pool};
use crate::traffic::Status;
use crate::traffic::formats::move_lists::ListLayout;
use crate::traffic::scenario::Scenario;
use crate::traffic::score::{Optimum, Replay};

/// Unless the optimum is required, a board that takes us longer than this is left undecided.
const SOLVING_TIME: Duration = Duration::from_secs(60);

/// The boards of an input, each solved once.
pub(crate) struct MoveKey {
    boards: Vec<(Scenario, Box<Optimum>)>,
    needs_optimum: bool,
}

impl MoveKey {
    pub fn new(boards: Vec<Scenario>, needs_optimum: bool, pool: &Pool) -> Self {
        let limit = (!needs_optimum).then_some(SOLVING_TIME);
        let optima = vec![OnceLock::new(); boards.len()];
        pool.for_each(boards.len(), &|index| {
            let optimum = boards[index].distance(&mut Budget::new(pool, limit));
            optima[index].get_or_init(|| Box::new(optimum.map_err(|error| error.undecided(limit))));
        });
        let boards = boards.into_iter().zip(optima.into_iter().filter_map(OnceLock::into_inner)).collect();
        Self { boards, needs_optimum }
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    /// The least cost of all the boards that can be solved, unless some board is undecided.
    pub fn optimum(&self) -> Option<u64> {
        self.boards.iter().map(|(_, optimum)| Some(u64::from((**optimum).as_ref().ok()?.unwrap_or(0)))).sum()
    }

    /// Judges a run on these boards.
    pub fn judge(&self, boards: Range<usize>, run: &Execution) -> Attempt {
        // A run that wrote too much has its verdict, and reading all of that would only take time.
        if run.verdict == Verdict::WrongAnswer {
            return Attempt::of(run, 0, None);
        }
        self.judge_output(&self.boards[boards], run)
            .unwrap_or_else(|error| Attempt::of(run, 0, Some(error.to_string())))
    }

    fn judge_output(&self, boards: &[(Scenario, Box<Optimum>)], run: &Execution) -> io::Result<Attempt> {
        // A file that a program writes may be in any encoding that an input may have.
        let decoded = || -> io::Result<Box<dyn Read + Send>> {
            Ok(Input::from_bytes("the output", &run.output[..]).into_reader().map_err(io::Error::other)?.1)
        };
        let layout = ListLayout::of(decoded()?, boards.len() as u64)?;
        let mut fault = layout.mismatch(boards.len() as u64);
        let mut open_question = None;
        let mut first_wrong = None;
        let mut remark = None;
        let mut right = 0;
        let mut spending = Spending::default();
        for (number, ((board, optimum), list)) in (1..).zip(boards.iter().zip(layout.lists(decoded()?))) {
            let replay = Replay::new(&board.board(), &list.text, list.lines_before, board.metric);
            let ruling = replay.rule(optimum, self.needs_optimum);
            // Output that a run left unfinished earns nothing.
            if run.verdict == Verdict::Accepted {
                spending.add(earnings(&replay, ruling.status, optimum));
            }
            let place = if boards.len() > 1 { format!("scenario {number}: ") } else { String::new() };
            let note = replay
                .remark
                .filter(|_| replay.failure.is_some())
                .map(|it| format!(" ({it})"))
                .unwrap_or_default();
            let describe = || format!("{place}{}{note}", ruling.message);
            match ruling.passes {
                Some(true) => {
                    right += 1;
                    remark = remark.or(replay.remark);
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

fn earnings(replay: &Replay, status: Option<Status>, optimum: &Optimum) -> Spending {
    let cost = replay.cost.into();
    match (status, optimum) {
        (Some(Status::Optimal), _) => Spending { cost, credit: 1.0, has_unknown_credit: false },
        (Some(Status::Longer), &Ok(Some(least))) => {
            Spending { cost, credit: f64::from(least) / cost as f64, has_unknown_credit: false }
        }
        (Some(Status::Longer) | None, _) => Spending { cost, credit: 0.0, has_unknown_credit: true },
        _ => Spending::default(),
    }
}
