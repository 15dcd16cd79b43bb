//! Parses and then solves, scores or records lists of scenarios on all cores, without the GIL.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use throughway::internals::{Batches, parse_with_warnings};
use throughway::mari::RoomInPlay;
use throughway::traffic::Position;
use throughway::{Answer, Diagnostic, Limits, Metric, Record, Scenario, Score, Solver, maze};

use crate::answers::answer_text;
use crate::board::Board;
use crate::convert::{self, undecided};
use crate::maze::Maze;
use crate::room::Room;
use crate::waiting::{POLL, require_process};

/// About what the texts of a record hold. Those of a large maze hold more.
const RECORD_BYTES: usize = 4096;

/// A scenario as the caller gives it.
enum Given {
    Text(String),
    Board(Py<Board>),
    Room(Py<Room>),
    Maze(Py<Maze>),
    /// The name of a type that is no scenario. Its error takes the item's place, as others do.
    Other(String),
}

impl Given {
    fn of(item: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = item.cast::<PyString>() {
            Ok(Self::Text(text.to_string_lossy().into_owned()))
        } else if let Ok(board) = item.cast::<Board>() {
            Ok(Self::Board(board.clone().unbind()))
        } else if let Ok(room) = item.cast::<Room>() {
            Ok(Self::Room(room.clone().unbind()))
        } else if let Ok(maze) = item.cast::<Maze>() {
            Ok(Self::Maze(maze.clone().unbind()))
        } else {
            Ok(Self::Other(item.get_type().name()?.to_string()))
        }
    }

    /// Calls `work` on the scenario, after parsing it if it is a text.
    fn process(&self, reader: &Solver, work: impl FnOnce(Subject) -> PyResult<Value>) -> Outcome {
        let mut warnings = Vec::new();
        let value = match self {
            Self::Board(board) => work(Subject::Board(&board.get().0)),
            Self::Room(room) => work(Subject::Room(&room.get().0)),
            Self::Maze(maze) => work(Subject::Maze(&maze.get().0)),
            Self::Other(found) => Err(PyTypeError::new_err(format!(
                "found {found}; expected a Board, a Room, a Maze or a text"
            ))),
            Self::Text(text) => match parse_with_warnings(reader, text, &mut warnings) {
                Ok(Scenario::Traffic(board)) => work(Subject::Board(&board)),
                Ok(Scenario::Mari(room)) => work(Subject::Room(&room.into())),
                Ok(Scenario::Maze(maze)) => work(Subject::Maze(&maze)),
                Ok(_) => Err(convert::no_binding()),
                Err(error) => Err(convert::error(error)),
            },
        };
        Outcome { warnings, value }
    }
}

/// The scenario that is worked on.
enum Subject<'a> {
    Board(&'a Position),
    Room(&'a RoomInPlay),
    Maze(&'a maze::Maze),
}

impl Subject<'_> {
    fn solve(self, metric: Metric, limits: &Limits) -> PyResult<Value> {
        let answer = match self {
            Self::Board(board) => board.distance(metric, limits).map(Answer::Traffic),
            Self::Room(room) => room.solution(limits).map(Answer::Mari),
            Self::Maze(maze) => maze.distance(limits).map(|paths| Answer::Maze(paths.is_some())),
        };
        answer.map(Value::Answer).map_err(undecided)
    }

    fn score(self, reply: &str, metric: Metric, limits: &Limits) -> PyResult<Value> {
        let score = match self {
            Self::Board(board) => board.score(reply, metric, limits),
            Self::Room(room) => room.score(reply, limits),
            Self::Maze(maze) => maze.score(reply, limits),
        };
        score.map(Value::Score).map_err(undecided)
    }

    fn record(self, number: u64, metric: Metric, limits: &Limits) -> PyResult<Value> {
        let scenario = match self {
            Self::Board(board) => Scenario::Traffic(board.clone()),
            Self::Room(room) if room.played().is_empty() => Scenario::Mari(room.room().clone()),
            Self::Room(_) => {
                let message = "a room has no text once a set has been played, and so no record";
                return Err(PyValueError::new_err(message));
            }
            Self::Maze(maze) => Scenario::Maze(maze.clone()),
        };
        Ok(Value::Record(scenario.record(number, metric, limits).into()))
    }
}

enum Value {
    Answer(Answer),
    Score(Score),
    Record(Box<Record>),
}

struct Outcome {
    warnings: Vec<Diagnostic>,
    value: PyResult<Value>,
}

impl Outcome {
    fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        for warning in &self.warnings {
            convert::warn(py, warning)?;
        }
        match self.value? {
            Value::Answer(answer) => convert::answer(py, answer),
            Value::Score(score) => convert::score(py, score),
            Value::Record(record) => convert::record(py, &record),
        }
    }
}

