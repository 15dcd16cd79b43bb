//! `Board`, and the reading of a `Move`.

use std::fmt;

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use throughway::traffic::{self, Exit, Position, Side, Undecided, Vehicle};
use throughway::{Limits, Metric, PuzzleKind, Scenario};

use crate::answers::{answer_text, move_text};
use crate::convert::{self, VEHICLE, error, moves, undecided};
use crate::waiting::solve_one;

/// The name and the distance of a move, its usual text, and a text that keeps its direction.
#[pyfunction]
pub fn read_move(text: &str) -> PyResult<(String, i32, String, String)> {
    let step: traffic::Move = text.parse().map_err(error)?;
    Ok((step.name().into(), step.distance(), step.to_string(), format!("{step:#}")))
}

/// A Traffic Jam board of up to 16x16 squares. It never changes: `play` gives a new one.
///
/// `Board.parse` reads one from text. The constructor takes the parts, with the own car first.
#[pyclass(frozen, eq, hash, str, module = "throughway")]
#[derive(PartialEq, Eq, Hash)]
pub struct Board(pub Position);

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Board {
    fn solve<T: Send>(
        &self,
        py: Python<'_>,
        metric: &str,
        time_limit: Option<f64>,
        work: impl Fn(&Position, Metric, &Limits) -> Result<T, Undecided> + Sync,
    ) -> PyResult<T> {
        let metric = convert::metric(metric)?;
        let time = convert::duration(time_limit)?;
        // A 6×6 search always ends before anyone could press Ctrl-C.
        if self.0.size() == (6, 6) {
            return py.detach(|| work(&self.0, metric, &convert::limits(time))).map_err(undecided);
        }
        solve_one(py, time_limit, |limits| work(&self.0, metric, limits))
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(
        signature = (size, vehicles, walls = Vec::new(), exit = None, has_left = false, arrival = None)
    )]
    fn new(
        size: (usize, usize),
        vehicles: Vec<(String, u8, u8, u8, bool)>,
        walls: Vec<(usize, usize)>,
        exit: Option<(String, usize)>,
        has_left: bool,
        arrival: Option<usize>,
    ) -> PyResult<Self> {
        let vehicle = |(name, row, column, length, is_horizontal): (String, u8, u8, u8, bool)| {
            let make = if is_horizontal { Vehicle::horizontal } else { Vehicle::vertical };
            make(row.into(), column.into(), length.into()).named(&name)
        };
        let vehicles =
            vehicles.into_iter().map(vehicle).collect::<Result<Vec<_>, _>>().map_err(error)?;
        let exit = match exit {
            Some((side, lane)) => Exit {
                side: convert::named(&side, Side::ALL.map(|side| (side.name(), side)))?,
                lane,
            },
            None => vehicles
                .first()
                .map_or(Exit { side: Side::East, lane: 0 }, |&own| Exit::ahead_of(own)),
        };
        let board = Position::new(size, &vehicles, &walls, exit).map_err(error)?;
        let arrival = arrival.or(has_left.then(|| board.vehicles()[0].length()));
        board.with_arrival(arrival).map(Self).map_err(error)
    }

    /// Reads one board in any format. `own` and `size` are as on the command line.
    #[staticmethod]
    #[pyo3(signature = (text, *, own = None, size = None))]
    fn parse(
        text: &Bound<'_, PyString>,
        own: Option<&str>,
        size: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        match convert::parse(text, &convert::reader(own, size)?.puzzle(PuzzleKind::Traffic))? {
            Scenario::Traffic(board) => Ok(Self(board)),
            _ => unreachable!("the puzzle was given"),
        }
    }

    /// The rows and the columns.
    #[getter]
    fn size(&self) -> (usize, usize) {
        self.0.size()
    }

    /// The own car, then the others.
    #[getter]
    fn vehicles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let record = |vehicle: &Vehicle| {
            VEHICLE.of(
                py,
                (
                    vehicle.name(),
                    vehicle.row(),
                    vehicle.column(),
                    vehicle.length(),
                    vehicle.is_horizontal(),
                ),
            )
        };
        PyTuple::new(py, self.0.vehicles().iter().map(record).collect::<PyResult<Vec<_>>>()?)
    }

    /// The row and the column of each wall, from 0.
    #[getter]
    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.walls())
    }

    /// The side of the exit, and its row or column.
    #[getter]
    fn exit(&self) -> (&'static str, usize) {
        (self.0.exit().side.name(), self.0.exit().lane)
    }

    /// Whether the own car touches the edge at its exit, or a move has brought it there.
    #[getter]
    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    /// Whether the own car has driven past the edge.
    #[getter]
    fn has_left(&self) -> bool {
        self.0.has_left()
    }

    /// A name for what no move changes. It is the same in every release.
    #[getter]
    fn fleet(&self) -> String {
        self.0.fleet()
    }

    /// What a split of a dataset must keep together: the fleet.
    #[getter]
    fn group(&self) -> String {
        self.0.fleet()
    }

    /// Every legal move.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        moves(py, self.0.moves())
    }

    /// The board after a move, which may be given as text. Raises `ValueError` if it is illegal.
    #[pyo3(signature = (step, /))]
    fn play(&self, step: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.0.play(move_text(step)?.parse().map_err(error)?).map(Self).map_err(error)
    }

    /// The least cost of a solution, or `None` if the own car is trapped. `time_limit` is in
    /// seconds.
    #[pyo3(signature = (*, metric = "moves", time_limit = None))]
    fn distance(
        &self,
        py: Python<'_>,
        metric: &str,
        time_limit: Option<f64>,
    ) -> PyResult<Option<u32>> {
        self.solve(py, metric, time_limit, Position::distance)
    }

    /// The moves of one optimal solution. There are none if the own car is trapped.
    #[pyo3(signature = (*, metric = "moves", time_limit = None))]
    fn solution<'py>(
        &self,
        py: Python<'py>,
        metric: &str,
        time_limit: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        convert::solution(
            py,
            moves(py, self.solve(py, metric, time_limit, Position::solution)?.unwrap_or_default())?,
        )
    }

    /// Every move that starts an optimal solution.
    #[pyo3(signature = (*, metric = "moves", time_limit = None))]
    fn best_moves<'py>(
        &self,
        py: Python<'py>,
        metric: &str,
        time_limit: Option<f64>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        moves(py, self.solve(py, metric, time_limit, Position::best_moves)?)
    }

    /// The rules, the board and the form of the answer.
    #[pyo3(signature = (*, metric = "moves"))]
    fn prompt(&self, metric: &str) -> PyResult<String> {
        Ok(self.0.prompt(convert::metric(metric)?))
    }

    /// Judges the final answer of a reply, or a list of moves. No text makes it raise.
    #[pyo3(signature = (answer, *, metric = "moves", time_limit = None, reasoning_end = None))]
    fn score<'py>(
        &self,
        answer: &Bound<'py, PyAny>,
        metric: &str,
        time_limit: Option<f64>,
        reasoning_end: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = answer.py();
        let text = answer_text(answer, reasoning_end)?;
        convert::score(
            py,
            self.solve(py, metric, time_limit, |board, metric, limits| {
                board.score(&text, metric, limits)
            })?,
        )
    }

    /// The board in one of the formats of `throughway filter --to`.
    fn text(&self, format: &str) -> PyResult<String> {
        self.0.to_text(convert::format(format)?).map_err(error)
    }

    /// A picture of the board, as an SVG document.
    fn svg(&self) -> String {
        self.0.to_svg()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __repr__(&self) -> String {
        format!("Board.parse({:?})", self.0.to_string())
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (
            self.size(),
            self.vehicles(py)?,
            self.walls(py)?,
            self.exit(),
            self.has_left(),
            self.0.arrival(),
        )
            .into_pyobject(py)
    }
}
