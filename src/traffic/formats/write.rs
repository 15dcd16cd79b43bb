//! Writes a board in each format that can hold it.

use std::io::Write;

use arrayvec::ArrayVec;

use super::judge;
use crate::picture::Side;
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::Format;
use crate::traffic::solve::packed::board::SIDE;
use crate::traffic::vehicle::{Vehicle, serial_names};

/// A mark for each vehicle of a board.
type Marks = ArrayVec<u8, { MAX_SIDE * MAX_SIDE / 2 }>;

impl Format {
    /// The own car's mark, then the marks of the other vehicles in the order that they are given
    /// out. A line keeps `X`, `x` and `o` for walls and space, and an exit grid `K` for the exit.
    fn alphabet(self) -> Option<&'static [u8]> {
        match self {
            Self::Grid => Some(b"xabcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890"),
            Self::Line => Some(b"ABCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnpqrstuvwyz"),
            Self::ExitGrid => {
                Some(b"PABCDEFGHIJLMNOQRSTUVWXYZabcdefghijklmnopqrstuvwxyz1234567890")
            }
            Self::Judge | Self::Csv | Self::Jams => None,
        }
    }

    /// The most vehicles that the format can name.
    pub(crate) fn most_vehicles(self) -> usize {
        self.alphabet().map_or(usize::MAX, <[u8]>::len)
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
            Format::Grid | Format::Line | Format::ExitGrid => {
                board.write_drawing(format, &board.marks_in(format), out);
            }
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

    /// The vehicles keep their names if the format reads all of them back without doubt.
    fn marks_in(&self, format: Format) -> Marks {
        let alphabet = format.alphabet().unwrap_or_default();
        let mut marks: Marks = self.vehicles.iter().map(Vehicle::letter).collect();
        let others = &marks[1..];
        let are_capitals = !others.iter().any(u8::is_ascii_lowercase);
        let is_doubtful = match format {
            Format::Line => !are_capitals,
            Format::Grid => are_capitals && others.contains(&b'A'),
            _ => false,
        };
        let is_mark = |vehicle: &Vehicle| {
            let letter = vehicle.letter();
            vehicle.name.len() == 1 && alphabet[1..].contains(&letter)
        };
        if is_doubtful || !self.vehicles[1..].iter().all(is_mark) {
            marks.copy_from_slice(&alphabet[..self.vehicles.len()]);
        }
        marks[0] = alphabet[0];
        marks
    }

    /// Appends the board as a grid, a line or an exit grid.
    pub(super) fn write_drawing(&self, format: Format, marks: &[u8], out: &mut Vec<u8>) {
        if format == Format::ExitGrid {
            let mut grid = Vec::new();
            self.write_drawing(Format::Grid, marks, &mut grid);
            let rows = grid.chunks_exact(self.columns + 1).map(|row| row[..self.columns].to_vec());
            return self.write_exit_grid(rows.collect(), out);
        }
        let is_line = format == Format::Line;
        let [empty, wall] = if is_line { *b"ox" } else { *b".#" };
        let stride = self.columns + usize::from(!is_line);
        let start = out.len();
        out.resize(start + self.rows * stride, empty);
        let squares = &mut out[start..];
        if !is_line {
            for row in 1..=self.rows {
                squares[row * stride - 1] = b'\n';
            }
        }
        for &(row, column) in &self.walls {
            squares[row * stride + column] = wall;
        }
        for (vehicle, &mark) in self.vehicles.iter().zip(marks) {
            for (row, column) in vehicle.squares() {
                squares[row * stride + column] = mark;
            }
        }
        out.push(b'\n');
    }

    fn write_exit_grid(&self, mut rows: Vec<Vec<u8>>, out: &mut Vec<u8>) {
        let lane = self.exit.lane;
        let exit_line = [&vec![b' '; self.exit.lane][..], b"K"].concat();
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
            .map(|vehicle| vehicle.name.to_lowercase())
            .chain(["x".into()])
            .collect();
        folded.sort_unstable();
        let keeps_names = folded.windows(2).all(|pair| pair[0] != pair[1]);
        push_line(out, b"car,orientation,col,row,length");
        for (vehicle, serial) in self.vehicles.iter().zip(serial_names()) {
            let name = if &serial == "x" {
                "X"
            } else if keeps_names {
                &vehicle.name
            } else {
                &serial
            };
            let axis = if vehicle.is_horizontal { 'H' } else { 'V' };
            let _ = writeln!(
                out,
                "{name},{axis},{},{},{}",
                vehicle.column + 1,
                vehicle.row + 1,
                vehicle.length
            );
        }
    }

    fn write_jam(&self, out: &mut Vec<u8>) {
        let _ = writeln!(out, "Board\n{}", self.rows);
        for vehicle in &self.vehicles {
            let axis = if vehicle.is_horizontal { 'h' } else { 'v' };
            let _ = writeln!(out, "{} {} {axis} {}", vehicle.column, vehicle.row, vehicle.length);
        }
        push_line(out, b".");
    }
}

fn push_line(out: &mut Vec<u8>, line: &[u8]) {
    out.extend_from_slice(line);
    out.push(b'\n');
}
