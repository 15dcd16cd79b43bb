//! Walks a maze point by point. A maze in play is the same maze with another start.

use ahash::AHashSet;

use crate::error::Error;
use crate::maze::links::Links;
use crate::maze::model::Maze;
use crate::maze::point::Point;
use crate::maze::solve::route::shortest_route;
use crate::parallel::{Budget, Limits, SolveError};
use crate::plan::Undecided;

/// A point as it is written for people.
fn spelled<T: ToString>(coordinates: impl IntoIterator<Item = T>) -> String {
    format!(
        "({})",
        coordinates
            .into_iter()
            .map(|coordinate| coordinate.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    )
}

impl Maze {
    pub(super) fn name_of(&self, point: Point) -> String {
        spelled(point.coordinates(self.dimensions))
    }

    /// Whether the start is the end.
    pub fn is_solved(&self) -> bool {
        self.start == self.end
    }

    /// The points that one path leads to from the start, in order.
    pub fn moves(&self) -> Vec<Vec<u8>> {
        self.in_order(self.neighbours())
    }

    /// The maze that starts at one of its [`moves`](Self::moves), or [`Error::Invalid`] for any
    /// other point.
    pub fn play(&self, point: &[i64]) -> Result<Self, Error> {
        match self.point_at(point).filter(|&point| self.neighbours().any(|other| other == point)) {
            Some(point) => Ok(self.starting_at(point)),
            None => Err(Error::Invalid(self.no_path(self.start, point))),
        }
    }

    /// The number of paths on a shortest route, or `None` if there is none.
    pub fn distance(&self, limits: &Limits) -> Result<Option<u32>, Undecided> {
        Budget::within(limits, |budget| self.route_length(budget))
    }

    /// The [`moves`](Self::moves) that start a shortest route.
    pub fn best_moves(&self, limits: &Limits) -> Result<Vec<Vec<u8>>, Undecided> {
        let nearer = Budget::within(limits, |budget| match self.route_length(budget)? {
            None | Some(0) => Ok(Vec::new()),
            Some(length) => self.points_from_end(length - 1, budget),
        })?;
        let neighbours: AHashSet<_> = self.neighbours().collect();
        Ok(self.in_order(nearer.into_iter().filter(|point| neighbours.contains(point))))
    }

    /// A picture of the maze, as an SVG document. Past two dimensions it is a list of the paths.
    pub fn to_svg(&self) -> String {
        self.picture().to_svg("")
    }

    pub(super) fn no_path(&self, from: Point, to: &[i64]) -> String {
        format!(
            "no path leads from {} to {}",
            spelled(from.coordinates(self.dimensions)),
            spelled(to)
        )
    }

    pub(super) fn point_at(&self, coordinates: &[i64]) -> Option<Point> {
        let is_on_grid = coordinates.len() == self.dimensions
            && coordinates.iter().all(|coordinate| (0..=9).contains(coordinate));
        is_on_grid.then(|| {
            Point::from_coordinates(coordinates.iter().map(|&coordinate| coordinate as u8))
        })
    }

    pub(super) fn starting_at(&self, point: Point) -> Self {
        Self::from_points(self.dimensions, [point, self.end], self.paths.clone())
    }

    fn neighbours(&self) -> impl Iterator<Item = Point> {
        let at_start = self.paths.iter().filter(|path| path.contains(&self.start));
        at_start.flatten().copied().filter(|&point| point != self.start)
    }

    fn in_order(&self, points: impl Iterator<Item = Point>) -> Vec<Vec<u8>> {
        let mut all: Vec<Vec<_>> =
            points.map(|point| point.coordinates(self.dimensions).collect()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    pub(super) fn route_length(&self, budget: &mut Budget) -> Result<Option<u32>, SolveError> {
        Ok(shortest_route(self, budget)?.map(|route| route.len() as u32 - 1))
    }

    /// The points that are this many paths from the end.
    fn points_from_end(&self, distance: u32, budget: &Budget) -> Result<Vec<Point>, SolveError> {
        let mut level = vec![self.end];
        if distance == 0 {
            return Ok(level);
        }
        let mut links = Links::new(self);
        let mut lists = Vec::from_iter(links.visit(self.end));
        let mut neighbours = Vec::new();
        for _ in 0..distance {
            budget.check()?;
            level.clear();
            let paths = lists.drain(..).flat_map(|list| links.paths(list));
            neighbours.extend(paths.map(|(_, neighbour)| neighbour));
            for neighbour in neighbours.drain(..) {
                if let Some(list) = links.visit(neighbour) {
                    level.push(neighbour);
                    lists.push(list);
                }
            }
        }
        Ok(level)
    }
}
