//! Judges programs that print moves.

use std::sync::OnceLock;
use std::time::Duration;

use super::attempt::{Attempt, Spending};
use super::program::Execution;
use super::verdict::Verdict;
use crate::error::Error;
use crate::input::{Input, unpadded};
use crate::parallel::{Budget, Pool};
use crate::text::counted;
use crate::traffic::Status;
use crate::traffic::formats::move_list::read_lists;
use crate::traffic::scenario::Scenario;
use crate::traffic::score::Replay;

/// Unless the optimum is required, a board that takes us longer than this is graded against its proved lower bound.
const SOLVING_TIME: Duration = Duration::from_secs(60);

/// The boards of an input, each solved once.
pub(crate) struct MoveKey {
    boards: Vec<(Scenario, Option<u32>)>,
    needs_optimum: bool,
}

impl MoveKey {
    /// `warn` hears of each board whose optimum is not known.
    pub fn new(
        boards: Vec<Scenario>,
        needs_optimum: bool,
        pool: &Pool,
        warn: &mut dyn FnMut(String),
    ) -> Result<Self, Error> {
        let (limit, solved) = ((!needs_optimum).then_some(SOLVING_TIME), vec![OnceLock::new(); boards.len()]);
        pool.for_each(boards.len(), &|index| {
            _ = solved[index].set(boards[index].distance(&mut Budget::new(pool, limit)));
        });
        let mut key = Self { boards: Vec::new(), needs_optimum };
        for (board, solved) in boards.into_iter().zip(solved.into_iter().filter_map(OnceLock::into_inner)) {
            let optimum = solved.or_else(|error| {
                let message = format!("scenario {}: {}", key.boards.len() + 1, error.describe(limit));
                let bound = error
                    .bounds()
                    .map(|it| it.lower)
                    .filter(|_| !needs_optimum)
                    .ok_or_else(|| Error::Unsolved(message.clone()))?;
                warn(message + "; the lower bound stands for its optimum");
                Ok::<_, Error>(Some(bound as u32))
            })?;
            key.boards.push((board, optimum));
        }
        Ok(key)
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    /// The least cost of all the boards that can be solved.
    pub fn optimum(&self) -> u64 {
        self.boards.iter().filter_map(|(_, optimum)| optimum.map(u64::from)).sum()
    }

    /// Judges a run on these boards.
    pub fn judge(&self, boards: std::ops::Range<usize>, run: &Execution) -> Attempt {
        let (boards, mut text) = (&self.boards[boards], Vec::new());
        // A file that a program writes may be in any encoding that an input may have.
        let decoded = Input::from_bytes("output", &run.output[..]).into_reader();
        if !decoded.is_ok_and(|(_, reader)| {
            std::io::Read::read_to_end(&mut std::io::Read::take(reader, 1 << 30), &mut text).is_ok()
        }) {
            text.clone_from(&run.output);
        }
        let lists = read_lists(unpadded(&text), boards.len());
        let mut fault = (lists.len() != boards.len()).then(|| {
            format!("found {} of moves for {}", counted(lists.len(), "list"), counted(boards.len(), "board"))
        });
        let (mut right, mut spending) = (0, Spending::default());
        for (number, ((board, optimum), list)) in (1..).zip(boards.iter().zip(&lists)) {
            let replay = Replay::new(&board.board(), list, board.metric);
            let (status, message) = replay.verdict(*optimum);
            // Output that a run left unfinished earns nothing.
            if matches!(status, Status::Optimal | Status::Longer) && run.verdict == Verdict::Accepted {
                spending.cost += u64::from(replay.cost);
                spending.credit += if status == Status::Optimal {
                    1.0
                } else {
                    f64::from(optimum.unwrap_or(0)) / f64::from(replay.cost)
                };
            }
            if status == Status::Optimal || status == Status::Longer && !self.needs_optimum {
                right += 1;
            } else if fault.is_none() {
                let prefix = if status == Status::Longer { "too long: " } else { "" };
                let remark = replay
                    .remark
                    .filter(|_| replay.failure.is_some())
                    .map(|it| format!(" ({it})"))
                    .unwrap_or_default();
                let place = if boards.len() > 1 { format!("scenario {number}: ") } else { String::new() };
                fault = Some(format!("{place}{prefix}{message}{remark}"));
            }
        }
        Attempt { spending, ..Attempt::of(run, right, fault) }
    }
}
