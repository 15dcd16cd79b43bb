//! Boards that are drawn with a character for each square. Every such format assembles its vehicles here.

use crate::text::{Fault, Line, counted};
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::BoardOptions;
use crate::traffic::scenario::Stored;
use crate::traffic::solve::packed::board::{EMPTY_DRAWING, Packed, SIDE};
use crate::traffic::vehicle::{Vehicle, letter_name};

pub(super) const MARK: &str = "a letter, a digit, `.` or `#`";

#[inline]
pub(super) fn is_mark(byte: u8) -> bool {
    (byte == b'.') | (byte == b'#') | byte.is_ascii_digit() | (byte | 0x20).is_ascii_lowercase()
}

/// Refuses a size past the limit, or one that the user's `--size` contradicts.
pub(super) fn check_size(
    line: &Line,
    size: (usize, usize),
    options: &BoardOptions,
) -> Result<(), Fault> {
    let expected = match options.size {
        _ if size.0.max(size.1) > MAX_SIDE => format!("at most {MAX_SIDE}x{MAX_SIDE}"),
        _ if size.0.min(size.1) == 0 => "at least one square".into(),
        Some((rows, columns)) if (rows, columns) != size => {
            format!("{rows}x{columns}, as ‹size› says")
        }
        _ => return Ok(()),
    };
    Err(line.fault(0, format!("a board of {}x{}", size.0, size.1), expected))
}

/// The error for a row of the wrong width. `offset` is where the row should have ended.
pub(super) fn wrong_width(line: &Line, offset: usize, width: usize, columns: usize) -> Fault {
    line.fault(offset, format!("a row of {}", counted(width, "square")), columns)
}

/// What keeps a drawing from being a board.
pub(super) struct Flaw {
    pub row: usize,
    pub column: usize,
    pub found: String,
    pub expected: String,
}

impl Flaw {
    pub fn in_rows(self, rows: &[Line]) -> Fault {
        let line = &rows[self.row];
        line.fault(line.offset_of_square(self.column), self.found, self.expected)
    }
}

/// The marks of a board in reading order: `.`, `#` for a wall, and the characters of vehicles.
#[derive(Clone)]
pub(super) struct Drawing {
    squares: [u8; MAX_SIDE * MAX_SIDE],
    count: usize,
    columns: usize,
    /// The most squares that a vehicle may have.
    pub longest: usize,
    pub had_o_for_space: bool,
}

impl Drawing {
    pub fn new(columns: usize, marks: impl IntoIterator<Item = u8>) -> Self {
        let mut drawing =
            Self { squares: [0; _], count: 0, columns, longest: MAX_SIDE, had_o_for_space: false };
        marks.into_iter().for_each(|mark| drawing.push(mark));
        drawing
    }

    /// Reads a row from each line. `expected` puts `is_allowed` into words.
    pub fn of_rows(
        rows: &[Line],
        columns: usize,
        is_allowed: fn(u8) -> bool,
        expected: &str,
    ) -> Result<Self, Fault> {
        let mut drawing = Self::new(columns, []);
        for line in rows {
            let mut width = 0;
            for (offset, mark) in line.squares() {
                if !is_allowed(mark) {
                    return Err(line.fault(offset, line.character_at(offset), expected));
                }
                drawing.push(mark);
                width += 1;
            }
            if width != columns {
                return Err(wrong_width(line, line.offset_of_square(columns), width, columns));
            }
        }
        Ok(drawing)
    }

    /// Marks past the largest size are dropped. The caller refuses such a size.
    fn push(&mut self, mark: u8) {
        if let Some(square) = self.squares.get_mut(self.count) {
            (*square, self.count) = (mark, self.count + 1);
        }
    }

    /// The row must fit.
    pub fn push_row(&mut self, marks: &[u8]) {
        self.squares[self.count..][..marks.len()].copy_from_slice(marks);
        self.count += marks.len();
    }

    pub fn marks(&self) -> &[u8] {
        &self.squares[..self.count]
    }

