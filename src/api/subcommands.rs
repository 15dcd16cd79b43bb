//! What only the subcommands ask of a [`Run`].

use std::io::Write;
use std::ops::ControlFlow;

use super::detect::Reading;
use super::registry::{Options, PuzzleKind, Registered, with_puzzle};
use super::run::Run;
use crate::engine::{Observer, Summary};
use crate::error::Error;
use crate::parallel::StatusLine;
use crate::puzzle::{Puzzle, Select};
use crate::tasks::{Dataset, Describe, Facts, JsonLines, MoveTables, Validate};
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

impl Run<'_> {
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

    /// See [`Solver::showing`](super::Solver::showing).
    pub fn showing(mut self, status: StatusLine) -> Self {
        self.settings.status = Some(status);
        self
    }

    /// Sends the messages and the progress to `observer`, and not to the solver's receiver.
    pub fn observed_by<'a>(self, observer: impl Observer + 'a) -> Run<'a> {
        Run {
            input: self.input,
            pool: self.pool,
            settings: self.settings,
            observer: Box::new(observer),
        }
    }

    /// Writes the whole decoded text, so that a pipe can be read again.
    pub fn copy_text(self, copy: &mut dyn Write) -> Result<(), Error> {
        self.input.copy_text(copy)
    }

    /// Whether the judge's format holds every board of the input that can be read.
    pub fn fits_judge_text(mut self) -> Result<bool, Error> {
        self.settings.keep_going = true;
        self.settings.time_limit = None;
        let mut fits = true;
        self.observed_by(drop).batches::<Traffic>(&mut |batch| {
            fits = batch
                .iter()
                .all(|(_, board)| board.packed().is_some_and(|packed| packed.walls == 0));
            Ok(if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(fits)
    }

    /// Refuses an input of another puzzle than boards. `option` is what needs boards.
    pub fn require_boards(&self, option: &str) -> Result<(), Error> {
        if self.puzzle() == PuzzleKind::Traffic {
            return Ok(());
        }
        Err(self.input.conflict(&format!("{option} applies only to traffic")))
    }

    /// Solves, and gives the answers to `write` in pieces.
    pub fn write_answers(
        mut self,
        format: AnswerFormat,
        write: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let consume = &mut |text: Vec<u8>| write(&text).map(ControlFlow::Continue);
        match format {
            AnswerFormat::Judge => self.write_sentences(consume),
            AnswerFormat::Json(task) => {
                if task.with_fleet {
                    self.require_boards("‹with-fleet›")?;
                }
                with_puzzle!(self.puzzle(), P => self.perform::<P, _>(task, consume))
            }
            AnswerFormat::Dataset => with_puzzle!(self.puzzle(), P => {
                // Rows are many times as long as their scenarios. Those of a smaller chunk stay in
                // the cache.
                self.settings.chunk_bytes.get_or_insert(P::CHUNK_BYTES / 8);
                self.perform::<P, _>(Dataset, &mut |rows| consume(rows.json))
            }),
            AnswerFormat::MoveTables => {
                self.require_boards("‹format csv›")?;
                self.perform::<Traffic, _>(MoveTables, consume)
            }
        }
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
            let task = task.with_options(Clone::clone(P::options(options)));
            self.perform::<P, _>(task, &mut |batch| {
                for (number, facts) in batch {
                    visit(number, facts)?;
                }
                Ok(ControlFlow::Continue(()))
            })
        });
        summary
    }

    /// Holds the input to its statement. `texts` gets each scenario's text, the last with the final
    /// 0.
    pub fn validate(mut self, mut texts: Option<&mut Vec<Vec<u8>>>) -> Result<Summary, Error> {
        self.settings.strict = true;
        self.settings.keep_going = true;
        let task = Validate { keeps_text: texts.is_some() };
        let terminator = with_puzzle!(self.puzzle(), P => P::terminator(&Default::default()));
        let consume = &mut |batch: Vec<Vec<u8>>| {
            if let Some(texts) = &mut texts {
                texts.extend(batch);
            }
            Ok(ControlFlow::Continue(()))
        };
        let summary = with_puzzle!(self.puzzle(), P => self.perform::<P, _>(task, consume));
        if let Some(last) = texts.and_then(|texts| texts.last_mut()) {
            last.extend_from_slice(terminator);
        }
        summary
    }
}
