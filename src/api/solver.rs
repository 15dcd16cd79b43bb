//! The library's entry point for whole inputs.

use std::fmt;
use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;

use super::corpus::{Corpus, Selection};
use super::detect::{Detected, Reading};
use super::from_str::read_one;

use super::registry::{Answer, PuzzleKind, Scenario};
use super::run::Run;
use crate::engine::{Settings, Summary};
use crate::error::Error;
use crate::input::Input;
use crate::parallel::{Budget, StatusLine};
use crate::parallel::{Cancel, Limits, Pool, SolveError};
use crate::plan::Undecided;
use crate::text::{Diagnostic, Severity};
use crate::traffic::Metric;

/// Solves whole inputs in parallel, and writes what the judge would print.
///
/// It keeps its threads from one input to the next. The output never depends on their number.
#[derive(Clone, Debug)]
pub struct Solver {
    pub(super) reading: Reading,
    pub(super) settings: Settings,
    pool: Arc<Pool>,
    receiver: Receiver,
}

#[derive(Clone)]
struct Receiver(Arc<dyn Fn(Diagnostic) + Send + Sync>);

impl fmt::Debug for Receiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Receiver")
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver with a thread for each core, which recognises the puzzle from the input.
    pub fn new() -> Self {
        Self {
            reading: Reading::default(),
            settings: Settings::default(),
            pool: Arc::new(Pool::new(None)),
            receiver: Receiver(Arc::new(drop)),
        }
    }

    /// Sets the number of solving threads. 0 means one for each core; with 1, the calling thread
    /// does it all.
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

    /// Makes a scenario that takes longer than this an error. `None` lifts the limit.
    #[must_use]
    pub fn time_limit(mut self, limit: impl Into<Option<Duration>>) -> Self {
        self.settings.time_limit = limit.into();
        self
    }

    /// Ends a run with an error once `cancel` is triggered, which any thread may do.
    #[must_use]
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.settings.cancel = cancel.clone();
        self
    }

    /// Tells `receive` of warnings, and of errors that do not end a run. Without it they are only
    /// counted.
    ///
    /// It is called on the thread that called the solver, in input order.
    #[must_use]
    pub fn on_warning(self, receive: impl Fn(Diagnostic) + Send + Sync + 'static) -> Self {
        Self { receiver: Receiver(Arc::new(receive)), ..self }
    }

    /// Writes the answers to `output` in input order.
    pub fn solve(&self, input: Input, mut output: impl Write) -> Result<Summary, Error> {
        let summary = self.open(input)?.write_sentences(&mut |text| {
            output.write_all(&text).map(ControlFlow::Continue).map_err(Error::Write)
        });
        let flushed = output.flush().map_err(Error::Write);
        summary.and_then(|summary| flushed.map(|()| summary))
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
        mut visit: impl FnMut(u64, Answer) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        self.open(input)?.answers(&mut |number, result| {
            result.map_or(ControlFlow::Continue(()), |answer| visit(number, answer))
        })
    }

    /// Like [`Solver::for_each`], but a scenario that reaches a limit does not end the run: `visit`
    /// gets its bounds.
    pub fn for_each_result(
        &self,
        input: Input,
        mut visit: impl FnMut(u64, Result<Answer, Undecided>) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        let mut run = self.open(input)?;
        run.settings.passes_undecided = true;
        run.answers(&mut visit)
    }

    /// Calls `work` on each item, on the solver's threads and with its limits, and returns the
    /// results in order.
    ///
    /// It fails only if the solver is cancelled.
    ///
    /// ```
    /// use throughway::{Metric, Solver, traffic::Position};
    ///
    /// let boards: [Position; 2] = ["xx.a...\n...a...\n.......\n.......".parse()?, "xx.#...\n.......".parse()?];
    /// let distances = Solver::new().map(&boards, |board, limits| board.distance(Metric::Moves, limits))?;
    /// assert_eq!(distances, [Ok(Some(2)), Ok(None)]);
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &Limits) -> R + Sync,
    ) -> Result<Vec<R>, Error> {
        let cancel = &self.settings.cancel;
        let limits = Limits { time: self.settings.time_limit, cancel: Some(cancel.clone()) };
        let results =
            self.pool.map(items, |item| (!cancel.is_cancelled()).then(|| work(item, &limits)));
        results
            .into_iter()
            .collect::<Option<_>>()
            .ok_or_else(|| SolveError::Cancelled.undecided(None).into())
    }

    /// Calls `visit` with each scenario and its number, in input order, until it breaks. Nothing is
    /// solved.
    pub fn read(
        &self,
        input: Input,
        mut visit: impl FnMut(u64, Scenario) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        self.open(input)?.scenarios(&mut visit)
    }

    /// Reads a text of one scenario on the calling thread. Unlike [`str::parse`], it heeds the
    /// solver's options and its receiver of warnings.
    ///
    /// ```
    /// use throughway::{Scenario, Solver};
    ///
    /// let solver = Solver::new().own_car(b'R').board_size(9, 9);
    /// let scenario = solver.parse("car,orientation,col,row,length\nR,H,1,3,2")?;
    /// assert!(matches!(scenario, Scenario::Traffic(board) if board.size() == (9, 9)));
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn parse(&self, text: &str) -> Result<Scenario, Error> {
        read_one(text, &self.reading, &mut |warning| (self.receiver.0)(warning))
    }

    /// Writes a corpus as `throughway gen` does. Each call of `write_all` holds whole scenarios, or
    /// the final 0.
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
        let selection = Selection {
            indices: corpus.shard.of(corpus.count),
            with_answers: false,
            per_file: u64::MAX,
            progress: &drop,
        };
        self.stream(corpus, selection, &mut |text, _, _| {
            output.write_all(text).map_err(Error::Write)
        })?;
        let terminator = if corpus.shard.is_last() { corpus.terminator() } else { b"" };
        output.write_all(terminator).and_then(|()| output.flush()).map_err(Error::Write)
    }
}

