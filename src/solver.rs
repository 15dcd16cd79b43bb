//! The library's way in: a whole input, solved into a writer.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Recognised, Settings, Workers};
use crate::puzzle::with_puzzle;
use crate::tasks::JudgeText;
use crate::{Diagnostic, Error, Input, PuzzleKind, Summary};

/// Solves whole inputs in parallel, and writes what the judge would print.
///
/// It keeps its threads from one input to the next. The output never depends on their number.
#[derive(Clone, Debug)]
pub struct Solver {
    puzzle: Option<PuzzleKind>,
    pub(crate) settings: Settings,
    workers: Arc<Workers>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver with a thread for each core, which recognises the puzzle from the input.
    pub fn new() -> Self {
        Self { puzzle: None, settings: Settings::default(), workers: Arc::new(Workers::new(None)) }
    }

    /// Sets the number of solving threads. 0 means one for each core; with 1, the calling thread does it all.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { workers: Arc::new(Workers::new(NonZeroUsize::new(threads))), ..self }
    }

    /// Reads every input as this puzzle.
    #[must_use]
    pub fn puzzle(self, puzzle: PuzzleKind) -> Self {
        Self { puzzle: Some(puzzle), ..self }
    }

    /// Whether to report a bad scenario and go on, and not end with it. See [`Summary::failed`].
    #[must_use]
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.settings.keep_going = keep_going;
        self
    }

    /// Makes a scenario that takes longer than this an error.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Writes the answers to `output` in input order. Warnings are only counted.
    pub fn solve(&self, input: Input, output: impl Write) -> Result<Summary, Error> {
        self.solve_reporting(input, output, drop)
    }

    /// Like [`Solver::solve`], and tells `report` of warnings and of errors that do not end the run.
    pub fn solve_reporting(
        &self,
        input: Input,
        mut output: impl Write,
        mut report: impl FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        self.solve_into(input, &mut output, &mut report)
    }

    fn solve_into(
        &self,
        input: Input,
        output: &mut dyn Write,
        mut report: &mut dyn FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        let input = Recognised::new(input, self.puzzle)?;
        let write = |text: Vec<u8>| output.write_all(&text).map(ControlFlow::Continue).map_err(Error::Write);
        let summary = with_puzzle!(input.kind, P => {
            input.run::<P, _>(JudgeText, &self.workers, &self.settings, &mut report, write)
        });
        let flushed = output.flush().map_err(Error::Write);
        summary.and_then(|summary| flushed.map(|()| summary))
    }
}
