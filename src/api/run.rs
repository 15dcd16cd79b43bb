//! One run over one input: what the library's front ends can ask of the engine.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::detect::{Detected, Reading};
use super::judgement::Judgement;
use super::registry::{Answer, Options, PuzzleKind, Registered, Scenario, with_puzzle};
use crate::engine::{Observer, Settings, Summary, Task};
use crate::error::Error;
use crate::parallel::{Budget, Pool};
use crate::puzzle::{Check, Measure, Mismatch, Puzzle, Transcript};
use crate::tasks::{
    Answers, Collect, Dataset, Describe, Expect, Facts, JsonLines, JudgeText, MoveTables, Validate,
};
use crate::traffic::Format;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario as BoardScenario;

/// How answers are written.
#[derive(Clone)]
pub(crate) enum AnswerFormat {
    Judge,
    Json(JsonLines),
    Dataset,
    /// The moves of each board, under the header `car,move`.
    MoveTables,
}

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

    pub fn name(&self) -> &str {
        &self.input.name
    }

    /// Whether the first lines could also be something else.
    pub fn is_guess(&self) -> bool {
        self.input.is_guess
    }

    /// Options under which a copy of this input, with another name, is read in the same way.
    pub fn reading(&self) -> Reading {
        self.input.reading()
    }

    /// The format of an input of boards.
    pub fn board_format(&self) -> Option<Format> {
        self.input.board_format()
    }

    /// Sends the messages and the progress to `observer`, and not to the solver's receiver.
    pub fn observed_by<'a>(self, observer: impl Observer + 'a) -> Run<'a> {
        Run { input: self.input, pool: self.pool, settings: self.settings, observer: Box::new(observer) }
    }

    /// Refuses an input of another puzzle than boards. `option` is what needs boards.
    pub fn require_boards(&self, option: &str) -> Result<(), Error> {
        if self.puzzle() == PuzzleKind::Traffic {
            return Ok(());
        }
        Err(self.input.conflict(&format!("{option} applies only to traffic")))
    }

    pub(super) fn perform<P: Registered, T: Task<P>>(
        mut self,
        task: T,
        consume: &mut dyn FnMut(T::Batch) -> Flow,
    ) -> Result<Summary, Error> {
        self.input.run::<P, T>(task, &self.pool, &self.settings, &mut *self.observer, consume)
    }

    /// Solves, and gives the answers to `write` in pieces.
    pub fn write_answers(
        self,
        format: AnswerFormat,
        write: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let consume = &mut |text: Vec<u8>| write(&text).map(ControlFlow::Continue);
        match format {
            AnswerFormat::Judge => with_puzzle!(self.puzzle(), P => self.perform::<P, _>(JudgeText, consume)),
            AnswerFormat::Json(task) => {
                if task.with_fleet {
                    self.require_boards("‹with-fleet›")?;
                }
                with_puzzle!(self.puzzle(), P => self.perform::<P, _>(task, consume))
            }
            AnswerFormat::Dataset => with_puzzle!(self.puzzle(), P => self.perform::<P, _>(Dataset, consume)),
            AnswerFormat::MoveTables => {
                self.require_boards("‹format csv›")?;
                self.perform::<Traffic, _>(MoveTables, consume)
            }
        }
    }

    pub(super) fn answers(
        self,
        visit: &mut dyn FnMut(u64, Answer) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        with_puzzle!(self.puzzle(), P => self.perform::<P, _>(Answers, &mut |batch| {
            Ok(batch.into_iter().try_for_each(|(number, it)| visit(number, P::public_answer(it))))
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

    /// The boards of an input, for judging lists of moves.
    pub fn boards(
        self,
        consume: &mut dyn FnMut(Vec<(u64, BoardScenario)>) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        self.require_boards("‹moves›")?;
        self.batches::<Traffic>(&mut |batch| consume(batch).map(ControlFlow::Continue))
    }

    /// Measures the scenarios that meet the task's conditions.
    pub fn describe(
        self,
        task: &Describe<Options>,
        visit: &mut dyn FnMut(u64, Facts) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let options = &task.conditions.options;
        options.check_for(self.puzzle()).map_err(Error::Invalid)?;
        #[allow(clippy::unit_arg, reason = "two puzzles have no options")]
        let summary = with_puzzle!(self.puzzle(), P => {
            P::check_conditions(&task.conditions.sizes)?;
            self.perform::<P, _>(task.with_options(Clone::clone(P::options(options))), &mut |batch| {
                batch.into_iter().try_for_each(|(number, facts)| visit(number, facts)).map(ControlFlow::Continue)
            })
        });
        summary
    }

    /// Holds the input to its statement. `texts` gets each scenario's text, the last with the final 0.
    pub fn validate(mut self, mut texts: Option<&mut Vec<Vec<u8>>>) -> Result<Summary, Error> {
        self.settings.strict = true;
        self.settings.keep_going = true;
        let task = Validate { keeps_text: texts.is_some() };
        with_puzzle!(self.puzzle(), P => {
            let summary = self.perform::<P, _>(task, &mut |mut batch| {
                texts.iter_mut().for_each(|texts| texts.append(&mut batch));
                Ok(ControlFlow::Continue(()))
            });
            if let Some(last) = texts.and_then(|texts| texts.last_mut()) {
                last.extend_from_slice(P::terminator(&Default::default()));
            }
            summary
        })
    }

    /// Judges the transcript. With `to_the_end` it goes on after a wrong answer, to count the right ones.
    ///
    /// The judgement holds only if the transcript has no read error afterwards.
    pub fn check(
        mut self,
        output_name: String,
        transcript: &mut Transcript,
        to_the_end: bool,
    ) -> Result<Judgement, Error> {
        self.settings.keep_going = false;
        let mut judgement = Judgement::of(output_name);
        let mut record = |number, verdict: Result<(), Mismatch>| {
            judgement.record(number, verdict);
            if to_the_end || judgement.is_accepted() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        with_puzzle!(self.puzzle(), P => self.perform::<P, _>(Expect, &mut |batch| {
            Ok(batch.iter().try_for_each(|(number, it)| record(*number, P::judge(it, *number, transcript))))
        }))?;
        judgement.mismatch = judgement.mismatch.or_else(|| Some((None, transcript.expect_end().err()?)));
        Ok(judgement)
    }
}

/// What the judge prints for these scenarios, which must be small enough to need no limit.
pub(crate) fn judge_answers<P: Puzzle>(scenarios: &[P::Scenario]) -> Vec<u8> {
    let mut text = Vec::new();
    for (number, scenario) in (1..).zip(scenarios) {
        let answer = Budget::unlimited(|budget| P::solve(&mut scenario.clone(), budget));
        Task::<P>::emit(&JudgeText, answer, number, number > 1, &mut text);
    }
    text
}
