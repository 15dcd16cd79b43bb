//! Draws a room as it stands.

use crate::mari::room::{HEIGHT, WIDTH};
use crate::mari::solve::reference::{Game, Square};
use crate::picture::{Cell, Panel, Role, Shape};

pub(super) fn panel(caption: String, game: &Game, route: &[Square]) -> Panel {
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
