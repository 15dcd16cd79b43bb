//! Runs the engine on a thread of its own, and hands its results to Python.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender, bounded};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use throughway::{
    Answer, Cancel, Corpus, Diagnostic, Error, Input, Profile, PuzzleKind, Scenario, Size, Solver,
};

use crate::board::Board;
use crate::convert::{self, error, named};
use crate::maze::Maze;
use crate::room::Room;
use crate::waiting::receive;

/// The most results that wait for Python.
const CAPACITY: usize = 4096;

enum Item {
    Answer(Answer),
    Scenario(Box<Scenario>),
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
        let solver =
            solver.cancelled_by(&cancel).on_warning(move |it| _ = send(&warnings, Item::Warning(it.into())));
        std::thread::Builder::new().spawn(move || {
            let panicked = |_| Err(Error::Worker("a worker panicked, which is a bug in throughway".into()));
            let ending = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&solver, &sender)));
            ending.unwrap_or_else(panicked).map_err(|error| send(&sender, Item::Error(error.into())))
        })?;
        Ok(Self { items, cancel, process: std::process::id(), first_number })
    }

    fn next_item(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        // Only waiting needs the producing thread, and asking for the process is slow beside taking an item.
        if let Ok(item) =
            py.check_signals().inspect_err(|_| self.cancel.cancel()).map(|()| self.items.try_recv())?
        {
            return Ok(Some(item));
        }
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err("this iterator was started before the process forked"));
        }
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
                Some(Item::Answer(answer)) => crate::batch::answer(py, answer),
                Some(Item::Scenario(scenario)) => wrapped(py, *scenario),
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
        _ => Err(PyTypeError::new_err("this puzzle has no binding")),
    }
}

/// The one scenario of a text, whatever its puzzle.
#[pyfunction]
pub fn parse_any<'py>(
    text: &Bound<'py, PyString>,
    own: Option<&str>,
    size: Option<&Bound<'_, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    wrapped(text.py(), convert::parse(text, convert::reader(own, size)?)?)
}

/// The answers of a file in `metric`, or without one its scenarios.
#[pyfunction]
pub fn read_file(
    py: Python<'_>,
    path: PathBuf,
    own: Option<&str>,
    size: Option<&Bound<'_, PyAny>>,
    metric: Option<&str>,
    time_limit: Option<f64>,
    threads: u16,
) -> PyResult<Stream> {
    let metric = metric.map(convert::metric).transpose()?;
    let solver = metric.into_iter().fold(convert::reader(own, size)?.threads(threads.into()), Solver::metric);
    let solver = convert::duration(time_limit)?.into_iter().fold(solver, Solver::time_limit);
    // The file is opened now, since it may be gone later. It is not mapped, since a truncation would end the interpreter.
    let input = py.detach(|| Input::open(path)).map_err(error)?;
    Stream::start(solver, 1, move |solver, sender| {
        match metric {
            Some(_) => solver.for_each(input, |_, it| send(sender, Item::Answer(it))),
            None => solver.read(input, |_, it| send(sender, Item::Scenario(it.into()))),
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
        let read =
            self.0.read(Input::from_bytes("<corpus>", text), |_, it| send(self.1, Item::Scenario(it.into())));
        read.map(|_| text.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyfunction]
pub fn generate(options: CorpusOptions<'_>) -> PyResult<Stream> {
    use {Profile::*, Size::*};
    let puzzle = named(
        &options.puzzle,
        [PuzzleKind::Traffic, PuzzleKind::Mari, PuzzleKind::Maze].map(|it| (it.name(), it)),
    )?;
    let profile = named(
        &options.profile,
        [("random", Random), ("hard", Hard), ("edge", Edge), ("adversarial", Adversarial)],
    )?;
    let mut corpus =
        Corpus::new(puzzle, options.seed, options.count).profile(profile).distinct(options.distinct);
    corpus = corpus.metric(convert::metric(&options.metric)?).minimal(options.minimal);
    corpus = options.solvable.into_iter().fold(corpus, Corpus::solvable);
    corpus = options.row.into_iter().fold(corpus, Corpus::own_row);
    for (name, low, high) in options.ranges {
        let names = ["vehicles", "walls", "moves", "dimensions", "paths", "route", "instructions", "sets"];
        corpus = corpus.size(
            named(
                &name,
                names.into_iter().zip([Vehicles, Walls, Moves, Dimensions, Paths, Route, Instructions, Sets]),
            )?,
            low..=high,
        );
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
