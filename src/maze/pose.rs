//! Poses a maze as a question.

use super::model::Maze;
use super::play::spelled;
use super::point::Point;
use super::puzzle::Mazes;
use super::route::shortest_route;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{ModelAnswer, Pose, stable_digest};
use crate::text::counted;

impl Pose for Mazes {
    fn prompt(maze: &Maze) -> String {
        maze.prompt()
    }

    fn model_answer(maze: &Maze, budget: &mut Budget) -> Result<ModelAnswer, SolveError> {
        let route = shortest_route(maze, budget)?;
        let points =
            |route: &Vec<Point>| route.iter().map(|&point| maze.name_of(point)).collect::<Vec<_>>().join(" ");
        let text = route.as_ref().map_or("cannot be travelled".into(), points);
        Ok(ModelAnswer { depth: route.map(|route| route.len() as u32 - 1), text })
    }

    fn group(maze: &Maze) -> String {
        maze.group()
    }
}

impl Maze {
    pub(super) fn name_of(&self, point: Point) -> String {
        spelled(point.coordinates(self.dimensions))
    }

    /// The rules, this maze and the form of the answer, as a question that [`score`](Self::score) can mark.
    pub fn prompt(&self) -> String {
        let path = |&[from, to]: &[Point; 2]| format!("{} - {}\n", self.name_of(from), self.name_of(to));
        let paths = if self.paths.is_empty() {
            "(none)\n".into()
        } else {
            self.paths.iter().map(path).collect::<String>()
        };
        format!(
            "This is a maze on a grid of {}. A point is written as its coordinates. You may walk only along the paths below, in \
             either direction. Each joins two points.\n\n{paths}\n\
             Find a route from {} to {} that walks as few paths as possible.\n\n\
             List every point of your route in order, with the start and the end, each in round brackets. If there is no route, \
             answer with the words cannot be travelled. Put your final answer in answer tags, in the \
             form <answer>(start) (next point) ... (end)</answer>",
            counted(self.dimensions, "dimension"),
            self.name_of(self.start),
            self.name_of(self.end),
        )
    }

    /// A name that a maze shares with its mirrored, turned and shifted copies, in any order of its paths, and with its ends
    /// swapped. It is the same in every release.
    pub fn group(&self) -> String {
        // None of those changes alters how far a point is from the two ends.
        let apart = |one: Point, other: Point| {
            (0..self.dimensions).map(|axis| one.get(axis).abs_diff(other.get(axis))).sum::<u8>()
        };
        let mut paths: Vec<_> =
            self.paths.iter().map(|&[from, to]| [from.0.min(to.0), from.0.max(to.0)]).collect();
        paths.sort_unstable();
        paths.dedup();
        let outline = |ends: [Point; 2]| {
            let describe = |path: &[u64; 2]| {
                let [from, to] = path.map(|point| ends.map(|end| apart(Point(point), end)));
                [from.min(to), from.max(to)]
            };
            let mut outline: Vec<_> = paths.iter().map(describe).collect();
            outline.sort_unstable();
            outline
        };
        let outline = outline([self.start, self.end]).min(outline([self.end, self.start]));
        let header = [self.dimensions as u8, apart(self.start, self.end)];
        format!(
            "maze-{:016x}",
            stable_digest(header.into_iter().chain(outline.into_flattened().into_flattened()))
        )
    }
}
