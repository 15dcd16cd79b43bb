//! `Room`.

use std::fmt;

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use throughway::mari::RoomInPlay;
use throughway::{PuzzleKind, Scenario, Solver};

use crate::answers::{answer_text, move_text};
use crate::check::{check, of_score};
use crate::convert::{self, error, sets};
use crate::waiting::solve_one;

/// A room of M.A.R.I. and the crazy factory, from the judge's text. It never changes: `play` gives
/// a new one.
///
/// Its text is that of the room before the first set.
#[pyclass(frozen, eq, hash, str, module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Room(pub RoomInPlay);

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.room().fmt(f)
    }
}

impl Room {
    pub fn from_text(text: &Bound<'_, PyString>) -> PyResult<Self> {
        let reader = Solver::new().puzzle(PuzzleKind::Mari);
        match convert::parse(text, &reader)? {
            Scenario::Mari(room) => Ok(Self(room.into())),
            _ => unreachable!("the puzzle was given"),
        }
    }
}

#[pymethods]
impl Room {
    #[new]
    #[pyo3(signature = (text, played = Vec::new()))]
    fn new(text: &Bound<'_, PyString>, played: Vec<String>) -> PyResult<Self> {
        let mut room = Self::from_text(text)?.0;
        for set in &played {
            room = room.play(set).map_err(error)?;
        }
        Ok(Self(room))
    }

    /// The instructions on offer, in their order.
    #[getter]
    fn instructions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.room().instructions().iter().map(|instruction| instruction.name()))
    }

    /// Whether the first instruction is in the set from the start.
    #[getter]
    fn is_preloaded(&self) -> bool {
        self.0.room().is_preloaded()
    }

    /// The seven rows as they are now.
    #[getter]
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.rows())
    }

    /// The sets so far.
    #[getter]
    fn played<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.played())
    }

    /// The instructions that can still be inserted.
    #[getter]
    fn unused<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.unused())
    }

    /// What a split of a dataset must keep together. It is the same in every release.
    #[getter]
    fn group(&self) -> String {
        self.0.room().group()
    }

    /// Every set that can be played next.
    fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    /// The room after one more set. Raises `ValueError` if that is illegal.
    #[pyo3(signature = (set, /))]
    fn play(&self, set: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.0.play(&move_text(set)?).map(Self).map_err(error)
    }

    /// The sets of the judge's answer. There are none if the room has no solution.
    #[pyo3(signature = (*, time_limit = None))]
    fn solution<'py>(
        &self,
        py: Python<'py>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let solution = solve_one(py, time_limit, |limits| self.0.solution(limits))?;
        convert::solution(py, solution.as_ref().map(sets).unwrap_or_default())
    }

    /// Every set that starts a solution with the fewest sets.
    #[pyo3(signature = (*, time_limit = None))]
    fn best_moves(&self, py: Python<'_>, time_limit: Option<f64>) -> PyResult<Vec<String>> {
        solve_one(py, time_limit, |limits| self.0.best_moves(limits))
    }

    /// Judges a program's output, or a list of sets. Any legal answer that wins is accepted.
    #[pyo3(signature = (answer, *, time_limit = None))]
    fn check<'py>(
        &self,
        answer: &Bound<'py, PyAny>,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // The judge knows only rooms before their first set.
        if answer.is_instance_of::<PyString>() && self.0.played().is_empty() {
            return check(
                PuzzleKind::Mari,
                self.to_string(),
                answer.py(),
                answer_text(answer, None)?,
                time_limit,
            );
        }
        of_score(answer.py(), self.score_of(answer, time_limit, None)?)
    }

    fn __repr__(&self) -> String {
        let plays: String = self.0.played().iter().map(|set| format!(".play({set:?})")).collect();
        format!("Room.parse({:?}){plays}", self.to_string())
    }

    fn __getnewargs__(&self) -> (String, Vec<String>) {
        (self.to_string(), self.0.played())
    }
}
