//! Judges a program's output for one room or maze.

use pyo3::prelude::*;
use throughway::{Input, PuzzleKind, Score, Solver};

use crate::convert::{self, JUDGEMENT, error};
use crate::waiting::interruptibly;

pub fn check<'py>(
    puzzle: PuzzleKind,
    input: String,
    py: Python<'py>,
    answer: String,
    time_limit: Option<f64>,
) -> PyResult<Bound<'py, PyAny>> {
    let input = Input::from_bytes("<text>", input);
    let output = Input::from_bytes("<answer>", answer);
    let solver = Solver::new().threads(1).puzzle(puzzle).time_limit(convert::duration(time_limit)?);
    let judgement = interruptibly(py, |cancel| solver.cancelled_by(cancel).check(input, output))?
        .map_err(error)?;
    JUDGEMENT.of(py, (judgement.is_accepted(), judgement.to_string()))
}

/// The judgement on a list of moves, which is accepted if it wins or is rightly empty.
pub fn of_score(py: Python<'_>, score: Score) -> PyResult<Bound<'_, PyAny>> {
    JUDGEMENT.of(py, (score.is_accepted(), score.message))
}
