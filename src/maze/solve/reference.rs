//! The rules of the mazes, written to be read: a map of neighbours and a breadth-first search.

use std::collections::VecDeque;

use ahash::AHashMap;

use crate::maze::model::Maze;
use crate::maze::point::Point;

pub(crate) struct Exploration {
    /// A shortest route from the start to the end, with both.
    pub route: Option<Vec<Point>>,
    /// Every point that the start can reach, itself first.
    pub reached: Vec<Point>,
}

pub(crate) fn explore(maze: &Maze) -> Exploration {
    let mut neighbours: AHashMap<Point, Vec<Point>> = AHashMap::new();
    for &[a, b] in &maze.paths {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut came_from = AHashMap::from([(maze.start, None)]);
    let mut queue = VecDeque::from([maze.start]);
    let mut reached = Vec::new();
    while let Some(point) = queue.pop_front() {
        reached.push(point);
        for &next in neighbours.get(&point).into_iter().flatten() {
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                Some(point)
            });
        }
    }
    let route = came_from.contains_key(&maze.end).then(|| {
        let mut route: Vec<_> =
            std::iter::successors(Some(maze.end), |point| came_from[point]).collect();
        route.reverse();
        route
    });
    Exploration { route, reached }
}
