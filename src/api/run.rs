//! One run over one input: what the library's front ends can ask of the engine.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::detect::Detected;

use super::registry::{Answer, PuzzleKind, Registered, Scenario, with_puzzle};
use crate::engine::{Observer, Settings, Summary, Task};
use crate::error::Error;

use crate::parallel::Pool;
use crate::plan::Undecided;
use crate::tasks::{Answers, Collect, Discard, JudgeText};

type Flow = Result<ControlFlow<()>, Error>;

/// An input whose puzzle is known. Each method that takes it by value reads it once, and delivers
/// in input order.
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

    pub fn perform<P: Registered, T: Task<P>>(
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
            Ok(batch.into_iter().try_for_each(|(number, result)| {
                visit(number, result.map(P::public_answer).map_err(|bounds| *bounds))
            }))
        }))
    }

    pub(super) fn scenarios(
        self,
        visit: &mut dyn FnMut(u64, Scenario) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        with_puzzle!(self.puzzle(), P => self.batches::<P>(&mut |batch| {
            Ok(batch.into_iter().try_for_each(|(number, scenario)| {
                visit(number, P::public_scenario(scenario))
            }))
        }))
    }

    /// Gives the scenarios with their numbers, unsolved. `P` must be the input's puzzle.
    pub fn batches<P: Registered>(
        self,
        consume: &mut dyn FnMut(Vec<(u64, P::Scenario)>) -> Flow,
    ) -> Result<Summary, Error> {
        self.perform::<P, _>(Collect, consume)
    }

    /// Reads the input without solving it, and counts its scenarios.
    pub fn count(self) -> Result<u64, Error> {
        let go_on = &mut |()| Ok(ControlFlow::Continue(()));
        Ok(with_puzzle!(self.puzzle(), P => self.perform::<P, _>(Discard, go_on))?.scenarios())
    }

    /// All the scenarios. `P` must be the input's puzzle.
    pub fn collect<P: Registered>(self) -> Result<Vec<P::Scenario>, Error> {
        let mut scenarios = Vec::new();
        self.batches::<P>(&mut |batch| {
            scenarios.extend(batch.into_iter().map(|(_, scenario)| scenario));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(scenarios)
    }

    /// Overrides `keep_going`, for work that needs every scenario.
    pub(super) fn stopping_at_faults(mut self) -> Self {
        self.settings.keep_going = false;
        self
    }
}
