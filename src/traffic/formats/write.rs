//! Writes a board in each format that can hold it.

use std::io::Write;
use std::ops::RangeInclusive;

use super::judge;
use crate::picture::Side;
use crate::traffic::board::{Position, Square};
use crate::traffic::options::Format;
use crate::traffic::solve::packed::board::SIDE;
use crate::traffic::vehicle::serial_names;

const LOWER: RangeInclusive<u8> = b'a'..=b'z';
const UPPER: RangeInclusive<u8> = b'A'..=b'Z';
const DIGITS: RangeInclusive<u8> = b'1'..=b'9';
const ZERO: RangeInclusive<u8> = b'0'..=b'0';

impl Format {
    /// The own car's mark, then the marks of the other vehicles in the order that they are given out.
    fn alphabet(self) -> Option<Vec<u8>> {
        let (reserved, ranges): (&[u8], &[_]) = match self {
            Self::Grid => (b"x", &[LOWER, UPPER, DIGITS, ZERO]),
            Self::Line => (b"AXxo", &[UPPER, LOWER]),
            Self::ExitGrid => (b"PK", &[UPPER, LOWER, DIGITS, ZERO]),
            Self::Judge | Self::Csv | Self::Jams => return None,
        };
        let others = ranges.iter().cloned().flatten().filter(|mark| !reserved.contains(mark));
        Some(std::iter::once(reserved[0]).chain(others).collect())
    }

    /// The most vehicles that the format can name.
    pub(crate) fn most_vehicles(self) -> usize {
        self.alphabet().map_or(usize::MAX, |alphabet| alphabet.len())
    }
}

impl Position {
    /// Appends the board, or says what the format lacks and which formats would do.
    ///
    /// An exit that the format lacks is turned to the east.
    pub(crate) fn write_as(&self, format: Format, out: &mut Vec<u8>) -> Result<(), String> {
        if let Some(lack) = self.lack_of(format) {
            let others = Format::ALL.iter().filter(|&&other| self.lack_of(other).is_none());
            let options: Vec<_> = others.map(|other| format!("‹to {}›", other.name())).collect();
            let advice = if options.is_empty() {
                "no format can hold this board".into()
            } else {
                format!("use {}", options.join(" or "))
            };
            return Err(format!("the {} format {lack}; {advice}", format.name()));
        }
        let board = match (format, self.exit.side) {
            (Format::ExitGrid, _) | (_, Side::East) | (Format::Jams, Side::South) => self,
            _ => &self.facing_east(),
        };
        match format {
            Format::Judge => judge::write(&board.packed().expect("the format holds it"), out),
            Format::Grid => {
                board
                    .drawn(format, *b".#")
                    .iter()
                    .chain([&Vec::new()])
                    .for_each(|row| push_line(out, row));
            }
            Format::Line => push_line(out, &board.drawn(format, *b"ox").concat()),
            Format::ExitGrid => board.write_exit_grid(board.drawn(format, *b".#"), out),
            Format::Csv => board.write_table(out),
            Format::Jams => board.write_jam(out),
        }
        Ok(())
    }