    pub fn rows(&self) -> usize {
        self.count / self.columns.max(1)
    }

    /// The row and the column of the first square with this mark.
    pub fn first_square(&self, mark: u8) -> (usize, usize) {
        let at = memchr::memchr(mark, self.marks()).unwrap_or(0);
        (at / self.columns, at % self.columns)
    }

    pub fn has_capitals(&self) -> bool {
        self.marks().iter().any(u8::is_ascii_uppercase)
    }

    pub fn has(&self, mark: u8) -> bool {
        self.marks().contains(&mark)
    }

    pub fn replace(&mut self, old: u8, new: u8) {
        self.squares[..self.count]
            .iter_mut()
            .for_each(|mark| *mark = if *mark == old { new } else { *mark });
    }

    /// Takes the squares with this mark as empty.
    pub fn clear(&mut self, space: u8) {
        self.had_o_for_space = space.eq_ignore_ascii_case(&b'o') && self.has(space);
        self.replace(space, b'.');
    }

    /// Spells a letter everywhere as it is first spelled.
    pub fn fold_case(&mut self, letter: u8) {
        if let Some(&first) = self.marks().iter().find(|mark| mark.eq_ignore_ascii_case(&letter)) {
            self.replace(first ^ 0x20, first);
        }
    }

    /// The letter in the case asked for, or in the other if only that is drawn.
    pub fn spelling(&self, letter: u8) -> u8 {
        if self.has(letter) || !letter.is_ascii_alphabetic() { letter } else { letter ^ 0x20 }
    }

    /// Whether `x` is the only letter in lower case, as in a drawing whose `x` squares are walls.
    pub fn may_have_x_walls(&self) -> bool {
        self.marks().iter().all(|&mark| mark == b'x' || !mark.is_ascii_lowercase())
    }

    /// The vehicle that the squares with this mark make. `None` if there is no such square.
    pub fn vehicle(&self, mark: u8) -> Option<Result<Vehicle, Flaw>> {
        let squares = || {
            memchr::memchr_iter(mark, self.marks()).map(|at| (at / self.columns, at % self.columns))
        };
        let ((row, column), length, name) =
            (squares().next()?, squares().count(), char::from(mark));
        let is_horizontal = squares().nth(1).is_none_or(|next| next.0 == row);
        let vehicle = Vehicle { name: letter_name(mark), row, column, length, is_horizontal };
        let ((row, column), found) =
            match squares().zip(vehicle.squares()).find(|(drawn, due)| drawn != due) {
                Some((stray, _)) => {
                    (stray, format!("a square of `{name}` out of line with its others"))
                }
                None if length == 1 => ((row, column), format!("`{name}` on a single square")),
                None if length > self.longest => {
                    (squares().nth(self.longest)?, format!("`{name}` on {length} squares"))
                }
                None => return Some(Ok(vehicle)),
            };
        let lengths = if self.longest == 3 { "2 or 3" } else { "2 or more" };
        Some(Err(Flaw {
            row,
            column,
            found,
            expected: format!("a vehicle of {lengths} squares in a straight line"),
        }))
    }

    /// The legal vehicle with this letter. One that mixes both cases counts under the case of its first square.
    pub fn vehicle_in_any_case(&self, letter: u8) -> Option<Vehicle> {
        self.vehicle(letter)?.ok().or_else(|| {
            let mut folded = self.clone();
            folded.fold_case(letter);
            folded.vehicle(letter)?.ok()
        })
    }

    pub fn is_vehicle(&self, mark: u8) -> bool {
        matches!(self.vehicle(mark), Some(Ok(_)))
    }

