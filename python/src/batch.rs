//! Solves, scores or records a list of scenarios on all cores. An error takes the place of its result.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use throughway::{Answer, Limits, Metric, Solver};

use crate::answers::answer_text;
use crate::board::Board;
use crate::convert::{self, undecided};
use crate::maze::Maze;
use crate::room::{Room, sets};
use crate::waiting::interruptibly;

#[derive(FromPyObject)]
pub enum Scenario {
    Board(Py<Board>),
    Room(Py<Room>),
    Maze(Py<Maze>),
}

pub fn answer(py: Python<'_>, answer: Answer) -> PyResult<Bound<'_, PyAny>> {
    match answer {
        Answer::Traffic(cost) => cost.into_bound_py_any(py),
        Answer::Mari(solution) => solution.as_ref().map(sets).into_bound_py_any(py),
        Answer::Maze(can_be_travelled) => can_be_travelled.into_bound_py_any(py),
        _ => Err(PyTypeError::new_err("this puzzle has no binding")),
    }
}

fn map_all<'py, S: Sync, T: Send>(
    py: Python<'py>,
    items: &[S],
    (time_limit, threads): (Option<f64>, u16),
    work: impl Fn(&S, &Limits) -> PyResult<T> + Sync,
    convert: impl Fn(Python<'py>, T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let solver = Solver::new().threads(threads.into()).time_limit(convert::duration(time_limit)?);
    let work = &work;
    let results = interruptibly(py, |cancel| solver.cancelled_by(cancel).map(items, work))?
        .map_err(convert::error)?;
    results
        .into_iter()
        .map(|result| result.map_or_else(|error| error.into_bound_py_any(py), |it| convert(py, it)))
        .collect()
}

#[pyfunction]
pub fn solve_all<'py>(
    py: Python<'py>,
    scenarios: Vec<Scenario>,
    metric: &str,
    time_limit: Option<f64>,
    threads: u16,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let metric = convert::metric(metric)?;
    let solve = |scenario: &Scenario, limits: &Limits| match scenario {
        Scenario::Board(board) => {
            board.get().0.distance(metric, limits).map(Answer::Traffic).map_err(undecided)
        }
        Scenario::Room(room) => room.get().0.solution(limits).map(Answer::Mari).map_err(undecided),
        Scenario::Maze(maze) => maze
            .get()
            .0
            .distance(limits)
            .map(|paths| Answer::Maze(paths.is_some()))
            .map_err(undecided),
    };
    map_all(py, &scenarios, (time_limit, threads), solve, answer)
}

/// The score of each answer to its scenario, in its metric.
#[pyfunction]
pub fn score_all<'py>(
    py: Python<'py>,
    cases: Vec<(Scenario, Bound<'py, PyAny>, String)>,
    reasoning_end: Option<&str>,
    time_limit: Option<f64>,
    threads: u16,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let cases = cases.into_iter().map(|(scenario, answer, metric)| {
        Ok((scenario, answer_text(&answer, reasoning_end)?, convert::metric(&metric)?))
    });
    let cases = cases.collect::<PyResult<Vec<_>>>()?;
    let score = |(scenario, answer, metric): &(Scenario, String, Metric), limits: &Limits| {
        let score = match scenario {
            Scenario::Board(board) => board.get().0.score(answer, *metric, limits),
            Scenario::Room(room) => room.get().0.score(answer, limits),
            Scenario::Maze(maze) => maze.get().0.score(answer, limits),
        };
        score.map_err(undecided)
    };
    map_all(py, &cases, (time_limit, threads), score, convert::score)
}

/// The JSON line of each numbered scenario.
#[pyfunction]
pub fn record_all<'py>(
    py: Python<'py>,
    numbered: Vec<(u64, Scenario)>,
    metric: &str,
    time_limit: Option<f64>,
    threads: u16,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let metric = convert::metric(metric)?;
    if numbered
        .iter()
        .any(|(_, it)| matches!(it, Scenario::Room(room) if !room.get().0.played().is_empty()))
    {
        return Err(PyValueError::new_err(
            "a room has no text once a set has been played, and so no record",
        ));
    }
    let record = |(number, scenario): &(u64, Scenario), limits: &Limits| {
        let scenario = match scenario {
            Scenario::Board(board) => throughway::Scenario::Traffic(board.get().0.clone()),
            Scenario::Room(room) => throughway::Scenario::Mari(room.get().0.room().clone()),
            Scenario::Maze(maze) => throughway::Scenario::Maze(maze.get().0.clone()),
        };
        let mut line = Vec::new();
        scenario.record(*number, metric, limits).write_json(&mut line);
        Ok(line)
    };
    map_all(py, &numbered, (time_limit, threads), record, |py, line| line.into_bound_py_any(py))
}
