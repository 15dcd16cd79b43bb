//! Judges answers to mazes, and makes mazes smaller.

use std::ops::Range;

use super::point::Point;
use super::{Maze, Mazes};
use crate::contest::Judge;
use crate::corpus::Profile;
use crate::engine::{Effort, Halt};
use crate::harness::{Mismatch, Transcript, halving_ranges};
use crate::puzzle::Puzzle;

pub(crate) enum Edit {
    RemovePaths(Range<usize>),
    /// Removes a path, and moves the start or the end that was on it to its other point.
    Walk(usize),
    RemoveAxis(usize),
    /// Moves the whole maze toward 0 along an axis.
    Lower(usize),
}

impl Judge for Mazes {
    type Expected = bool;
    type Edit = Edit;

    fn expect(maze: &mut Maze, effort: &mut Effort) -> Result<bool, Halt> {
        Self::solve(maze, effort)
    }

    fn judge(expected: &bool, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }

    fn batch_size(profile: Profile) -> u64 {
        if profile == Profile::Hard { 6 } else { 16 }
    }

    fn edits(maze: &Maze) -> Vec<Edit> {
        let touches_an_end =
            |&index: &usize| maze.paths[index].iter().any(|point| [maze.start, maze.end].contains(point));
        let axes = (0..maze.dimensions).rev();
        (halving_ranges(maze.paths.len()).map(Edit::RemovePaths))
            .chain((0..maze.paths.len()).filter(touches_an_end).map(Edit::Walk))
            .chain(axes.clone().map(Edit::RemoveAxis))
            .chain(axes.map(Edit::Lower))
            .collect()
    }

    fn apply(maze: &Maze, edit: &Edit) -> Option<Maze> {
        let mut maze = maze.clone();
        let dimensions = maze.dimensions;
        match *edit {
            Edit::RemovePaths(ref range) => _ = maze.paths.drain(range.clone()),
            Edit::Walk(index) => {
                let path = maze.paths.remove(index);
                let end = if path.contains(&maze.start) { &mut maze.start } else { &mut maze.end };
                *end = path[usize::from(path[0] == *end)];
            }
            Edit::RemoveAxis(axis) => {
                maze.dimensions = Some(dimensions - 1).filter(|&left| left > 0)?;
                let others = (0..dimensions).filter(|&other| other != axis);
                points(&mut maze).for_each(|point| {
                    *point = Point::from_coordinates(others.clone().map(|other| point.get(other)))
                });
                maze.paths.retain(|[from, to]| from != to);
            }
            Edit::Lower(axis) => {
                let lowest =
                    points(&mut maze).map(|point| point.get(axis)).min().filter(|&lowest| lowest > 0)?;
                points(&mut maze).for_each(|point| *point = point.with(axis, point.get(axis) - lowest));
            }
        }
        Some(maze)
    }
}

fn points(maze: &mut Maze) -> impl Iterator<Item = &mut Point> {
    [&mut maze.start, &mut maze.end].into_iter().chain(maze.paths.as_flattened_mut())
}
