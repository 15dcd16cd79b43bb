//! `Maze`.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use throughway::{PuzzleKind, Scenario, Solver, maze};

use crate::answers::answer_text;
use crate::check::{check, of_score};
use crate::convert::{self, error};
use crate::waiting::solve_one;

/// An N-Credible Maze, from the judge's text. It never changes: `play` gives one with another
/// start.
#[pyclass(frozen, eq, hash, str = "{0}", module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Maze(pub maze::Maze);

fn tuples(py: Python<'_>, points: Vec<Vec<u8>>) -> PyResult<Vec<Bound<'_, PyTuple>>> {
    points.into_iter().map(|point| PyTuple::new(py, point)).collect()
}

impl Maze {
    pub fn from_text(text: &Bound<'_, PyString>) -> PyResult<Self> {
        let reader = Solver::new().puzzle(PuzzleKind::Maze);
        match convert::parse(text, &reader)? {
            Scenario::Maze(maze) => Ok(Self(maze)),
            _ => unreachable!("the puzzle was given"),
        }
    }
}

#[pymethods]
impl Maze {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        Self::from_text(text)
    }

    /// The number of coordinates of each point.
    #[getter]
    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The point where the walker stands.
    #[getter]
    fn start<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.start())
    }

    /// The point to reach.
    #[getter]
    fn end<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.end())
    }

    /// The two points of each path.
    #[getter]
    fn paths<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let pairs = self.0.paths().map(|(from, to)| PyTuple::new(py, tuples(py, vec![from, to])?));
        PyTuple::new(py, pairs.collect::<PyResult<Vec<_>>>()?)
    }

    /// What a split of a dataset must keep together. It is the same in every release.
    #[getter]
    fn group(&self) -> String {
        self.0.group()
    }

    /// The points that one path leads to from the start.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        tuples(py, self.0.moves())
    }

    /// The maze that starts at a neighbouring point. Raises `ValueError` for any other.
    #[pyo3(signature = (point, /))]
    fn play(&self, point: Vec<i64>) -> PyResult<Self> {
        self.0.play(&point).map(Self).map_err(error)
    }

    /// The points of a shortest route, with the start. There are none if the maze cannot be
    /// travelled.
    #[pyo3(signature = (*, time_limit = None))]
    fn solution<'py>(
        &self,
        py: Python<'py>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let route = solve_one(py, time_limit, |limits| self.0.solution(limits))?;
        convert::solution(py, tuples(py, route.unwrap_or_default())?)
    }

    /// Every move that starts a shortest route.
    #[pyo3(signature = (*, time_limit = None))]
    fn best_moves<'py>(
        &self,
        py: Python<'py>,
        time_limit: Option<f64>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        tuples(py, solve_one(py, time_limit, |limits| self.0.best_moves(limits))?)
    }

    /// Judges the sentence that a program prints for this maze as its first, or a list of points.
    #[pyo3(signature = (answer, *, time_limit = None))]
    fn check<'py>(
        &self,
        answer: &Bound<'py, PyAny>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if answer.is_instance_of::<PyString>() {
            return check(
                PuzzleKind::Maze,
                self.0.to_string(),
                answer.py(),
                answer_text(answer, None)?,
                time_limit,
            );
        }
        of_score(answer.py(), self.score_of(answer, time_limit, None)?)
    }

    fn __repr__(&self) -> String {
        format!("Maze.parse({:?})", self.0.to_string())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}
