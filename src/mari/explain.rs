//! A room's solution as JSON and as pictures.

use serde_json::json;

use super::puzzle::Mari;
use super::reference::{Game, Square};
use super::replay::replay;
use super::room::{HEIGHT, Room, Solution, WIDTH};
use super::solver;
use crate::parallel::{Budget, SolveError};
use crate::picture::{Cell, Panel, Picture, Role, Shape};
use crate::puzzle::{Explain, Report};
use crate::text::counted;

impl Explain for Mari {
    fn report(room: &mut Room, with_witness: bool, budget: &mut Budget) -> Result<Report, SolveError> {
        let solution = solver::solve(room, budget)?;
        let sets = solution.as_ref().map(Solution::lines);
        let routes = (solution.as_ref().filter(|_| with_witness)).map(|solution| {
            replay(Game::new(room), solution).into_iter().map(|(_, route)| route).collect::<Vec<_>>()
        });
        Ok(Report {
            is_solvable: solution.is_some(),
            answer: Some(("sets", json!(sets))),
            witness: json!(routes),
        })
    }

    fn draw(room: &Room, budget: &mut Budget) -> Result<Picture, SolveError> {
        let start = Game::new(room);
        let mut panels = vec![panel("start".into(), &start, &[])];
        let names: Vec<_> = room.instructions.iter().map(|op| op.name()).collect();
        let preloaded = if room.is_preloaded { " (the first is in the set already)" } else { "" };
        let mut lines = vec![format!("instructions: {}{preloaded}", names.join(" "))];
        let Some(solution) = solver::solve(room, budget)? else {
            return Ok(Picture { headline: "no solution".into(), panels, lines });
        };
        let mut came_from = start.robot;
        for (number, ((game, mut route), set)) in
            (1..).zip(replay(start, &solution).into_iter().zip(solution.lines()))
        {
            route.push(std::mem::replace(&mut came_from, game.robot));
            panels.push(panel(format!("set {number}"), &game, &route));
            lines.push(format!("set {number}: {set}"));
        }
        Ok(Picture { headline: counted(solution.0.len(), "set"), panels, lines })
    }
}

fn panel(caption: String, game: &Game, route: &[Square]) -> Panel {
    Panel::new(caption, HEIGHT, WIDTH, |row, column| {
        let tile = game.tiles[row][column];
        let (glyph, shape, role) = match tile {
            _ if (row, column) == game.robot => {
                (['^', '>', 'v', '<'][game.facing], Shape::Arrow, Role::Player)
            }
            b'.' | b'r' if route.contains(&(row, column)) => ('*', Shape::Trail, Role::Player),
            b'.' => return Cell::FLOOR,
            b'#' => return Cell::WALL,
            b'E' => ('E', Shape::Block, Role::Goal),
            b'G' => ('G', Shape::Token, Role::Plain),
            b'k' => ('k', Shape::Token, Role::Moved),
            b'd' => ('d', Shape::Block, Role::Secondary),
            _ => ('r', Shape::Trail, Role::Secondary),
        };
        Cell { glyph, shape, role }
    })
}
