//! Writes a board under its own names, so that its moves fit the text.

use std::io::Write;

use super::dialect::Dialect;

use crate::puzzle::Item;
use crate::text::Cursor;
use crate::traffic::board::Position;
use crate::traffic::options::{BoardOptions, Format};
use crate::traffic::vehicle::Vehicle;

impl Position {
    /// Appends a text that reads back as this board with no option, in the plainest format that can
    /// do so.
    pub(crate) fn write_own_text(&self, out: &mut Vec<u8>) {
        let formats = match self.own_car().name() {
            "A" => [Format::Line, Format::Grid],
            "P" => [Format::ExitGrid, Format::Grid],
            _ => [Format::Grid, Format::Jams],
        };
        let text = formats
            .into_iter()
            .filter_map(|format| self.named_text(format))
            .find(|text| self.is_read_from(text));
        out.extend(text.unwrap_or_else(|| self.full_table()));
    }

    /// The board in a format, with each vehicle's first letter as its mark.
    fn named_text(&self, format: Format) -> Option<Vec<u8>> {
        let marks: Vec<_> = self.vehicles.iter().map(Vehicle::letter).collect();
        let mut text = Vec::new();
        match format {
            Format::Line | Format::ExitGrid | Format::Grid => {
                self.write_drawing(format, &marks, &mut text);
            }
            _ => self.write_as(format, &mut text).ok()?,
        }
        Some(text)
    }

    fn is_read_from(&self, text: &[u8]) -> bool {
        let mut cursor = Cursor::new(text);
        let head: Vec<_> = cursor.ahead().take(9).collect();
        let Item::Scenario(read) = Dialect::of(&head, &BoardOptions::default()).read(&mut cursor)
        else {
            return false;
        };
        let in_order = |mut board: Self| {
            board.vehicles[1..].sort_unstable_by_key(|vehicle| vehicle.name);
            (board.size(), board.vehicles, board.walls, board.exit)
        };
        !cursor.skip_blank_lines(true) && in_order(read.into_board()) == in_order(self.clone())
    }

    /// The CSV with the columns `size` and `exit`, which holds any board.
    fn full_table(&self) -> Vec<u8> {
        let mut text = b"car,orientation,col,row,length,size,exit\n".to_vec();
        let rest = format!(
            "{}x{},{} {}",
            self.rows,
            self.columns,
            self.exit.side.name(),
            self.exit.lane + 1
        );
        for vehicle in &self.vehicles {
            let axis = if vehicle.is_horizontal { 'H' } else { 'V' };
            let _ = writeln!(
                text,
                "{},{axis},{},{},{},{rest}",
                vehicle.name,
                vehicle.column + 1,
                vehicle.row + 1,
                vehicle.length
            );
        }
        for (row, column) in &self.walls {
            let _ = writeln!(text, "#,H,{},{},1,{rest}", column + 1, row + 1);
        }
        text
    }
}