    /// All vehicles in the order of their marks, if each is legal as it is drawn. This takes one pass over the squares.
    fn legal_vehicles(&self) -> Option<Vec<Vehicle>> {
        // For each mark, the first square that has it and the number that do.
        let mut firsts = [0u8; 256];
        let mut counts = [0u16; 256];
        for (at, &mark) in self.marks().iter().enumerate().rev() {
            firsts[usize::from(mark)] = at as u8;
            counts[usize::from(mark)] += 1;
        }
        let empty = usize::from(counts[usize::from(b'.')]);
        let mut vehicles = Vec::with_capacity((self.count - empty) / 2);
        for mark in (b'0'..=b'z').filter(|&mark| counts[usize::from(mark)] > 0) {
            let first = firsts[usize::from(mark)];
            let length = usize::from(counts[usize::from(mark)]);
            let row = usize::from(first / self.columns as u8);
            let column = usize::from(first % self.columns as u8);
            let has_mark_at =
                |offset: usize| self.marks().get(usize::from(first) + offset) == Some(&mark);
            let is_horizontal = (column + length <= self.columns) & has_mark_at(1);
            let step = if is_horizontal { 1 } else { self.columns };
            let is_legal = (2..=self.longest).contains(&length)
                && (1..length).all(|index| has_mark_at(index * step));
            if !is_legal || !mark.is_ascii_alphanumeric() {
                return None;
            }
            vehicles.push(Vehicle { name: letter_name(mark), row, column, length, is_horizontal });
        }
        Some(vehicles)
    }

    fn vehicles_with_cases_folded(&mut self) -> Result<Vec<Vehicle>, Flaw> {
        for letter in b'a'..=b'z' {
            let cases = [letter, letter.to_ascii_uppercase()];
            if cases.iter().all(|&mark| self.has(mark))
                && !cases.iter().all(|&mark| self.is_vehicle(mark))
            {
                self.fold_case(letter);
            }
        }
        (b'0'..=b'z')
            .filter(u8::is_ascii_alphanumeric)
            .filter_map(|mark| self.vehicle(mark))
            .collect()
    }

    /// The board, with its exit ahead of the own car. `a` and `A` are two vehicles if both are legal, or else one.
    pub fn assemble(mut self, own_letter: u8) -> Result<Position, Flaw> {
        let mut vehicles = match self.legal_vehicles() {
            Some(vehicles) => vehicles,
            None => self.vehicles_with_cases_folded()?,
        };
        let own = self.spelling(own_letter);
        let Some(own) = vehicles.iter().position(|vehicle| vehicle.letter() == own) else {
            let expected = format!("a vehicle `{}`", char::from(own_letter));
            return Err(Flaw {
                row: 0,
                column: 0,
                found: "a board with no own car".into(),
                expected,
            });
        };
        vehicles[..=own].rotate_right(1);
        let walls = memchr::memchr_iter(b'#', self.marks())
            .map(|at| (at / self.columns, at % self.columns))
            .collect();
        Ok(Position {
            walls,
            ..Position::unchecked((self.count / self.columns, self.columns), vehicles)
        })
    }

    /// Like [`Self::assemble`], for the formats whose exit is always in the east.
    pub fn assemble_facing_east(self, own_letter: u8) -> Result<Stored, Flaw> {
        if let Some(board) = self.packed(own_letter) {
            return Ok(Stored::Packed(board));
        }
        let board = self.assemble(own_letter)?;
        let &Vehicle { row, column, is_horizontal: false, .. } = board.own_car() else {
            return Ok(board.into());
        };
        Err(Flaw {
            row,
            column,
            found: "the own car standing vertically".into(),
            expected: "a horizontal one".into(),
        })
    }

    /// The fast path, for a legal 6×6 board of lettered cars and trucks.
    fn packed(&self, own_letter: u8) -> Option<Packed> {
        if (self.columns, self.count) != (SIDE, SIDE * SIDE) {
            return None;
        }
        let (mut drawing, mut walls) = (EMPTY_DRAWING, 0);
        for (row, marks) in self.marks().chunks(SIDE).enumerate() {
            for (column, &mark) in marks.iter().enumerate() {
                walls |= u64::from(mark == b'#') << (8 * row + column);
                drawing[row][column] = if mark == b'#' { b'.' } else { mark };
            }
        }
        Some(Packed::from_drawing(drawing, own_letter.to_ascii_lowercase(), walls)?.0)
    }
}
