//! Runs the engine on a thread of its own, and hands its results to Python in lists.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender, bounded};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use throughway::{
    Answer, Cancel, Corpus, Diagnostic, Error, Input, Profile, PuzzleKind, Scenario, Size, Solver,
};

use crate::board::Board;
use crate::convert::{self, error, named};
use crate::others::{Maze, Room};
use crate::waiting::receive;

/// The most results that wait for Python.
const CAPACITY: usize = 4096;

enum Item {
    Answer(Answer),
    Scenario(Box<Scenario>),
    Warning(Box<Diagnostic>),
    Error(Box<Error>),
}

/// An iterator over lists of results. An error is the last of them.
#[pyclass(frozen)]
pub struct Stream {
    items: Receiver<Item>,
    cancel: Cancel,
    process: u32,
}

impl Stream {
    fn start(
        solver: Solver,
        work: impl FnOnce(&Solver, &Sender<Item>) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, items), cancel) = (bounded(CAPACITY), Cancel::new());
        let solver = solver.cancelled_by(&cancel);
        std::thread::Builder::new().spawn(move || {
            let panicked = |_| Err(Error::Worker("a worker panicked, which is a bug in throughway".into()));
            let ending = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&solver, &sender)));
            ending.unwrap_or_else(panicked).map_err(|error| send(&sender, Item::Error(error.into())))
        })?;
        Ok(Self { items, cancel, process: std::process::id() })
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

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err("this iterator was started before the process forked"));
        }
        let Some(first) = receive(py, &self.items).inspect_err(|_| self.cancel.cancel())? else {
            return Ok(None);
        };
        let mut results = Vec::new();
        for item in std::iter::once(first).chain(self.items.try_iter().take(CAPACITY)) {
            results.push(match item {
                Item::Answer(answer) => crate::batch::answer(py, answer),
                Item::Scenario(scenario) => match *scenario {
                    Scenario::Traffic(board) => Board(board).into_bound_py_any(py),
                    Scenario::Mari(room) => Room(room).into_bound_py_any(py),
                    Scenario::Maze(maze) => Maze(maze).into_bound_py_any(py),
                    _ => Err(PyTypeError::new_err("this puzzle has no binding")),
                },
                Item::Warning(warning) => {
                    convert::warn(py, &warning)?;
                    continue;
                }
                Item::Error(cause) => error(*cause).into_bound_py_any(py),
            }?);
        }
        Ok(Some(results))
    }
}

/// The answers of a file in `metric`, or without one its scenarios.
#[pyfunction]
pub fn read_file(
    path: PathBuf,
    own: Option<&str>,
    size: Option<&Bound<'_, PyAny>>,
    metric: Option<&str>,
    time_limit: Option<f64>,
    threads: u16,
) -> PyResult<Stream> {
    let metric = metric.map(convert::metric).transpose()?;
    let mut solver = metric.into_iter().fold(Solver::new().threads(threads.into()), Solver::metric);
    solver = convert::letter(own)?.into_iter().fold(solver, Solver::own_car);
    solver = convert::size(size)?
        .into_iter()
        .fold(solver, |solver, (rows, columns)| solver.board_size(rows, columns));
    solver = convert::duration(time_limit)?.into_iter().fold(solver, Solver::time_limit);
    Stream::start(solver, move |solver, sender| {
        // A file that is truncated under a map would end the interpreter.
        let input = Input::open(path)?;
        let warn = |warning: Diagnostic| _ = send(sender, Item::Warning(warning.into()));
        match metric {
            Some(_) => solver.for_each_reporting(input, |_, it| send(sender, Item::Answer(it)), warn),
            None => solver.read_reporting(input, |_, it| send(sender, Item::Scenario(it.into())), warn),
        }
        .map(drop)
    })
}

/// The options of `throughway.generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Order<'py> {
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
pub fn generate(order: Order<'_>) -> PyResult<Stream> {
    use {Profile::*, Size::*};
    let puzzle = named(
        &order.puzzle,
        [PuzzleKind::Traffic, PuzzleKind::Mari, PuzzleKind::Maze].map(|it| (it.name(), it)),
    )?;
    let profile = named(
        &order.profile,
        [("random", Random), ("hard", Hard), ("edge", Edge), ("adversarial", Adversarial)],
    )?;
    let mut corpus = Corpus::new(puzzle, order.seed, order.count).profile(profile).distinct(order.distinct);
    corpus = corpus.metric(convert::metric(&order.metric)?).minimal(order.minimal);
    corpus = order.solvable.into_iter().fold(corpus, Corpus::solvable);
    corpus = order.row.into_iter().fold(corpus, Corpus::own_row);
    for (name, low, high) in order.ranges {
        let names = ["vehicles", "walls", "moves", "dimensions", "paths", "route", "instructions", "sets"];
        corpus = corpus.size(
            named(
                &name,
                names.into_iter().zip([Vehicles, Walls, Moves, Dimensions, Paths, Route, Instructions, Sets]),
            )?,
            low..=high,
        );
    }
    let mut reader = Solver::new().threads(1).puzzle(puzzle);
    if let Some((rows, columns)) = convert::size(order.size.as_ref())? {
        (corpus, reader) = (corpus.board_size(rows, columns), reader.board_size(rows, columns));
    }
    Stream::start(Solver::new().threads(order.threads.into()), move |solver, sender| {
        solver.generate(&corpus, Parser(reader, sender))
    })
}
