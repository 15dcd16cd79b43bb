//! N-Credible Mazes: do the paths of a grid of up to ten dimensions lead from a start to an end?
//!
//! ```
//! use throughway::maze::Maze;
//!
//! let maze: Maze = "2\n0 0 1 1\n0 0 0 1\n1 1 0 1\n-1\n".parse()?;
//! assert!(maze.can_be_travelled());
//! assert_eq!(maze.route(), Some(vec![vec![0, 0], vec![0, 1], vec![1, 1]]));
//! # Ok::<(), throughway::Error>(())
//! ```

mod clean;
mod components;
mod explain;
mod flood;
mod generate;
mod judge;
mod model;
mod parse;
mod point;
mod reference;
mod shrink;
#[cfg(test)]
mod tests;

use components::Components;
pub use model::Maze;

use crate::diagnostic::Fault;
use crate::engine::{Effort, Halt, Workers};
use crate::puzzle::{Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Line, push_number};

impl Maze {
    /// Whether the paths lead from the start to the end.
    pub fn can_be_travelled(&self) -> bool {
        Effort::unlimited(|effort| Mazes::solve(&mut self.clone(), effort))
    }

    /// The coordinates of each point on a shortest route, from the start to the end.
    pub fn route(&self) -> Option<Vec<Vec<u8>>> {
        let route = reference::explore(self).route?;
        Some(route.into_iter().map(|point| point.coordinates(self.dimensions).collect()).collect())
    }
}

impl std::str::FromStr for Maze {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::tasks::read_one::<Mazes>(text)
    }
}

pub(crate) struct Mazes;

impl Puzzle for Mazes {
    const NAME: &str = "maze";
    const CHUNK_BYTES: usize = 1 << 20;
    const COST: Cost = Cost::BySize;

    type Layout = ();
    type Scenario = Maze;
    type Answer = bool;

    fn claims(line: &Line) -> bool {
        parse::ends_paths(line)
            || line.words().nth(1).is_some() && line.words().all(|word| word.number().is_some())
    }

    fn layout(_: &[Line]) {}

    fn starts_scenario(head: &[Line]) -> bool {
        head.first().and_then(parse::lone_number).is_some()
    }

    fn is_terminated((): ()) -> bool {
        true
    }

    fn next_cut((): (), text: &[u8], from: usize) -> Option<Cut> {
        parse::next_cut(text, from)
    }

    fn read((): (), cursor: &mut Cursor) -> Item<Maze> {
        parse::read(cursor)
    }

    fn read_continuation(cursor: &mut Cursor) -> Result<Maze, Fault> {
        parse::read_continuation(cursor)
    }

    fn join(maze: &mut Maze, continuation: Maze, keep_detail: bool, workers: &Workers) {
        maze.extend(&continuation.paths, keep_detail, workers);
    }

    fn solve(maze: &mut Maze, effort: &mut Effort) -> Result<bool, Halt> {
        if maze.start == maze.end {
            return Ok(true);
        }
        if maze.is_wholly_listed() && maze.paths.len() <= flood::MOST_PATHS {
            return Ok(flood::connects(maze, &mut effort.states));
        }
        let components = maze.take_components(effort.workers);
        effort.states += components.paths_seen;
        if components.is_overfull {
            return Err(Halt::Refused(
                format!("found more than {} points, the limit", Components::MOST_POINTS).into(),
            ));
        }
        Ok(components.are_connected(maze.start, maze.end))
    }

    fn write_answer(&can_travel: &bool, number: u64, out: &mut Vec<u8>) {
        out.extend_from_slice(b"Maze #");
        push_number(out, number);
        out.extend_from_slice(if can_travel { b" can be travelled\n" } else { b" cannot be travelled\n" });
    }
}