/// Takes lists of scenarios, and gives lists of results in the same order. An exception takes the
/// place of its result. One thread at a time may use it.
#[pyclass(frozen)]
pub struct Queue {
    /// `None` once it is closed.
    batches: Mutex<Option<Batches<Outcome>>>,
    reader: Solver,
    process: u32,
}

impl Queue {
    fn batches(&self) -> MutexGuard<'_, Option<Batches<Outcome>>> {
        self.batches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push<T: Send + Sync + 'static>(
        &self,
        items: Vec<(Given, T)>,
        result_bytes: usize,
        work: impl Fn(Subject, &T, &Limits) -> PyResult<Value> + Send + Sync + 'static,
    ) -> PyResult<()> {
        require_process(self.process)?;
        let reader = self.reader.clone();
        if let Some(batches) = &mut *self.batches() {
            batches.push(items, result_bytes, move |(given, detail), limits| {
                given.process(&reader, |subject| work(subject, detail, limits))
            });
        }
        Ok(())
    }

    /// Waits for the next list. With `only_if_full`, it gives up as soon as there is room.
    fn next_outcomes(&self, py: Python<'_>, only_if_full: bool) -> PyResult<Option<Vec<Outcome>>> {
        require_process(self.process)?;
        let mut guard = self.batches();
        let Some(batches) = &mut *guard else { return Ok(None) };
        loop {
            py.check_signals()?;
            let ready = batches.try_pop().map_err(convert::error)?;
            if ready.is_some() || batches.is_empty() || only_if_full && batches.has_room() {
                return Ok(ready);
            }
            py.detach(|| batches.wait(POLL));
        }
    }
}

#[pymethods]
impl Queue {
    #[new]
    fn new(
        own: Option<&str>,
        size: Option<&Bound<'_, PyAny>>,
        time_limit: Option<f64>,
        threads: u16,
    ) -> PyResult<Self> {
        let batches = Batches::new(threads.into(), convert::duration(time_limit)?);
        Ok(Self {
            batches: Mutex::new(Some(batches)),
            reader: convert::reader(own, size)?,
            process: std::process::id(),
        })
    }

    fn solve(&self, scenarios: Vec<Bound<'_, PyAny>>, metric: &str) -> PyResult<()> {
        let metric = convert::metric(metric)?;
        let items = scenarios.iter().map(|scenario| Ok((Given::of(scenario)?, ())));
        self.push(items.collect::<PyResult<_>>()?, 0, move |subject, (), limits| {
            subject.solve(metric, limits)
        })
    }

    /// Each case is a scenario, an answer and a metric.
    fn score<'py>(
        &self,
        cases: Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>, Bound<'py, PyString>)>,
        reasoning_end: Option<&str>,
    ) -> PyResult<()> {
        let mut items = Vec::with_capacity(cases.len());
        for (scenario, answer, metric) in &cases {
            let reply = answer_text(answer, reasoning_end)?;
            items.push((Given::of(scenario)?, (reply, convert::metric(metric.to_str()?)?)));
        }
        self.push(items, 64, |subject, (reply, metric), limits| {
            subject.score(reply, *metric, limits)
        })
    }

    fn record(&self, numbered: Vec<(u64, Bound<'_, PyAny>)>, metric: &str) -> PyResult<()> {
        let metric = convert::metric(metric)?;
        let items = numbered.iter().map(|(number, scenario)| Ok((Given::of(scenario)?, *number)));
        self.push(items.collect::<PyResult<_>>()?, RECORD_BYTES, move |subject, number, limits| {
            subject.record(*number, metric, limits)
        })
    }

    /// The next list of results. `None` if no list is left, or with `only_if_full` if there is room
    /// for another one first.
    fn pop<'py>(
        &self,
        py: Python<'py>,
        only_if_full: bool,
    ) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let Some(outcomes) = self.next_outcomes(py, only_if_full)? else { return Ok(None) };
        let result =
            |outcome: Outcome| outcome.into_python(py).or_else(|error| error.into_bound_py_any(py));
        outcomes.into_iter().map(result).collect::<PyResult<_>>().map(Some)
    }

    /// Cancels the work that is left, and waits until the threads have stopped it.
    fn close(&self) {
        let batches = self.batches().take();
        if self.process != std::process::id() {
            // A forked process has none of the threads, so it would wait for ever.
            std::mem::forget(batches);
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.close();
    }
}
