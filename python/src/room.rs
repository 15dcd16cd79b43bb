//! `Room`.

use pyo3::prelude::*;
use pyo3::types::PyString;
use throughway::mari::{self, Solution};
use throughway::{PuzzleKind, Scenario, Solver};

use crate::check::check;
use crate::convert::{self, undecided};
use crate::waiting::solve_one;

/// The sets of a solution, each as the judge prints it.
pub fn sets(solution: &Solution) -> Vec<String> {
    solution.sets().iter().map(|set| set.join(" ")).collect()
}

/// A room of M.A.R.I. and the crazy factory, from the judge's text.
#[pyclass(frozen, eq, hash, str = "{0}", module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Room(pub mari::Room);

#[pymethods]
impl Room {
    #[new]
    fn new(text: &Bound<'_, PyString>) -> PyResult<Self> {
        match convert::parse(text, Solver::new().puzzle(PuzzleKind::Mari))? {
            Scenario::Mari(room) => Ok(Self(room)),
            _ => unreachable!("the puzzle was given"),
        }
    }

    /// Reads one room.
    #[staticmethod]
    fn parse(text: &Bound<'_, PyString>) -> PyResult<Self> {
        Self::new(text)
    }

    /// The sets of the judge's answer, or `None` if the room has no solution.
    #[pyo3(signature = (*, time_limit = None))]
    fn solution(&self, py: Python<'_>, time_limit: Option<f64>) -> PyResult<Option<Vec<String>>> {
        let solution = solve_one(py, convert::duration(time_limit)?, |limits| self.0.solution(limits))?;
        Ok(solution.map_err(undecided)?.as_ref().map(sets))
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
