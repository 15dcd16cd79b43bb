//! A room's solution as JSON and as pictures.

use serde_json::json;

use super::judge::replay;
use super::reference::{Game, Square};
use super::room::{HEIGHT, WIDTH};
use super::{Mari, Room, solver};
use crate::contest::{Explain, Report};
use crate::engine::{Effort, Halt};
use crate::picture::{Cell, Ink, Panel, Shape, Sheet};
use crate::text::counted;

impl Explain for Mari {
    fn report(room: &mut Room, with_witness: bool, effort: &mut Effort) -> Result<Report, Halt> {
        let solution = solver::solve(room, effort)?;
        let sets = solution.as_ref().map(super::Solution::lines);
        let routes = (solution.as_ref().filter(|_| with_witness)).map(|solution| {
            replay(Game::new(room), solution).into_iter().map(|(_, route)| route).collect::<Vec<_>>()
        });
        Ok(Report {
            is_solvable: solution.is_some(),
            answer: Some(("sets", json!(sets))),
            witness: json!(routes),
        })
    }

    fn draw(room: &Room, effort: &mut Effort) -> Result<Sheet, Halt> {
        let start = Game::new(room);
        let mut panels = vec![panel("start".into(), &start, &[])];
        let names: Vec<_> = room.instructions.iter().map(|op| op.name()).collect();
        let preloaded = if room.is_preloaded { " (the first is in the set already)" } else { "" };
        let mut lines = vec![format!("instructions: {}{preloaded}", names.join(" "))];
        let Some(solution) = solver::solve(room, effort)? else {
            return Ok(Sheet { headline: "no solution".into(), panels, lines });
        };
        let mut came_from = start.robot;
        for (number, ((game, mut route), set)) in
            (1..).zip(replay(start, &solution).into_iter().zip(solution.lines()))
        {
            route.push(std::mem::replace(&mut came_from, game.robot));
            panels.push(panel(format!("set {number}"), &game, &route));
            lines.push(format!("set {number}: {set}"));
        }
        Ok(Sheet { headline: counted(solution.0.len(), "set"), panels, lines })
    }
}

fn panel(caption: String, game: &Game, route: &[Square]) -> Panel {
    Panel::new(caption, HEIGHT, WIDTH, |row, column| {
        let tile = game.tiles[row][column];
        let (glyph, shape, ink) = match tile {
            _ if (row, column) == game.robot => (['^', '>', 'v', '<'][game.facing], Shape::Arrow, Ink::Hero),
            b'.' | b'r' if route.contains(&(row, column)) => ('*', Shape::Trail, Ink::Hero),
            b'.' => return Cell::FLOOR,
            b'#' => return Cell::WALL,
            b'E' => ('E', Shape::Block, Ink::Goal),
            b'G' => ('G', Shape::Token, Ink::Plain),
            b'k' => ('k', Shape::Token, Ink::Moved),
            b'd' => ('d', Shape::Block, Ink::Heavy),
            _ => ('r', Shape::Trail, Ink::Heavy),
        };
        Cell { glyph, shape, ink }
    })
}
