//! Judges a program's output for one room or maze.

use pyo3::prelude::*;
use pyo3::types::PyString;
use throughway::{Input, PuzzleKind, Solver};

use crate::convert::{self, JUDGEMENT, error};
use crate::waiting::interruptibly;

pub fn check<'py>(
    puzzle: PuzzleKind,
    input: String,
    answer: &Bound<'py, PyString>,
    time_limit: Option<f64>,
) -> PyResult<Bound<'py, PyAny>> {
    let input = Input::from_bytes("<text>", input);
    let output = Input::from_bytes("<answer>", answer.to_string_lossy().into_owned());
    let solver = Solver::new().threads(1).puzzle(puzzle);
    let solver = convert::duration(time_limit)?.into_iter().fold(solver, Solver::time_limit);
    let judgement = interruptibly(answer.py(), |cancel| solver.cancelled_by(cancel).check(input, output))?
        .map_err(error)?;
    JUDGEMENT.of(answer.py(), (judgement.is_accepted(), judgement.to_string()))
}
