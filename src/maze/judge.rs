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
    /// Removes a path, and moves the start (0) or the end (1) to one of its two points.
    MoveEnd {
        path: usize,
        end: usize,
        point: usize,
    },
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
        // In a large maze, an end only walks along a path that it is on.
        let is_worth_trying = |path: usize, end: usize, point: usize| {
            maze.paths.len() <= 40 || maze.paths[path][1 - point] == [maze.start, maze.end][end]
        };
        let moves = (0..4 * maze.paths.len()).map(|index| (index / 4, index / 2 % 2, index % 2));
        let moves = moves.filter(|&(path, end, point)| is_worth_trying(path, end, point));
        let axes = (0..maze.dimensions).rev();
        (halving_ranges(maze.paths.len()).map(Edit::RemovePaths))
            .chain(moves.map(|(path, end, point)| Edit::MoveEnd { path, end, point }))
            .chain(axes.clone().map(Edit::RemoveAxis))
            .chain(axes.map(Edit::Lower))
            .collect()
    }

    fn apply(maze: &Maze, edit: &Edit) -> Option<Maze> {
        let mut maze = maze.clone();
        let dimensions = maze.dimensions;
        match *edit {
            Edit::RemovePaths(ref range) => _ = maze.paths.drain(range.clone()),
            Edit::MoveEnd { path, end, point } => {
                let point = maze.paths.remove(path)[point];
                *[&mut maze.start, &mut maze.end][end] = point;
            }
            Edit::RemoveAxis(axis) => {
                maze.dimensions = Some(dimensions - 1).filter(|&left| left > 0)?;
                let others = (0..dimensions).filter(|&other| other != axis);
                points(&mut maze).for_each(|point| {
                    *point = Point::from_coordinates(others.clone().map(|other| point.get(other)));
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
