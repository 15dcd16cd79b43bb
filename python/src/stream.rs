//! Runs the engine on a thread of its own, and hands its results to Python.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender, bounded};
use pyo3::IntoPyObjectExt;

use pyo3::prelude::*;
use pyo3::types::PyString;
use throughway::{
    Answer, Cancel, Corpus, Diagnostic, Error, Input, Profile, PuzzleKind, Scenario, Severity,
    Size, Solver, Undecided,
};

use crate::board::Board;
use crate::convert::{self, error, named};
use crate::maze::Maze;
use crate::room::Room;
use crate::waiting::{receive, require_process};

/// The most results that wait for Python.
const CAPACITY: usize = 4096;

enum Item {
    Answer(Answer),
    Scenario(Box<Scenario>),
    Undecided(Box<Undecided>),
    Warning(Box<Diagnostic>),
    Error(Box<Error>),
}

/// An iterator over results. Threads that share it each get their own.
#[pyclass(frozen)]
pub struct Stream {
    items: Receiver<Item>,
    cancel: Cancel,
    process: u32,
    /// The number, from 1, that its first scenario has in the whole corpus.
    #[pyo3(get)]
    first_number: u64,
}

impl Stream {
    fn start(
        solver: Solver,
        first_number: u64,
        work: impl FnOnce(&Solver, &Sender<Item>) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (sender, items) = bounded(CAPACITY);
        let cancel = Cancel::new();
        let warnings = sender.clone();
        let solver = solver
            .cancelled_by(&cancel)
            .on_warning(move |warning| _ = send(&warnings, Item::Warning(warning.into())));
        std::thread::Builder::new().spawn(move || {
            let panicked =
                |_| Err(Error::Worker("a worker panicked, which is a bug in throughway".into()));
            let ending =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&solver, &sender)));
            ending
                .unwrap_or_else(panicked)
                .map_err(|error| send(&sender, Item::Error(error.into())))
        })?;
        Ok(Self { items, cancel, process: std::process::id(), first_number })
    }

    fn next_item(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        // Only waiting needs the producing thread, and asking for the process is slow beside taking
        // an item.
        py.check_signals().inspect_err(|_| self.cancel.cancel())?;
        if let Ok(item) = self.items.try_recv() {
            return Ok(Some(item));
        }
        require_process(self.process)?;
        receive(py, &self.items).inspect_err(|_| self.cancel.cancel())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn send(sender: &Sender<Item>, item: Item) -> ControlFlow<()> {
    sender.send(item).map_or(ControlFlow::Break(()), ControlFlow::Continue)
}

#[pymethods]
impl Stream {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        loop {
            let result = match self.next_item(py)? {
                None => return Ok(None),
                Some(Item::Answer(answer)) => convert::answer(py, answer),
                Some(Item::Scenario(scenario)) => wrapped(py, *scenario),
                Some(Item::Undecided(bounds)) => convert::undecided(*bounds).into_bound_py_any(py),
                // The only errors that do not end a run are those that were yielded as undecided.
                Some(Item::Warning(message)) if message.severity() == Severity::Error => continue,
                Some(Item::Warning(warning)) => {
                    convert::warn(py, &warning)?;
                    continue;
                }
                Some(Item::Error(cause)) => Err(error(*cause)),
            };
            return result.map(Some);
        }
    }
}

fn wrapped(py: Python<'_>, scenario: Scenario) -> PyResult<Bound<'_, PyAny>> {
    match scenario {
        Scenario::Traffic(board) => Board(board).into_bound_py_any(py),
        Scenario::Mari(room) => Room(room.into()).into_bound_py_any(py),
        Scenario::Maze(maze) => Maze(maze).into_bound_py_any(py),
        _ => Err(convert::no_binding()),
    }
}

/// The one scenario of a text, whatever its puzzle.
#[pyfunction]
pub fn parse_any<'py>(
    text: &Bound<'py, PyString>,
    own: Option<&str>,
    size: Option<&Bound<'_, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    wrapped(text.py(), convert::parse(text, &convert::reader(own, size)?)?)
}

