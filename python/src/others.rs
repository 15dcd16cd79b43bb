//! `Room` and `Maze`.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use throughway::mari::{self, Solution};
use throughway::{Input, PuzzleKind, Solver, maze};

use crate::convert::{self, JUDGEMENT, error};
use crate::waiting::{interruptibly, solve_one};

/// The sets of a solution, each as the judge prints it.
pub fn sets(solution: &Solution) -> Vec<String> {
    solution.sets().iter().map(|set| set.join(" ")).collect()
}

fn check<'py>(
    puzzle: PuzzleKind,
    input: String,
    answer: &Bound<'py, PyString>,
    time_limit: Option<f64>,
) -> PyResult<Bound<'py, PyAny>> {
    let (input, output) = (
        Input::from_bytes("<text>", input),
        Input::from_bytes("<answer>", answer.to_string_lossy().into_owned()),
    );
    let solver = Solver::new().threads(1).puzzle(puzzle);
    let solver = convert::duration(time_limit)?.into_iter().fold(solver, Solver::time_limit);
    let judgement = interruptibly(answer.py(), |cancel| solver.cancelled_by(cancel).check(input, output))?
        .map_err(error)?;
    JUDGEMENT.of(answer.py(), (judgement.is_accepted(), judgement.to_string()))
}

/// A room of M.A.R.I. and the crazy factory, from the judge's text.
#[pyclass(frozen, eq, hash, str = "{0}", module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Room(pub mari::Room);

#[pymethods]
impl Room {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        text.to_string_lossy().parse().map(Self).map_err(error)
    }

    /// Reads one room.
    #[staticmethod]
    fn parse(text: &Bound<'_, PyString>) -> PyResult<Self> {
        Self::new(text)
    }

    /// The sets of the judge's answer, or `None` if the room has no solution.
    #[pyo3(signature = (*, time_limit = None))]
    fn solution(&self, py: Python<'_>, time_limit: Option<f64>) -> PyResult<Option<Vec<String>>> {
        let solution = solve_one(py, convert::duration(time_limit)?, |limits| self.0.solve(limits))?;
        Ok(solution.map_err(error)?.as_ref().map(sets))
    }

    /// Judges an answer, a set on each line. Any legal one that wins is accepted.
    #[pyo3(signature = (answer, *, time_limit = None))]
    fn check<'py>(
        &self,
        answer: &Bound<'py, PyString>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        check(PuzzleKind::Mari, self.0.to_string(), answer, time_limit)
    }

    fn __repr__(&self) -> String {
        format!("Room.parse({:?})", self.0.to_string())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

/// An N-Credible Maze, from the judge's text.
#[pyclass(frozen, eq, hash, str = "{0}", module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Maze(pub maze::Maze);

#[pymethods]
impl Maze {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        text.to_string_lossy().parse().map(Self).map_err(error)
    }

    /// Reads one maze.
    #[staticmethod]
    fn parse(text: &Bound<'_, PyString>) -> PyResult<Self> {
        Self::new(text)
    }

    /// The points of a shortest route, or `None` if the maze cannot be travelled.
    #[pyo3(signature = (*, time_limit = None))]
    fn solution<'py>(
        &self,
        py: Python<'py>,
        time_limit: Option<f64>,
    ) -> PyResult<Option<Vec<Bound<'py, PyTuple>>>> {
        let route =
            solve_one(py, convert::duration(time_limit)?, |limits| self.0.solve(limits))?.map_err(error)?;
        route.map(|route| route.into_iter().map(|point| PyTuple::new(py, point)).collect()).transpose()
    }

    /// Judges the sentence that a program prints for this maze as its first.
    #[pyo3(signature = (answer, *, time_limit = None))]
    fn check<'py>(
        &self,
        answer: &Bound<'py, PyString>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        check(PuzzleKind::Maze, self.0.to_string(), answer, time_limit)
    }

    fn __repr__(&self) -> String {
        format!("Maze.parse({:?})", self.0.to_string())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}
