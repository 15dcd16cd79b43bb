//! Writes a board in each format that can hold it.

use std::io::Write;
use std::ops::RangeInclusive;

use super::listed::serial_names;
use crate::picture::Side;
use crate::puzzle::{Generate, TextFormat};
use crate::traffic::board::SIDE;
use crate::traffic::large::board::{LargeBoard, Square};
use crate::traffic::puzzle::Traffic;

impl LargeBoard {
    /// The own car's name, and then the others'. They keep theirs if `alphabet` has them all.
    fn letters(&self, own: u8, alphabet: &[u8]) -> Result<Vec<u8>, &'static str> {
        let others = &self.names[1..];
        let kept = others.iter().map(|name| {
            <[u8; 1]>::try_from(name.as_bytes())
                .ok()
                .map(|[letter]| letter)
                .filter(|it| alphabet.contains(it))
        });
        let letters =
            kept.collect::<Option<Vec<_>>>().or_else(|| Some(alphabet.get(..others.len())?.to_vec()));
        Ok([vec![own], letters.ok_or("it has too few letters for the vehicles")?].concat())
    }

    /// The rows of a drawing. `reserved` has the own car's letter, and then others that no vehicle may have.
    fn drawn(
        &self,
        reserved: &[u8],
        alphabet: &[RangeInclusive<u8>],
        [empty, wall]: [u8; 2],
    ) -> Result<Vec<Vec<u8>>, &'static str> {
        let alphabet: Vec<_> =
            alphabet.iter().cloned().flatten().filter(|letter| !reserved.contains(letter)).collect();
        let letters = self.letters(reserved[0], &alphabet)?;
        let mark = |square: &Square| match *square {
            Square::Empty => empty,
            Square::Wall => wall,
            Square::Vehicle(index) => letters[index],
        };
        Ok(self.grid()[..self.rows]
            .iter()
            .map(|row| row[..self.columns].iter().map(mark).collect())
            .collect())
    }

    /// Appends the board, or says why the format cannot hold it. An exit that the format lacks is turned to the east.
    pub(crate) fn write_as(&self, format: TextFormat, out: &mut Vec<u8>) -> Result<(), &'static str> {
        let (lower, upper, digits) = (b'a'..=b'z', b'A'..=b'Z', b'1'..=b'9');
        let board = match (format, self.exit.side) {
            (TextFormat::ExitGrid, _) | (_, Side::East) | (TextFormat::Jams, Side::South) => self,
            _ => &self.facing_east(),
        };
        let refuse = |is_so: bool, reason| if is_so { Err(reason) } else { Ok(()) };
        refuse(
            format != TextFormat::ExitGrid && !board.has_exit_in_line(),
            "its exit is always in the own car's line",
        )?;
        refuse(
            matches!(format, TextFormat::Judge | TextFormat::Csv | TextFormat::Jams)
                && !board.walls.is_empty(),
            "it has no walls",
        )?;
        refuse(
            matches!(format, TextFormat::Line | TextFormat::Jams) && board.rows != board.columns,
            "its boards are square",
        )?;
        let small = board.to_small();
        match format {
            TextFormat::Judge => {
                let small = small.ok_or("its boards are 6x6, with vehicles of 2 or 3 squares")?;
                Traffic::write_scenario(&small, out);
            }
            TextFormat::Grid => {
                refuse(board.rows == 1, "a grid has at least 2 rows")?;
                refuse(
                    board.columns == SIDE && (small.is_none() || !board.walls.is_empty()),
                    "a grid that is 6 wide is 6x6, with no walls and no vehicle longer than 3",
                )?;
                let alphabet = &[lower, upper, digits][..if small.is_some() { 1 } else { 3 }];
                board
                    .drawn(b"x", alphabet, *b".#")?
                    .iter()
                    .chain([&Vec::new()])
                    .for_each(|row| push_line(out, row));
            }
            TextFormat::Line => {
                refuse(
                    board.columns == SIDE && small.is_none(),
                    "its 6x6 boards have no vehicle longer than 3",
                )?;
                refuse(board.columns < 3, "its boards are at least 3x3")?;
                let alphabet = &[upper, lower][..if small.is_some() { 1 } else { 2 }];
                push_line(out, &board.drawn(b"AXxo", alphabet, *b"ox")?.concat());
            }
            TextFormat::ExitGrid => {
                board.write_exit_grid(board.drawn(b"PK", &[upper, lower, digits], *b".#")?, out);
            }
            TextFormat::Csv => board.write_table(out),
            TextFormat::Jams => {
                let _ = writeln!(out, "Board\n{}", board.rows);
                for it in &board.vehicles {
                    let _ = writeln!(
                        out,
                        "{} {} {} {}",
                        it.column,
                        it.row,
                        if it.is_horizontal { 'h' } else { 'v' },
                        it.length
                    );
                }
                push_line(out, b".");
            }
        }
        Ok(())
    }

    fn write_exit_grid(&self, mut rows: Vec<Vec<u8>>, out: &mut Vec<u8>) {
        let (lane, exit_line) = (self.exit.lane, [&vec![b' '; self.exit.lane][..], b"K"].concat());
        match self.exit.side {
            Side::North => rows.insert(0, exit_line),
            Side::South => rows.push(exit_line),
            Side::East => rows[lane].push(b'K'),
            Side::West => rows
                .iter_mut()
                .enumerate()
                .for_each(|(index, row)| row.insert(0, if index == lane { b'K' } else { b' ' })),
        }
        let _ = writeln!(out, "{} {}\n{}", self.rows, self.columns, self.vehicles.len() - 1);
        rows.iter().for_each(|row| push_line(out, row));
    }

    fn write_table(&self, out: &mut Vec<u8>) {
        let keeps_names = self.names[1..].iter().all(|name| **name != *"X");
        push_line(out, b"car,orientation,col,row,length");
        let others = self.names[1..]
            .iter()
            .zip(serial_names())
            .map(|(own, serial)| if keeps_names { own.to_string() } else { serial });
        for (name, it) in std::iter::once("X".into()).chain(others).zip(&self.vehicles) {
            let _ = writeln!(
                out,
                "{name},{},{},{},{}",
                if it.is_horizontal { 'H' } else { 'V' },
                it.column + 1,
                it.row + 1,
                it.length
            );
        }
    }

    /// Appends the board in its own orientation, in the format that keeps most of its names.
    pub(crate) fn write_own_text(&self, out: &mut Vec<u8>) {
        let first = match &*self.names[0] {
            _ if self.exit.side != Side::East => TextFormat::ExitGrid,
            "X" if self.rows == self.columns
                && self
                    .vehicles
                    .iter()
                    .flat_map(|it| it.squares())
                    .any(|(row, column)| row.max(column) + 1 == self.rows) =>
            {
                TextFormat::Csv
            }
            "A" => TextFormat::Line,
            "P" => TextFormat::ExitGrid,
            _ => TextFormat::Grid,
        };
        // Only the listed formats can give more vehicles than an exit grid has letters, and they take them back.
        let _ = [first, TextFormat::ExitGrid, TextFormat::Jams, TextFormat::Csv]
            .into_iter()
            .any(|format| self.write_as(format, out).is_ok());
    }
}

fn push_line(out: &mut Vec<u8>, line: &[u8]) {
    out.extend_from_slice(line);
    out.push(b'\n');
}
