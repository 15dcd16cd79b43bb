//! One run over one input: what the library's front ends can ask of the engine.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::detect::Detected;
use super::judgement::{CheckError, Checking, Judgement};
use super::registry::{Answer, PuzzleKind, Registered, Scenario, with_puzzle};
use crate::engine::{Observer, Settings, Summary, Task};
use crate::error::Error;
use crate::input::Input;
use crate::parallel::Pool;
use crate::plan::Undecided;
use crate::puzzle::{Check, Mismatch, Transcript};
use crate::tasks::{Answers, Collect, Expect, JudgeText};

type Flow = Result<ControlFlow<()>, Error>;

/// An input whose puzzle is known. Each method that takes it by value reads it once, and delivers in input order.
pub(crate) struct Run<'a> {
    pub(super) input: Detected,
    pub(super) pool: Arc<Pool>,
    pub(super) settings: Settings,
    pub(super) observer: Box<dyn Observer + 'a>,
}

impl Run<'_> {
    pub fn puzzle(&self) -> PuzzleKind {
        self.input.kind
    }

    pub(super) fn perform<P: Registered, T: Task<P>>(
        mut self,
        task: T,
        consume: &mut dyn FnMut(T::Batch) -> Flow,
    ) -> Result<Summary, Error> {
        self.input.run::<P, T>(task, &self.pool, &self.settings, &mut *self.observer, consume)
    }

    /// Solves, and gives the judge's text of the answers in pieces.
    pub(super) fn write_sentences(
        self,
        consume: &mut dyn FnMut(Vec<u8>) -> Flow,
    ) -> Result<Summary, Error> {
        with_puzzle!(self.puzzle(), P => self.perform::<P, _>(JudgeText, consume))
    }

    pub(super) fn answers(
        self,
        visit: &mut dyn FnMut(u64, Result<Answer, Undecided>) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        let task = Answers { time_limit: self.settings.time_limit };
        with_puzzle!(self.puzzle(), P => self.perform::<P, _>(task, &mut |batch| {
            Ok(batch.into_iter().try_for_each(|(number, it)| visit(number, it.map(P::public_answer).map_err(|it| *it))))
        }))
    }

    pub(super) fn scenarios(
        self,
        visit: &mut dyn FnMut(u64, Scenario) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        with_puzzle!(self.puzzle(), P => self.batches::<P>(&mut |batch| {
            Ok(batch.into_iter().try_for_each(|(number, it)| visit(number, P::public_scenario(it))))
        }))
    }

    /// Gives the scenarios with their numbers, unsolved. `P` must be the input's puzzle.
    pub fn batches<P: Registered>(
        self,
        consume: &mut dyn FnMut(Vec<(u64, P::Scenario)>) -> Flow,
    ) -> Result<Summary, Error> {
        self.perform::<P, _>(Collect, consume)
    }

    /// Judges a program's output for this input.
    pub fn check(mut self, output: Input, checking: Checking) -> Result<Judgement, CheckError> {
        self.settings.keep_going = false;
        let (name, reader) = output.into_reader().map_err(CheckError::Output)?;
        let mut transcript = Transcript::new(reader);
        transcript.allows_mark = !checking.refuses_byte_order_mark;
        let mut judgement = Judgement::of(name.clone());
        let mut record = |number, result: Result<(), Mismatch>| {
            judgement.record(number, result);
            if checking.counts_all || judgement.is_accepted() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        with_puzzle!(self.puzzle(), P => self.perform::<P, _>(Expect, &mut |batch| {
            Ok(batch.iter().try_for_each(|(number, it)| record(*number, P::judge(it, *number, &mut transcript))))
        }))
        .map_err(CheckError::Input)?;
        if judgement.is_accepted()
            && let Err(mismatch) = transcript.expect_end()
        {
            judgement.mismatch = Some((None, mismatch));
        }
        match transcript.failure {
            Some(source) => Err(CheckError::Output(Error::Read { name, source })),
            None => Ok(judgement),
        }
    }
}