/// The options of `throughway.solve`, for a file.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Solving {
    metric: String,
    time_limit: Option<f64>,
    keep_going: bool,
    threads: u16,
}

/// The answers of a file, or with no options for solving its scenarios.
#[pyfunction]
pub fn read_file(
    py: Python<'_>,
    path: PathBuf,
    own: Option<&str>,
    size: Option<&Bound<'_, PyAny>>,
    solving: Option<Solving>,
) -> PyResult<Stream> {
    let mut solver = convert::reader(own, size)?;
    if let Some(Solving { metric, time_limit, threads, .. }) = &solving {
        solver = solver
            .threads(usize::from(*threads))
            .metric(convert::metric(metric)?)
            .time_limit(convert::duration(*time_limit)?);
    }
    // The file is opened now, since it may be gone later. It is not mapped, since a truncation
    // would end the interpreter.
    let input = py.detach(|| Input::open(path)).map_err(error)?;
    Stream::start(solver, 1, move |solver, sender| {
        let item = |result: Result<Answer, Undecided>| {
            result.map_or_else(|bounds| Item::Undecided(bounds.into()), Item::Answer)
        };
        match solving {
            Some(Solving { keep_going: true, .. }) => {
                solver.for_each_result(input, |_, result| send(sender, item(result)))
            }
            Some(_) => solver.for_each(input, |_, answer| send(sender, Item::Answer(answer))),
            None => solver.read(input, |_, scenario| send(sender, Item::Scenario(scenario.into()))),
        }
        .map(drop)
    })
}

/// The options of `throughway.generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CorpusOptions<'py> {
    puzzle: String,
    count: u64,
    seed: u64,
    profile: String,
    ranges: Vec<(String, usize, usize)>,
    solvable: Option<bool>,
    distinct: bool,
    one_per_group: bool,
    size: Option<Bound<'py, PyAny>>,
    metric: String,
    row: Option<usize>,
    minimal: bool,
    shard: Option<(u64, u64)>,
    threads: u16,
}

/// Reads back the pieces of a corpus as they are written.
struct Parser<'a>(Solver, &'a Sender<Item>);

impl Write for Parser<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let read = self.0.read(Input::from_bytes("<corpus>", text), |_, scenario| {
            send(self.1, Item::Scenario(scenario.into()))
        });
        read.map(|_| text.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyfunction]
pub fn generate(options: CorpusOptions<'_>) -> PyResult<Stream> {
    let puzzle = named(&options.puzzle, PuzzleKind::ALL.iter().map(|&kind| (kind.name(), kind)))?;
    let profile =
        named(&options.profile, Profile::ALL.iter().map(|&profile| (profile.name(), profile)))?;
    let mut corpus = Corpus::new(puzzle, options.seed, options.count)
        .profile(profile)
        .distinct(options.distinct);
    corpus = corpus.metric(convert::metric(&options.metric)?).minimal(options.minimal);
    corpus = corpus.one_per_group(options.one_per_group);
    if let Some(solvable) = options.solvable {
        corpus = corpus.solvable(solvable);
    }
    if let Some(row) = options.row {
        corpus = corpus.own_row(row);
    }
    for (name, low, high) in options.ranges {
        corpus = corpus
            .size(named(&name, Size::ALL.iter().map(|&size| (size.name(), size)))?, low..=high);
    }
    if let Some((index, count)) = options.shard {
        corpus = corpus.shard(index, count).map_err(error)?;
    }
    let mut reader = Solver::new().threads(1).puzzle(puzzle);
    if let Some((rows, columns)) = convert::size(options.size.as_ref())? {
        corpus = corpus.board_size(rows, columns);
        reader = reader.board_size(rows, columns);
    }
    Stream::start(
        Solver::new().threads(options.threads.into()),
        corpus.first_number(),
        move |solver, sender| solver.generate(&corpus, Parser(reader, sender)),
    )
}
