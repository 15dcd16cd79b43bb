//! The public methods of [`Maze`].

use std::fmt;

use super::formats::write::write_maze;
use super::model::Maze;
use super::point::{MAX_DIMENSIONS, Point};
use super::solve::route::shortest_route;
use crate::error::Error;
use crate::parallel::{Budget, Limits, SolveError};
use crate::plan::Undecided;

impl Maze {
    /// A maze with these ends and paths. Every point has the same 1 to 10 coordinates, each from 0
    /// to 9.
    ///
    /// ```
    /// use throughway::maze::Maze;
    ///
    /// let maze = Maze::new([0, 0], [1, 1], [([0, 0], [0, 1]), ([1, 1], [0, 1])])?;
    /// assert_eq!(maze.solution(&throughway::Limits::NONE)?.unwrap().len(), 3);
    /// assert_eq!(Maze::new(maze.start(), maze.end(), maze.paths())?, maze);
    /// assert_eq!(maze.to_string().parse::<Maze>()?, maze);
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn new<C: AsRef<[u8]>>(
        start: C,
        end: C,
        paths: impl IntoIterator<Item = (C, C)>,
    ) -> Result<Self, Error> {
        let dimensions = start.as_ref().len();
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            return Err(Error::Invalid(format!("a maze needs 1 to {MAX_DIMENSIONS} dimensions")));
        }
        let point = |coordinates: C| match coordinates.as_ref() {
            digits if digits.len() == dimensions && digits.iter().all(|&digit| digit <= 9) => {
                Ok(Point::from_coordinates(digits.iter().copied()))
            }
            digits => Err(Error::Invalid(format!(
                "{digits:?} is not {dimensions} coordinates from 0 to 9"
            ))),
        };
        let pair = |(from, to)| Ok::<_, Error>([point(from)?, point(to)?]);
        Ok(Self::from_points(
            dimensions,
            pair((start, end))?,
            paths.into_iter().map(pair).collect::<Result<_, _>>()?,
        ))
    }

    /// The coordinates of each point on a shortest route, from the start to the end. `None` if
    /// there is no route.
    pub fn solution(&self, limits: &Limits) -> Result<Option<Vec<Vec<u8>>>, Undecided> {
        Budget::within(limits, |budget| self.route_coordinates(budget))
    }

    /// The number of coordinates of each point.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The coordinates of the start.
    pub fn start(&self) -> Vec<u8> {
        self.coordinates(self.start)
    }

    /// The coordinates of the end.
    pub fn end(&self) -> Vec<u8> {
        self.coordinates(self.end)
    }

    /// The two points of each path, in their order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = (Vec<u8>, Vec<u8>)> {
        self.paths.iter().map(|&[from, to]| (self.coordinates(from), self.coordinates(to)))
    }

    fn coordinates(&self, point: Point) -> Vec<u8> {
        point.coordinates(self.dimensions).collect()
    }

    fn route_coordinates(&self, budget: &mut Budget) -> Result<Option<Vec<Vec<u8>>>, SolveError> {
        let coordinates = |point| self.coordinates(point);
        Ok(shortest_route(self, budget)?.map(|route| route.into_iter().map(coordinates).collect()))
    }
}

/// The judge's format, without the final 0.
impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write_maze(self, &mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
