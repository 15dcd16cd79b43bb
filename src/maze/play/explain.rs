//! A maze's route as JSON and as a picture.

use super::picture::map;
use crate::maze::formats::write::write_json_point;
use crate::maze::model::Maze;
use crate::maze::puzzle::Mazes;
use crate::maze::solve::reference::explore;
use crate::maze::solve::route::shortest_route;
use crate::parallel::{Budget, SolveError};
use crate::picture::Picture;
use crate::puzzle::{Explain, Puzzle};
use crate::text::{counted, push_array, push_field, push_solvable};

impl Explain for Mazes {
    fn write_json(
        maze: &mut Maze,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        if !with_witness {
            return Self::solve(maze, budget).map(|is_solvable| push_solvable(out, is_solvable));
        }
        let route = shortest_route(maze, budget)?;
        let dimensions = maze.dimensions;
        budget.states += maze.paths.len() as u64;
        push_solvable(out, route.is_some());
        push_field(out, "witness", route, |out, route| {
            out.reserve(route.len() * (2 * dimensions + 2) + 32);
            push_array(out, route, |out, point| write_json_point(point, dimensions, out));
        });
        Ok(())
    }

    fn draw_start(maze: &Maze) -> Picture {
        maze.picture()
    }

    fn draw(maze: &Maze, _: &mut Budget) -> Result<Picture, SolveError> {
        let exploration = explore(maze);
        let name = |point| maze.name_of(point);
        let (headline, lines) = match &exploration.route {
            Some(route) => (
                format!("can be travelled in {}", counted(route.len() - 1, "step")),
                route
                    .iter()
                    .enumerate()
                    .map(|(step, &point)| format!("{step:>3}  {}", name(point)))
                    .collect(),
            ),
            None => (
                "cannot be travelled".into(),
                vec![
                    format!(
                        "The start {} is in a part of {}.",
                        name(maze.start),
                        counted(exploration.reached.len(), "point")
                    ),
                    format!("The end {} is not in it.", name(maze.end)),
                ],
            ),
        };
        let route = exploration.route.as_deref().unwrap_or_default();
        let panels =
            if maze.is_flat() { vec![map(maze, route, &exploration.reached)] } else { Vec::new() };
        Ok(Picture { headline, panels, lines })
    }
}