/// What only this crate's own front ends need.
impl Solver {
    pub(crate) fn reading_as(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// Lets a run end once the scenario with this number has been delivered.
    pub(crate) fn up_to(mut self, number: u64) -> Self {
        self.settings.last_wanted = number;
        self
    }

    /// Sends the bounds that a long solve has proved so far to a status line.
    pub(crate) fn showing(mut self, status: StatusLine) -> Self {
        self.settings.status = Some(status);
        self
    }

    pub(crate) fn chunk_bytes(mut self, bytes: Option<usize>) -> Self {
        self.settings.chunk_bytes = bytes;
        self
    }

    /// A budget for one scenario, with the solver's threads and limits.
    pub(super) fn budget(&self) -> Budget<'_> {
        let Settings { time_limit, cancel, status, .. } = &self.settings;
        Budget::new(&self.pool, *time_limit).cancelled_by([&*cancel.0; 2]).showing(status.as_ref())
    }

    /// Calls `work` on each item with a budget of its own, and returns the results in order.
    pub(super) fn map_budgeted<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &mut Budget) -> R + Sync,
    ) -> Vec<R> {
        self.pool.map(items, |item| work(item, &mut self.budget()))
    }

    /// The threads, for work that is not a run over an input.
    pub(crate) fn shared_pool(&self) -> &Arc<Pool> {
        &self.pool
    }

    /// Reads enough of an input to tell its puzzle.
    pub(crate) fn open(&self, input: Input) -> Result<Run<'static>, Error> {
        let receive = Arc::clone(&self.receiver.0);
        Ok(Run {
            input: Detected::new(input, &self.reading, &|| self.pool.workers())?,
            pool: Arc::clone(&self.pool),
            settings: self.settings.clone(),
            observer: Box::new(move |message| receive(message)),
        })
    }

    /// Makes a selection of a corpus, and gives its text to `sink` in order.
    pub(crate) fn stream(
        &self,
        corpus: &Corpus,
        selection: Selection,
        sink: &mut super::corpus::TextSink,
    ) -> Result<(), Error> {
        corpus.check()?;
        if let Some(message) = corpus.shortfall() {
            let mut warning = Diagnostic::general(Severity::Warning, message);
            warning.source = "throughway".into();
            (self.receiver.0)(warning);
        }
        let mut corpus = corpus.clone();
        corpus.request.cancel[0] = self.settings.cancel.clone();
        corpus.stream(selection, &self.pool, sink)
    }
}
