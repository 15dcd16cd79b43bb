//! `Maze`.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use throughway::{PuzzleKind, Scenario, Solver, maze};

use crate::check::check;
use crate::convert::{self, undecided};
use crate::waiting::solve_one;

/// An N-Credible Maze, from the judge's text.
#[pyclass(frozen, eq, hash, str = "{0}", module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Maze(pub maze::Maze);

#[pymethods]
impl Maze {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        match convert::parse(text, Solver::new().puzzle(PuzzleKind::Maze))? {
            Scenario::Maze(maze) => Ok(Self(maze)),
            _ => unreachable!("the puzzle was given"),
        }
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
        let route = solve_one(py, convert::duration(time_limit)?, |limits| self.0.solution(limits))?
            .map_err(undecided)?;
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
