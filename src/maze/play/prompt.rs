//! Poses a maze as a question.

use crate::maze::formats::write::write_named_point;
use crate::maze::model::Maze;
use crate::maze::puzzle::Mazes;
use crate::maze::solve::route::shortest_route;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Measure, ModelAnswer, Pose};
use crate::text::{Page, counted};

impl Pose for Mazes {
    fn write_prompt(maze: &Maze, page: &mut Page) {
        let point = |point, page: &mut Page| write_named_point(point, maze.dimensions, page.out);
        page.words("This is a maze on a grid of ").words(&counted(maze.dimensions, "dimension"));
        page.words(
            ". A point is written as its coordinates. You may walk only along the paths below, in \
             either direction. Each joins two points.",
        );
        page.end_paragraph();
        if maze.paths.is_empty() {
            page.words("(none)").end_line();
        }
        for &[from, to] in &maze.paths {
            point(from, page);
            point(to, page.words(" - "));
            page.end_line();
        }
        point(maze.start, page.end_line().words("Find a route from "));
        point(maze.end, page.words(" to "));
        page.words(" that walks as few paths as possible.").end_paragraph().words(
            "List every point of your route in order, with the start and the end, each in round \
             brackets. If there is no route, answer with the words cannot be travelled. Put your \
             final answer in answer tags, in the form <answer>(start) (next point) ... \
             (end)</answer>",
        );
    }

    fn model_answer(maze: &Maze, budget: &mut Budget) -> Result<ModelAnswer, SolveError> {
        let Some(route) = shortest_route(maze, budget)? else {
            return Ok(ModelAnswer { depth: None, text: "cannot be travelled".into() });
        };
        let mut text = Vec::with_capacity((route.len() + 1) * (3 * maze.dimensions + 1) + 32);
        for &point in &route {
            write_named_point(point, maze.dimensions, &mut text);
            text.push(b' ');
        }
        text.pop();
        Ok(ModelAnswer { depth: Some(route.len() as u32 - 1), text })
    }

    fn write_group(maze: &Maze, page: &mut Page) {
        page.words("maze-").hex(Self::group(maze), 16);
    }
}

impl Maze {
    /// The rules, this maze and the form of the answer, as a question that [`score`](Self::score)
    /// can mark.
    pub fn prompt(&self) -> String {
        Page::plain(|page| Mazes::write_prompt(self, page))
    }

    /// A name that a maze shares with its mirrored, turned and shifted copies, in any order of its
    /// paths, and with its ends swapped. It is the same in every release.
    pub fn group(&self) -> String {
        Page::plain(|page| Mazes::write_group(self, page))
    }
}