    /// Why a format cannot hold the board, in words that follow the format's name.
    pub(crate) fn lack_of(&self, format: Format) -> Option<&'static str> {
        let is_turned = matches!(self.exit.side, Side::North | Side::South);
        let (rows, columns) = if is_turned { (self.columns, self.rows) } else { self.size() };
        Some(match format {
            _ if self.vehicles.len() > format.most_vehicles() => {
                "has too few letters for the vehicles"
            }
            Format::ExitGrid => return None,
            _ if !self.has_exit_in_line() => {
                "has no way to put the exit outside the own car's line"
            }
            Format::Judge | Format::Csv | Format::Jams if !self.walls.is_empty() => {
                "has no way to write walls"
            }
            Format::Judge if self.packed().is_none() => {
                "holds only 6x6 boards with vehicles of 2 or 3 squares"
            }
            Format::Line | Format::Jams if rows != columns => "holds only square boards",
            Format::Line if rows < 3 => "holds only boards of 3x3 and more",
            Format::Grid if rows < 2 => "holds only boards of 2 rows and more",
            Format::Grid if columns == SIDE && rows != SIDE => {
                "cannot show the height of a board that is 6 wide"
            }
            _ => return None,
        })
    }

    /// The rows of a drawing. The vehicles keep their names if the format reads all of them back without doubt.
    fn drawn(&self, format: Format, [empty, wall]: [u8; 2]) -> Vec<Vec<u8>> {
        let (mut marks, others) = (format.alphabet().unwrap_or_default(), &self.vehicles[1..]);
        let are_capitals = others.iter().all(|it| !it.letter().is_ascii_lowercase());
        let is_doubtful = match format {
            Format::Line => !are_capitals,
            Format::Grid => are_capitals && others.iter().any(|it| it.letter() == b'A'),
            _ => false,
        };
        if !is_doubtful
            && others.iter().all(|it| it.name.len() == 1 && marks[1..].contains(&it.letter()))
        {
            marks[1..].iter_mut().zip(others).for_each(|(mark, vehicle)| *mark = vehicle.letter());
        }
        self.drawn_with(&marks, [empty, wall])
    }

    /// The rows of a drawing, with a mark for each vehicle.
    pub(super) fn drawn_with(&self, marks: &[u8], [empty, wall]: [u8; 2]) -> Vec<Vec<u8>> {
        let mark = |square: &Square| match *square {
            Square::Empty => empty,
            Square::Wall => wall,
            Square::Vehicle(index) => marks[usize::from(index)],
        };
        self.grid()[..self.rows]
            .iter()
            .map(|row| row[..self.columns].iter().map(mark).collect())
            .collect()
    }

    pub(super) fn write_exit_grid(&self, mut rows: Vec<Vec<u8>>, out: &mut Vec<u8>) {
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
        // An indent shows that a `K` above or below the first column is meant to be there.
        if lane == 0
            && matches!(self.exit.side, Side::North | Side::South)
            && !self.has_exit_in_line()
        {
            rows.iter_mut().for_each(|row| row.insert(0, b' '));
        }
        let _ = writeln!(out, "{} {}\n{}", self.rows, self.columns, self.vehicles.len() - 1);
        rows.iter().for_each(|row| push_line(out, row));
    }

    /// Spreadsheets and many course programs ignore case, so no two names may differ by case alone.
    fn write_table(&self, out: &mut Vec<u8>) {
        let mut folded: Vec<_> = self.vehicles[1..]
            .iter()
            .map(|it| it.name.to_lowercase())
            .chain(["x".into()])
            .collect();
        folded.sort_unstable();
        let keeps_names = folded.windows(2).all(|pair| pair[0] != pair[1]);
        push_line(out, b"car,orientation,col,row,length");
        for (it, serial) in self.vehicles.iter().zip(serial_names()) {
            let name = if &serial == "x" {
                "X"
            } else if keeps_names {
                &it.name
            } else {
                &serial
            };
            let axis = if it.is_horizontal { 'H' } else { 'V' };
            let _ = writeln!(out, "{name},{axis},{},{},{}", it.column + 1, it.row + 1, it.length);
        }
    }

    fn write_jam(&self, out: &mut Vec<u8>) {
        let _ = writeln!(out, "Board\n{}", self.rows);
        for it in &self.vehicles {
            let axis = if it.is_horizontal { 'h' } else { 'v' };
            let _ = writeln!(out, "{} {} {axis} {}", it.column, it.row, it.length);
        }
        push_line(out, b".");
    }
}

pub(super) fn push_line(out: &mut Vec<u8>, line: &[u8]) {
    out.extend_from_slice(line);
    out.push(b'\n');
}
