//! Measures and writes mazes.

use std::ops::RangeInclusive;

use super::model::Maze;
use super::point::MAX_DIMENSIONS;
use super::puzzle::Mazes;
use super::route::shortest_route;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Measure, Size};

impl Measure for Mazes {
    const MAIN_SIZE: Size = Size::Paths;
    const DEPTH: Size = Size::Route;
    const SIZES: &[(Size, RangeInclusive<usize>)] = &[
        (Size::Dimensions, 1..=MAX_DIMENSIONS),
        (Size::Paths, 0..=usize::MAX),
        (Size::Route, 0..=usize::MAX),
    ];

    fn write_identity(maze: &Maze, out: &mut Vec<u8>) {
        let mut paths: Vec<_> = maze.paths.iter().map(|[a, b]| [a.0.min(b.0), a.0.max(b.0)]).collect();
        paths.sort_unstable();
        paths.dedup();
        out.extend_from_slice(bytemuck::cast_slice(&[maze.dimensions as u64, maze.start.0, maze.end.0]));
        out.extend_from_slice(bytemuck::cast_slice(&paths));
    }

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
