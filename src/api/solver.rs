//! The library's entry point for whole inputs.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;

use super::corpus::{Corpus, Selection};
use super::detect::{Detected, Reading};
use super::judgement::{Judgement, check_output};
use super::registry::{Answer, PuzzleKind, Registered, Scenario, with_puzzle};
use crate::engine::{Settings, Summary};
use crate::error::Error;
use crate::input::Input;
use crate::parallel::{Cancel, Pool};
use crate::puzzle::Transcript;
use crate::tasks::{Answers, Collect, JudgeText};
use crate::text::Diagnostic;
use crate::traffic::{Format, Metric};

/// Solves whole inputs in parallel, and writes what the judge would print.
///
/// It keeps its threads from one input to the next. The output never depends on their number.
#[derive(Clone, Debug)]
pub struct Solver {
    reading: Reading,
    pub(crate) settings: Settings,
    pool: Arc<Pool>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver with a thread for each core, which recognises the puzzle from the input.
    pub fn new() -> Self {
        Self { reading: Reading::default(), settings: Settings::default(), pool: Arc::new(Pool::new(None)) }
    }

    /// Sets the number of solving threads. 0 means one for each core; with 1, the calling thread does it all.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { pool: Arc::new(Pool::new(NonZeroUsize::new(threads))), ..self }
    }

    /// Runs on a pool of yours. Its threads do no work for a call once that call has returned.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use throughway::{Input, Solver};
    ///
    /// let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build()?);
    /// let mut output = Vec::new();
    /// Solver::new().pool(pool).solve(Input::from_bytes("in", "1\n0 0\n-1\n0\n"), &mut output)?;
    /// assert_eq!(output, b"Maze #1 can be travelled\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn pool(self, pool: Arc<ThreadPool>) -> Self {
        Self { pool: Arc::new(Pool::from_rayon(pool)), ..self }
    }

    /// Reads every input as this puzzle.
    #[must_use]
    pub fn puzzle(mut self, puzzle: PuzzleKind) -> Self {
        self.reading.puzzle = Some(puzzle);
        self
    }

    /// Takes the vehicle with this ASCII letter as the own car of every board.
    #[must_use]
    pub fn own_car(mut self, letter: u8) -> Self {
        self.reading.options.traffic.own_car = Some(letter);
        self
    }

    /// Sets what the cost of a board counts.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.reading.options.traffic.metric = metric;
        self
    }

    /// Gives the size of every board, for the formats that leave it open.
    #[must_use]
    pub fn board_size(mut self, rows: usize, columns: usize) -> Self {
        self.reading.options.traffic.size = Some((rows, columns));
        self
    }

    /// Whether to go on after a bad scenario. See [`Summary::failed`].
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

    /// Ends a run with an error once `cancel` is triggered, which any thread may do.
    #[must_use]
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.settings.cancel = cancel.clone();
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

    /// Calls `visit` with each scenario's number and answer, in input order, until it breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use throughway::{Answer, Input, Solver};
    ///
    /// let mut answers = Vec::new();
    /// Solver::new().for_each(Input::from_bytes("in", "1\n0 0\n-1\n1\n0 1\n-1\n0\n"), |number, answer| {
    ///     answers.push((number, answer));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(answers, [(1, Answer::Maze(true)), (2, Answer::Maze(false))]);
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn for_each(
        &self,
        input: Input,
        visit: impl FnMut(u64, Answer) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        self.for_each_reporting(input, visit, drop)
    }

    /// Like [`Solver::for_each`], and tells `report` what [`Solver::solve_reporting`] would.
    pub fn for_each_reporting(
        &self,
        input: Input,
        mut visit: impl FnMut(u64, Answer) -> ControlFlow<()>,
        mut report: impl FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        self.visit_answers(input, &mut visit, &mut report)
    }

    /// Calls `visit` with each scenario and its number, in input order, until it breaks. Nothing is solved.
    pub fn read(
        &self,
        input: Input,
        visit: impl FnMut(u64, Scenario) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        self.read_reporting(input, visit, drop)
    }

    /// Like [`Solver::read`], and tells `report` what [`Solver::solve_reporting`] would.
    pub fn read_reporting(
        &self,
        input: Input,
        mut visit: impl FnMut(u64, Scenario) -> ControlFlow<()>,
        mut report: impl FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        self.visit_scenarios(input, &mut visit, &mut report)
    }

    /// Judges another program's `output` for `input`, as `throughway check` does.
    ///
    /// ```
    /// use throughway::{Input, Solver};
    ///
    /// let input = Input::from_bytes("in", "1\n0 1\n-1\n0\n");
    /// let judgement = Solver::new().check(input, Input::from_bytes("out", "Maze #1 can be travelled\n"))?;
    /// assert_eq!((judgement.is_accepted(), judgement.first_wrong_scenario()), (false, Some(1)));
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn check(&self, input: Input, output: Input) -> Result<Judgement, Error> {
        let (input, (name, reader)) = (Detected::new(input, &self.reading)?, output.into_reader()?);
        let (mut transcript, settings) =
            (Transcript::new(reader), Settings { keep_going: false, ..self.settings.clone() });
        let judgement = check_output(
            input,
            name.clone(),
            &mut transcript,
            false,
            &self.pool,
            &settings,
            &mut drop::<Diagnostic>,
        )?;
        transcript.failure.map_or(Ok(judgement), |source| Err(Error::Read { name, source }))
    }

    /// Writes a corpus as `throughway gen` does. Each call of `write_all` holds whole scenarios, or the final 0.
    ///
    /// ```
    /// use throughway::{Corpus, Input, PuzzleKind, Size, Solver};
    ///
    /// let (solver, mut text) = (Solver::new(), Vec::new());
    /// solver.generate(&Corpus::new(PuzzleKind::Traffic, 1, 100).size(Size::Vehicles, 5..=8), &mut text)?;
    /// assert_eq!(solver.solve(Input::from_bytes("boards", text), std::io::sink())?.scenarios(), 100);
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn generate(&self, corpus: &Corpus, mut output: impl Write) -> Result<(), Error> {
        let selection =
            Selection { indices: 0..corpus.count, with_answers: false, per_file: u64::MAX, progress: &drop };
        let mut corpus = corpus.clone();
        corpus.request.cancel[0] = self.settings.cancel.clone();
        corpus
            .stream(selection, &self.pool, &mut |text, _, _| output.write_all(text).map_err(Error::Write))?;
        output.write_all(corpus.terminator()).and_then(|()| output.flush()).map_err(Error::Write)
    }

    fn visit_answers(
        &self,
        input: Input,
        visit: &mut dyn FnMut(u64, Answer) -> ControlFlow<()>,
        mut report: &mut dyn FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        let input = Detected::new(input, &self.reading)?;
        with_puzzle!(input.kind, P => {
            input.run::<P, _>(Answers, &self.pool, &self.settings, &mut report, &mut |batch| {
                Ok(batch.into_iter().try_for_each(|(number, it)| visit(number, P::public_answer(it))))
            })
        })
    }

    fn visit_scenarios(
        &self,
        input: Input,
        visit: &mut dyn FnMut(u64, Scenario) -> ControlFlow<()>,
        mut report: &mut dyn FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        let input = Detected::new(input, &self.reading)?;
        with_puzzle!(input.kind, P => {
            input.run::<P, _>(Collect, &self.pool, &self.settings, &mut report, &mut |batch| {
                Ok(batch.into_iter().try_for_each(|(number, it)| visit(number, P::public_scenario(it))))
            })
        })
    }

    fn solve_into(
        &self,
        input: Input,
        output: &mut dyn Write,
        mut report: &mut dyn FnMut(Diagnostic),
    ) -> Result<Summary, Error> {
        let input = Detected::new(input, &self.reading)?;
        let mut write =
            |text: Vec<u8>| output.write_all(&text).map(ControlFlow::Continue).map_err(Error::Write);
        let summary = with_puzzle!(input.kind, P => {
            input.run::<P, _>(JudgeText, &self.pool, &self.settings, &mut report, &mut write)
        });
        let flushed = output.flush().map_err(Error::Write);
        summary.and_then(|summary| flushed.map(|()| summary))
    }
}

/// The options that only Traffic Jam has.
impl Corpus {
    /// Makes boards of this size, as bare grids, or as exit grids if they are 6 wide.
    #[must_use]
    pub fn board_size(mut self, rows: usize, columns: usize) -> Self {
        self.request.options.traffic.size = Some((rows, columns));
        self
    }

    /// Sets what [`Size::Moves`](crate::Size::Moves) counts.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.request.options.traffic.metric = metric;
        self
    }

    /// Puts the own car in this row, which counts from 0.
    #[must_use]
    pub fn own_row(mut self, row: usize) -> Self {
        self.request.options.traffic.own_row = Some(row);
        self
    }

    /// Makes only boards whose cost falls if any other vehicle, or any wall, is taken off.
    #[must_use]
    pub fn minimal(mut self, is_minimal: bool) -> Self {
        self.request.options.traffic.is_minimal = is_minimal;
        self
    }

    /// Writes the boards in this format.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.request.options.traffic.format = Some(format);
        self
    }
}
