//! Random changes to a maze, for the search for a program's slowest input.

use super::shrink;
use crate::maze::generate::scramble;
use crate::maze::model::Maze;
use crate::maze::point::Point;
use crate::puzzle::{Request, Rng, Size};

/// As many as the largest trap has.
const USUAL_MOST_PATHS: usize = 450_000;

fn neighbour(point: Point, dimensions: usize, rng: &mut Rng) -> Point {
    let axis = rng.below(dimensions);
    let goes_up = point.get(axis) == 0 || point.get(axis) < 9 && rng.percent(50);
    point.with(axis, if goes_up { point.get(axis) + 1 } else { point.get(axis) - 1 })
}

/// A change to the paths touches any share of them, since one path among thousands makes no
/// measurable difference.
pub(super) fn mutated(maze: &Maze, request: &Request, rng: &mut Rng) -> Option<Maze> {
    let mut maze = maze.clone();
    let count = maze.paths.len();
    let some = (count >> rng.below(count.max(2).ilog2() as usize)).max(1);
    let first = rng.below(count.saturating_sub(some) + 1);
    let stretch = first..count.min(first + some);
    let known = maze.paths.get(first).map_or(maze.start, |path| path[0]);
    match rng.below(8) {
        0 => {
            return shrink::edits(&maze)
                .get(rng.below(64))
                .and_then(|edit| shrink::apply(&maze, edit));
        }
        1 => scramble(&mut maze.paths[stretch], rng),
        2 => maze.paths[stretch].reverse(),
        3 => maze.paths[stretch].iter_mut().for_each(|path| path.reverse()),
        4 => {
            *[&mut maze.start, &mut maze.end][rng.below(2)] =
                neighbour(known, maze.dimensions, rng);
        }
        5 => maze.paths.extend_from_within(stretch),
        // A walk that grows from some point, or that carries the end along.
        kind => {
            let mut at = if kind == 6 { known } else { maze.end };
            for _ in 0..some {
                let next = neighbour(at, maze.dimensions, rng);
                maze.paths.push([std::mem::replace(&mut at, next), next]);
            }
            maze.end = if kind == 6 { maze.end } else { at };
        }
    }
    let surplus =
        maze.paths.len().saturating_sub(*request.size(Size::Paths, 0..=USUAL_MOST_PATHS).end());
    let from = rng.below(maze.paths.len() - surplus + 1);
    maze.paths.drain(from..from + surplus);
    Some(maze)
}
