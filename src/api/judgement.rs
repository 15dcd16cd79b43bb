//! Judges a program's output against an input.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::detect::Detected;
use super::registry::{PuzzleKind, with_puzzle};
use crate::engine::{Observer, Settings};
use crate::error::Error;
use crate::parallel::Pool;
use crate::puzzle::{Check, Mismatch, Transcript};
use crate::tasks::{Collect, Expect};
use crate::text::counted;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;

/// What [`Solver::check`](crate::Solver::check) found.
///
/// It displays as the message of `throughway check`.
#[derive(Clone, Debug)]
pub struct Judgement {
    output_name: String,
    /// The scenarios that were judged, and how many of them were right.
    pub(crate) judged: u64,
    pub(crate) right: u64,
    /// The first wrong scenario, or `None` for text after the last answer, and what is wrong.
    pub(crate) mismatch: Option<(Option<u64>, Mismatch)>,
}

impl Judgement {
    /// Whether every answer is right, and nothing follows the last.
    pub fn is_accepted(&self) -> bool {
        self.mismatch.is_none()
    }

    pub(crate) fn on_one_line(&self) -> String {
        self.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The number, from 1, of the first scenario whose answer is wrong or missing.
    pub fn first_wrong_scenario(&self) -> Option<u64> {
        self.mismatch.as_ref()?.0
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = counted(self.judged as usize, "scenario");
        let Some((scenario, mismatch)) = &self.mismatch else { return f.write_str(&count) };
        write!(f, "{}:{}: ", self.output_name, mismatch.line)?;
        match scenario {
            Some(number) => write!(f, "scenario {number} is wrong\n{mismatch}"),
            None => write!(f, "text follows the answers to {count}\n{mismatch}"),
        }
    }
}

/// Judges the transcript. With `to_the_end` it goes on after a wrong answer, to count the right ones.
///
/// The judgement holds only if the transcript has no read error afterwards.
pub(crate) fn check_output(
    input: Detected,
    output_name: String,
    transcript: &mut Transcript,
    to_the_end: bool,
    pool: &Arc<Pool>,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<Judgement, Error> {
    let mut result = Judgement { output_name, judged: 0, right: 0, mismatch: None };
    let mut record = |number, verdict: Result<(), Mismatch>| {
        result.judged += 1;
        match verdict {
            Ok(()) => result.right += 1,
            Err(mismatch) => _ = result.mismatch.get_or_insert((Some(number), mismatch)),
        }
        if to_the_end || result.is_accepted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    with_puzzle!(input.kind, P => {
        input.run::<P, _>(Expect, pool, settings, observer, &mut |batch| {
            Ok(batch.iter().try_for_each(|(number, it)| record(*number, P::judge(it, *number, transcript))))
        })
    })?;
    result.mismatch = result.mismatch.or_else(|| Some((None, transcript.expect_end().err()?)));
    Ok(result)
}

/// Every board of an input, for judging lists of moves.
pub(crate) fn read_boards(
    input: Detected,
    pool: &Arc<Pool>,
    observer: &mut dyn Observer,
) -> Result<Vec<Scenario>, Error> {
    if input.kind != PuzzleKind::Traffic {
        return Err(Error::Invalid(format!(
            "{} is read as {}, but --moves applies only to traffic",
            input.name,
            input.kind.name()
        )));
    }
    let mut boards = Vec::new();
    input.run::<Traffic, _>(Collect, pool, &Settings::default(), observer, &mut |batch| {
        boards.extend(batch.into_iter().map(|(_, board)| board));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(boards)
}
