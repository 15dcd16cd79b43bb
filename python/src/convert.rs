//! Converts options from Python, and errors and records to it.

use std::ffi::CString;
use std::time::Duration;

use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyType};
use pyo3::{IntoPyObjectExt, intern};
use throughway::internals::parse_with_warnings;
use throughway::mari::Solution;
use throughway::traffic::{self, Format, Undecided};
use throughway::{Answer, Diagnostic, Error, Limits, Metric, Record, Scenario, Solver, Status};

pyo3::import_exception!(throughway._records, InputError);
pyo3::import_exception!(throughway._records, UndecidedError);

/// A message of the library, with its options spelled as keyword arguments.
fn with_keywords(message: &str) -> String {
    throughway::respell_options(message, |name, value| match (name, value) {
        ("unsolvable", _) => "solvable=False".into(),
        ("to", Some(format)) => format!("format={format:?}"),
        (_, Some(value)) => format!("{name}={value:?}"),
        (_, None) => format!("{name}="),
    })
}

pub fn error(error: Error) -> PyErr {
    match (error.undecided(), &error) {
        (Some(bounds), _) => undecided(bounds),
        (_, Error::Input(fault)) => {
            let (line, column) = fault.position().unwrap_or((1, 1));
            InputError::new_err((with_keywords(&error.to_string()), line, column))
        }
        (_, Error::Read { name, source, .. }) => match source.raw_os_error() {
            // Python works `errno` out from a Windows code in the fourth place.
            Some(code) if cfg!(windows) => {
                PyOSError::new_err((0, source.to_string(), name.clone(), code))
            }
            Some(code) => PyOSError::new_err((code, source.to_string(), name.clone())),
            None => PyOSError::new_err(error.to_string()),
        },
        (_, Error::Invalid(message)) => PyValueError::new_err(with_keywords(message)),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

pub fn warn(py: Python<'_>, warning: &Diagnostic) -> PyResult<()> {
    PyErr::warn(
        py,
        &py.get_type::<PyUserWarning>(),
        &CString::new(with_keywords(&warning.to_string()))?,
        1,
    )
}

pub fn undecided(bounds: Undecided) -> PyErr {
    let best =
        bounds.best.as_ref().map(|moves| moves.iter().map(ToString::to_string).collect::<Vec<_>>());
    UndecidedError::new_err((bounds.to_string(), bounds.at_least, bounds.at_most, best))
}

/// A solver that reads boards with these options.
pub fn reader(own: Option<&str>, board_size: Option<&Bound<'_, PyAny>>) -> PyResult<Solver> {
    let mut solver = Solver::new();
    if let Some(letter) = letter(own)? {
        solver = solver.own_car(letter);
    }
    if let Some((rows, columns)) = size(board_size)? {
        solver = solver.board_size(rows, columns);
    }
    Ok(solver)
}

/// Reads one scenario, and passes the warnings about it on.
pub fn parse(text: &Bound<'_, PyString>, reader: &Solver) -> PyResult<Scenario> {
    let mut warnings = Vec::new();
    let scenario = parse_with_warnings(reader, &text.to_string_lossy(), &mut warnings);
    for warning in &warnings {
        warn(text.py(), warning)?;
    }
    scenario.map_err(error)
}

pub fn no_binding() -> PyErr {
    PyTypeError::new_err("this puzzle has no binding")
}

pub fn answer(py: Python<'_>, answer: Answer) -> PyResult<Bound<'_, PyAny>> {
    match answer {
        Answer::Traffic(cost) => cost.into_bound_py_any(py),
        Answer::Mari(solution) => solution.as_ref().map(sets).into_bound_py_any(py),
        Answer::Maze(can_be_travelled) => can_be_travelled.into_bound_py_any(py),
        _ => Err(no_binding()),
    }
}

/// The sets of a solution, each as the judge prints it.
pub fn sets(solution: &Solution) -> Vec<String> {
    solution.sets().iter().map(|set| set.join(" ")).collect()
}

/// The `dict` that the record's JSON would give.
pub fn record<'py>(py: Python<'py>, record: &Record) -> PyResult<Bound<'py, PyAny>> {
    let row = PyDict::new(py);
    row.set_item(intern!(py, "id"), &record.id)?;
    row.set_item(intern!(py, "puzzle"), record.puzzle)?;
    row.set_item(intern!(py, "text"), &record.text)?;
    row.set_item(intern!(py, "prompt"), &record.prompt)?;
    row.set_item(intern!(py, "solvable"), record.solvable)?;
    row.set_item(intern!(py, "depth"), record.depth)?;
    row.set_item(intern!(py, "answer"), &record.answer)?;
    row.set_item(intern!(py, "group"), &record.group)?;
    row.set_item(intern!(py, "metric"), record.metric)?;
    Ok(row.into_any())
}

/// One of the classes of `_records.py`.
pub struct Class(&'static str, PyOnceLock<Py<PyType>>);

pub static SCORE: Class = Class("Score", PyOnceLock::new());
pub static VEHICLE: Class = Class("Vehicle", PyOnceLock::new());
pub static JUDGEMENT: Class = Class("Judgement", PyOnceLock::new());
pub static EMPTY_SOLUTION: Class = Class("EmptySolution", PyOnceLock::new());

static MOVE: Class = Class("Move", PyOnceLock::new());

impl Class {
    fn class<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyType>> {
        self.1.import(py, "throughway._records", self.0)
    }

    pub fn has_instance(&self, value: &Bound<'_, PyAny>) -> PyResult<bool> {
        value.is_instance(self.class(value.py())?)
    }

    pub fn of<'py>(
        &self,
        py: Python<'py>,
        fields: impl PyCallArgs<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.class(py)?.call1(fields)
    }
}

pub fn score(py: Python<'_>, score: traffic::Score) -> PyResult<Bound<'_, PyAny>> {
    SCORE.of(
        py,
        (
            score.status.name(),
            score.cost,
            score.optimum,
            score.legal_moves,
            score.distance_left,
            score.message,
        ),
    )
}

/// The moves of a solution as a list. An empty one is marked as an answer, since a plain `[]` is a
/// missing one.
pub fn solution<'py>(
    py: Python<'py>,
    moves: Vec<impl IntoPyObject<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    if moves.is_empty() { EMPTY_SOLUTION.of(py, ()) } else { moves.into_pyobject(py) }
}

/// `Score.credit`.
#[pyfunction]
pub fn credit(
    status: &str,
    cost: u32,
    optimum: Option<u32>,
    distance_left: Option<u32>,
) -> PyResult<f64> {
    Ok(named(status, Status::ALL.iter().map(|&status| (status.name(), status)))?.credit(
        cost,
        optimum,
        distance_left,
    ))
}

/// Makes a `Move` without its constructor, which would read the text again.
fn new_move(py: Python<'_>, step: traffic::Move) -> PyResult<Bound<'_, PyAny>> {
    let arguments = (MOVE.class(py)?, step.to_string());
    py.get_type::<PyString>().call_method1(intern!(py, "__new__"), arguments)
}

/// Each as a `Move`. One never changes, so those of vehicles with one letter are made only once.
pub fn moves(py: Python<'_>, moves: Vec<traffic::Move>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    const FARTHEST: i32 = 16;
    type Distances = [PyOnceLock<Py<PyAny>>; 2 * FARTHEST as usize + 1];
    static BY_LETTER: [Distances; 128] = [const { [const { PyOnceLock::new() }; _] }; _];

    let object = |step: traffic::Move| match step.name().as_bytes() {
        &[letter] if step.distance().abs() <= FARTHEST => {
            let slot = &BY_LETTER[usize::from(letter)][(step.distance() + FARTHEST) as usize];
            let shared = slot.get_or_try_init(py, || new_move(py, step).map(Bound::unbind))?;
            Ok(shared.bind(py).clone())
        }
        _ => new_move(py, step),
    };
    moves.into_iter().map(object).collect()
}

/// The one of these values that has the name.
pub fn named<T: Copy>(
    name: &str,
    all: impl IntoIterator<Item = (&'static str, T)> + Clone,
) -> PyResult<T> {
    all.clone().into_iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(
        || {
            let names: Vec<_> = all.into_iter().map(|choice| choice.0).collect();
            PyValueError::new_err(format!("found {name:?}; expected one of {}", names.join(", ")))
        },
    )
}

pub fn metric(name: &str) -> PyResult<Metric> {
    named(name, Metric::ALL.iter().map(|&metric| (metric.name(), metric)))
}

pub fn format(name: &str) -> PyResult<Format> {
    named(name, Format::ALL.iter().map(|&format| (format.name(), format)))
}

pub fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let valid = |seconds: f64| {
        (seconds > 0.0).then(|| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    };
    seconds
        .map(|seconds| {
            valid(seconds).ok_or_else(|| PyValueError::new_err("time_limit must be above 0"))
        })
        .transpose()
}

pub fn limits(time: Option<Duration>) -> Limits {
    time.map_or(Limits::NONE, |time| Limits::NONE.time(time))
}

pub fn letter(own: Option<&str>) -> PyResult<Option<u8>> {
    match own.map(str::as_bytes) {
        None => Ok(None),
        Some(&[letter]) if letter.is_ascii_alphabetic() => Ok(Some(letter)),
        Some(_) => Err(PyValueError::new_err("own must be one letter")),
    }
}

/// `(9, 12)`, `"9x12"`, or `9` for a square.
pub fn size(size: Option<&Bound<'_, PyAny>>) -> PyResult<Option<(usize, usize)>> {
    let Some(size) = size else { return Ok(None) };
    let text = size
        .extract::<[i64; 2]>()
        .map_or_else(|_| size.to_string(), |[rows, columns]| format!("{rows}x{columns}"));
    traffic::parse_size(&text)
        .map(Some)
        .map_err(|expected| PyValueError::new_err(format!("size: {expected}")))
}
