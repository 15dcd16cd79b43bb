//! The paths at each point of a maze, for a search that visits each point once.

use std::iter::successors;

use ahash::AHashMap;

use super::model::Maze;
use super::point::Point;

/// The ends of the paths are numbered, so that `end ^ 1` is the other end of path `end / 2`. Those
/// at one point form a linked list, which saves allocating a vector for each point.
pub(super) struct Links<'a> {
    ends: &'a [Point],
    first_end: AHashMap<Point, usize>,
    next_end: Vec<Option<usize>>,
}

impl<'a> Links<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        let ends = maze.paths.as_flattened();
        let mut first_end = AHashMap::with_capacity(ends.len());
        let mut next_end = vec![None; ends.len()];
        for (end, &point) in ends.iter().enumerate().rev() {
            next_end[end] = first_end.insert(point, end);
        }
        Self { ends, first_end, next_end }
    }

    /// Takes out a point's list. Gives `None` if the point has no path or was visited before.
    pub fn visit(&mut self, point: Point) -> Option<List> {
        self.first_end.remove(&point).map(List)
    }

    /// The index and the far point of each path in a list, in the maze's order.
    pub fn paths(&self, list: List) -> impl Iterator<Item = (usize, Point)> {
        successors(Some(list.0), |&end| self.next_end[end]).map(|end| (end / 2, self.ends[end ^ 1]))
    }
}

/// The paths at one point.
pub(super) struct List(usize);
