//! Draws a board as it stands.

use crate::picture::{Cell, Panel, Picture, Role};
use crate::traffic::board::{Position, Square};
use crate::traffic::vehicle::Move;

impl Position {
    pub(crate) fn picture(&self) -> Picture {
        Picture {
            headline: String::new(),
            panels: vec![self.panel(String::new(), None)],
            lines: Vec::new(),
        }
    }

    pub(super) fn panel(&self, caption: String, last_move: Option<Move>) -> Panel {
        let grid = self.grid();
        let role = |index: usize| match &self.vehicles[index] {
            _ if index == 0 => Role::Player,
            vehicle if last_move.is_some_and(|step| step.name == vehicle.name) => Role::Moved,
            vehicle if vehicle.length > 2 => Role::Secondary,
            _ => Role::Plain,
        };
        let panel =
            Panel::new(caption, self.rows, self.columns, |row, column| match grid[row][column] {
                Square::Empty => Cell::FLOOR,
                Square::Wall => Cell::WALL,
                Square::Vehicle(0) if self.has_left() => Cell::FLOOR,
                Square::Vehicle(index) => Cell::named(index.into(), role(index.into())),
            });
        let names = self.vehicles.iter().map(|vehicle| vehicle.name().into()).collect();
        Panel { exit: Some((self.exit.side, self.exit.lane)), names, ..panel }
    }
}
