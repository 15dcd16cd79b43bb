//! Measures mazes.

use super::model::Maze;
use super::puzzle::Mazes;
use super::solve::route::shortest_route;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Select, Size};

impl Select for Mazes {
    fn measure(maze: &Maze, size: Size) -> Option<usize> {
        match size {
            Size::Dimensions => Some(maze.dimensions),
            Size::Paths => Some(maze.paths.len()),
            _ => None,
        }
    }

    fn depth(maze: &mut Maze, budget: &mut Budget) -> Result<Option<usize>, SolveError> {
        Ok(shortest_route(maze, budget)?.map(|route| route.len() - 1))
    }
}
