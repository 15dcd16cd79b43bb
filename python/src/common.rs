//! The methods that `Room` and `Maze` have in common.

use pyo3::prelude::*;
use pyo3::types::PyString;
use throughway::Score;

use crate::answers::answer_text;
use crate::convert;
use crate::maze::Maze;
use crate::room::Room;
use crate::waiting::solve_one;

macro_rules! common_methods {
    ($class:ty) => {
        impl $class {
            pub fn score_of(
                &self,
                answer: &Bound<'_, PyAny>,
                time_limit: Option<f64>,
                reasoning_end: Option<&str>,
            ) -> PyResult<Score> {
                let text = answer_text(answer, reasoning_end)?;
                solve_one(answer.py(), time_limit, |limits| self.0.score(&text, limits))
            }
        }

        #[pymethods]
        impl $class {
            /// Reads the judge's text of one scenario.
            #[staticmethod]
            fn parse(text: &Bound<'_, PyString>) -> PyResult<Self> {
                Self::from_text(text)
            }

            /// Whether the goal is reached.
            #[getter]
            fn is_solved(&self) -> bool {
                self.0.is_solved()
            }

            /// The fewest further moves that win, or `None` if none do.
            #[pyo3(signature = (*, time_limit = None))]
            fn distance(&self, py: Python<'_>, time_limit: Option<f64>) -> PyResult<Option<u32>> {
                solve_one(py, time_limit, |limits| self.0.distance(limits))
            }

            /// Judges the final answer of a reply, or a list of moves. No text makes it raise.
            #[pyo3(signature = (answer, *, time_limit = None, reasoning_end = None))]
            fn score<'py>(
                &self,
                answer: &Bound<'py, PyAny>,
                time_limit: Option<f64>,
                reasoning_end: Option<&str>,
            ) -> PyResult<Bound<'py, PyAny>> {
                convert::score(answer.py(), self.score_of(answer, time_limit, reasoning_end)?)
            }

            /// The rules, the scenario and the form of the answer.
            fn prompt(&self) -> String {
                self.0.prompt()
            }

            /// A picture of the scenario as it is now, as an SVG document.
            fn svg(&self) -> String {
                self.0.to_svg()
            }

            fn _repr_svg_(&self) -> String {
                self.svg()
            }
        }
    };
}

common_methods!(Room);
common_methods!(Maze);
