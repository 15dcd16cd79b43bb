//! Ways to make a maze smaller.
//!
//! Paths are listed in any order, so removing a stretch of the list would cut a corridor in many
//! places. The edits number the paths in breadth-first order from one end instead, which is called
//! the walk. Paths that follow each other in the walk lie near each other in the maze.

use std::collections::VecDeque;
use std::ops::Range;

use crate::maze::links::Links;
use crate::maze::model::Maze;
use crate::maze::point::Point;
use crate::puzzle::halving_ranges;

/// `end` is 0 for the maze's start, and 1 for its end.
pub(crate) enum Edit {
    /// Moves the start or the end forward by `paths` paths of its walk, and deletes those paths.
    Advance {
        end: usize,
        paths: usize,
    },
    /// Of the paths that the start or the end reaches, deletes this many of the farthest.
    Trim {
        end: usize,
        paths: usize,
    },
    /// Deletes the paths at these places in the walk from the start.
    RemovePaths(Range<usize>),
    /// Removes a path, and moves an end to one of its two points.
    MoveEnd {
        path: usize,
        end: usize,
        point: usize,
    },
    RemoveAxis(usize),
    /// Moves the whole maze toward 0 along an axis.
    Lower(usize),
}

/// In a maze of up to this many paths, an end may move to any path. In a larger one it moves only
/// to a neighbour.
const FEW_PATHS: usize = 40;

/// A large maze fails because of its size, so trying to remove each of its paths would only waste
/// time.
const MAX_REMOVALS: usize = 256;

/// A path's index, and the point by which a walk enters it.
type Step = (usize, Point);

/// Lists the paths that an end reaches, breadth first, and then those of each other component. Also
/// returns how many the end reaches.
fn walk(maze: &Maze, end: usize) -> (Vec<Step>, usize) {
    let mut links = Links::new(maze);
    let mut steps = Vec::with_capacity(maze.paths.len());
    let mut is_walked = vec![false; maze.paths.len()];
    let mut queue = VecDeque::new();
    let mut walk_from = |root: Point| {
        queue.push_back(root);
        while let Some(point) = queue.pop_front() {
            let Some(list) = links.visit(point) else { continue };
            for (index, neighbour) in links.paths(list) {
                if !std::mem::replace(&mut is_walked[index], true) {
                    steps.push((index, point));
                    queue.push_back(neighbour);
                }
            }
        }
        steps.len()
    };
    let reached = walk_from([maze.start, maze.end][end]);
    for path in &maze.paths {
        walk_from(path[0]);
    }
    (steps, reached)
}

/// The edits that delete many paths.
fn cuts(maze: &Maze) -> Vec<Edit> {
    // Every power of two, from the largest down, finds the longest cut as a binary search would.
    // They are the same for every maze, so that a cut keeps its place in the list.
    let powers = || (0..26).rev().map(|power| 1 << power);
    let mut cuts = Vec::new();
    for end in [0, 1] {
        let reached = walk(maze, end).1;
        if end == 0 {
            cuts.push(Edit::RemovePaths(reached..maze.paths.len()));
        }
        cuts.push(Edit::Advance { end, paths: reached });
        cuts.extend(powers().map(|paths| Edit::Trim { end, paths }));
        // Once nothing more can be trimmed, the farthest path is one that the bug needs.
        cuts.push(Edit::Advance { end, paths: reached.saturating_sub(1) });
    }
    for end in [0, 1] {
        cuts.extend(powers().map(|paths| Edit::Advance { end, paths }));
    }
    cuts
}

pub(super) fn edits(maze: &Maze) -> Vec<Edit> {
    let is_worth_trying = |path: usize, end: usize, point: usize| {
        maze.paths.len() <= FEW_PATHS || maze.paths[path][1 - point] == [maze.start, maze.end][end]
    };
    let moves = (0..4 * maze.paths.len()).map(|index| (index / 4, index / 2 % 2, index % 2));
    let moves = moves.filter(|&(path, end, point)| is_worth_trying(path, end, point));
    let axes = (0..maze.dimensions).rev();
    cuts(maze)
        .into_iter()
        .chain(halving_ranges(maze.paths.len()).take(MAX_REMOVALS).map(Edit::RemovePaths))
        .chain(moves.map(|(path, end, point)| Edit::MoveEnd { path, end, point }))
        .chain(axes.clone().map(Edit::RemoveAxis))
        .chain(axes.map(Edit::Lower))
        .collect()
}

pub(super) fn apply(maze: &Maze, edit: &Edit) -> Option<Maze> {
    let mut maze = maze.clone();
    let dimensions = maze.dimensions;
    match *edit {
        Edit::Advance { end, paths } => {
            if paths == 0 || paths >= maze.paths.len() {
                return None;
            }
            let (steps, _) = walk(&maze, end);
            *[&mut maze.start, &mut maze.end][end] = steps[paths].1;
            remove(&mut maze, &steps[..paths]);
        }
        Edit::Trim { end, paths } => {
            if paths > maze.paths.len() {
                return None;
            }
            let (steps, reached) = walk(&maze, end);
            remove(&mut maze, &steps[reached.checked_sub(paths)?..reached]);
        }
        Edit::RemovePaths(ref range) if range.is_empty() => return None,
        Edit::RemovePaths(ref range) => {
            let (steps, _) = walk(&maze, 0);
            remove(&mut maze, &steps[range.clone()]);
        }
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
            let lowest = points(&mut maze)
                .map(|point| point.get(axis))
                .min()
                .filter(|&lowest| lowest > 0)?;
            points(&mut maze).for_each(|point| *point = point.with(axis, point.get(axis) - lowest));
        }
    }
    Some(maze)
}

/// The other paths keep their order, which a bug may depend on.
fn remove(maze: &mut Maze, steps: &[Step]) {
    let mut is_kept = vec![true; maze.paths.len()];
    steps.iter().for_each(|&(index, _)| is_kept[index] = false);
    let mut is_kept = is_kept.into_iter();
    maze.paths.retain(|_| is_kept.next() == Some(true));
}

fn points(maze: &mut Maze) -> impl Iterator<Item = &mut Point> {
    [&mut maze.start, &mut maze.end].into_iter().chain(maze.paths.as_flattened_mut())
}
