//! Boards that are drawn with a character for each square. Every such format assembles its vehicles
//! here.

use wide::u8x16;

use crate::text::{Fault, Line, counted, eight_bytes};
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::BoardOptions;
use crate::traffic::scenario::Stored;
use crate::traffic::solve::packed::board::{Packed, Rows, SIDE};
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
    /// A drawing with no rows yet.
    #[inline]
    pub fn new(columns: usize) -> Self {
        Self { squares: [0; _], count: 0, columns, longest: MAX_SIDE, had_o_for_space: false }
    }

    /// Reads a row from each line. `expected` puts `is_allowed` into words.
    pub fn of_rows(
        rows: &[Line],
        columns: usize,
        is_allowed: fn(u8) -> bool,
        expected: &str,
    ) -> Result<Self, Fault> {
        let mut drawing = Self::new(columns);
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
            *square = mark;
            self.count += 1;
        }
    }

    /// The row must fit.
    #[inline]
    pub fn push_row(&mut self, marks: &[u8]) {
        self.squares[self.count..][..marks.len()].copy_from_slice(marks);
        self.count += marks.len();
    }

    pub fn marks(&self) -> &[u8] {
        &self.squares[..self.count]
    }

    /// The marks, sixteen at a time. The last vector is filled up with zeros.
    #[inline]
    fn vectors(&self) -> impl Iterator<Item = u8x16> {
        self.squares.as_chunks().0[..self.count.div_ceil(16)].iter().copied().map(u8x16::from_array)
    }

    /// Whether `test` holds for any mark. It must not hold for 0.
    #[inline]
    fn has_any(&self, test: impl Fn(u8x16) -> u8x16) -> bool {
        self.vectors().fold(u8x16::splat(0), |found, marks| found | test(marks)).any()
    }

    #[inline]
    pub fn rows(&self) -> usize {
        (self.count as u32 / self.columns.max(1) as u32) as usize
    }

    pub fn size(&self) -> (usize, usize) {
        (self.rows(), self.columns)
    }

    /// The row and the column of the first square with this mark.
    pub fn first_square(&self, mark: u8) -> (usize, usize) {
        let at = memchr::memchr(mark, self.marks()).unwrap_or(0);
        (at / self.columns, at % self.columns)
    }

    #[inline]
    pub fn has_only_marks(&self) -> bool {
        let chunks = &self.squares.as_chunks::<16>().0[..self.count.div_ceil(16)];
        let marks_in = |chunk: &[u8; 16]| {
            let flags = chunk.map(|byte| if is_mark(byte) { u8::MAX } else { 0 });
            u8x16::from_array(flags).to_bitmask().count_ones() as usize
        };
        chunks.iter().map(marks_in).sum::<usize>() == self.count
    }

    #[inline]
    pub fn has_capitals(&self) -> bool {
        self.has_any(|marks| are_between(marks, b'A', b'Z'))
    }

    #[inline]
    pub fn has(&self, mark: u8) -> bool {
        self.has_any(|marks| marks.simd_eq(u8x16::splat(mark)))
    }

    #[inline]
    pub fn replace(&mut self, old: u8, new: u8) {
        for chunk in &mut self.squares.as_chunks_mut::<16>().0[..self.count.div_ceil(16)] {
            *chunk = chunk.map(|mark| if mark == old { new } else { mark });
        }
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
        !self.has_any(|marks| are_between(marks, b'a', b'w') | are_between(marks, b'y', b'z'))
    }

    /// The vehicle of the `length` squares with this mark, of which `first` is the first, if it
    /// is legal.
    #[inline]
    fn vehicle_from(&self, mark: u8, first: u8, length: usize) -> Option<Vehicle> {
        let row = usize::from(first / self.columns as u8);
        let column = usize::from(first % self.columns as u8);
        let has_mark_at =
            |offset: usize| self.marks().get(usize::from(first) + offset) == Some(&mark);
        let is_horizontal = (column + length <= self.columns) & has_mark_at(1);
        let step = if is_horizontal { 1 } else { self.columns };
        let is_legal = (2..=self.longest).contains(&length)
            && (1..length).all(|index| has_mark_at(index * step));
        is_legal.then(|| Vehicle { name: letter_name(mark), row, column, length, is_horizontal })
    }

    /// The vehicle that the squares with this mark make, if there are any and it is legal.
    #[inline]
    pub fn vehicle(&self, mark: u8) -> Option<Vehicle> {
        let mut first = usize::MAX;
        let mut length = 0;
        for (index, marks) in self.vectors().enumerate() {
            let places = marks.simd_eq(u8x16::splat(mark)).to_bitmask();
            let place = 16 * index + places.trailing_zeros() as usize;
            first = first.min(if places == 0 { usize::MAX } else { place });
            length += places.count_ones() as usize;
        }
        self.vehicle_from(mark, u8::try_from(first).ok()?, length)
    }

    /// Why the squares with this mark, of which there are some, make no legal vehicle.
    #[cold]
    fn flaw_of(&self, mark: u8) -> Flaw {
        let squares: Vec<_> = memchr::memchr_iter(mark, self.marks())
            .map(|at| (at / self.columns, at % self.columns))
            .collect();
        let (row, column) = squares[0];
        let length = squares.len();
        let is_horizontal = squares.get(1).is_none_or(|next| next.0 == row);
        let straight = Vehicle { is_horizontal, ..Vehicle::horizontal(row, column, length) };
        let stray = squares.iter().zip(straight.squares()).find(|(drawn, due)| *drawn != due);
        let name = char::from(mark);
        let ((row, column), found) = match stray {
            Some((&stray, _)) => {
                (stray, format!("a square of `{name}` out of line with its others"))
            }
            None if length == 1 => (squares[0], format!("`{name}` on a single square")),
            None => (squares[self.longest], format!("`{name}` on {length} squares")),
        };
        let lengths = if self.longest == 3 { "2 or 3" } else { "2 or more" };
        let expected = format!("a vehicle of {lengths} squares in a straight line");
        Flaw { row, column, found, expected }
    }

    /// The legal vehicle with this letter. One that mixes both cases counts under the case of its
    /// first square.
    #[inline]
    pub fn vehicle_in_any_case(&self, letter: u8) -> Option<Vehicle> {
        if !self.has(letter) {
            return None;
        }
        self.vehicle(letter).or_else(|| {
            let mut folded = self.clone();
            folded.fold_case(letter);
            folded.vehicle(letter)
        })
    }

    pub fn is_vehicle(&self, mark: u8) -> bool {
        self.vehicle(mark).is_some()
    }

    /// All vehicles in the order of their marks, if each is legal as it is drawn. This takes one
    /// pass over the squares.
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
            if !mark.is_ascii_alphanumeric() {
                return None;
            }
            let length = usize::from(counts[usize::from(mark)]);
            vehicles.push(self.vehicle_from(mark, firsts[usize::from(mark)], length)?);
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
            .filter(|&mark| mark.is_ascii_alphanumeric() && self.has(mark))
            .map(|mark| self.vehicle(mark).ok_or_else(|| self.flaw_of(mark)))
            .collect()
    }

    /// The board, with its exit ahead of the own car. `a` and `A` are two vehicles if both are
    /// legal, or else one.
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
    #[inline]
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
    #[inline]
    pub fn packed(&self, own_letter: u8) -> Option<Packed> {
        if (self.columns, self.count) != (SIDE, SIDE * SIDE) {
            return None;
        }
        let mut rows: Rows = std::array::from_fn(|row| {
            (eight_bytes(&self.squares, SIDE * row) & 0xFFFF_FFFF_FFFF).to_le_bytes()
        });
        let mut walls = 0;
        if self.has(b'#') {
            for (square, mark) in rows.as_flattened_mut().iter_mut().enumerate() {
                walls |= u64::from(*mark == b'#') << square;
                *mark = if *mark == b'#' { b'.' } else { *mark };
            }
        }
        Some(Packed::from_drawing(rows, own_letter.to_ascii_lowercase(), walls)?.0)
    }
}

#[inline]
fn are_between(marks: u8x16, first: u8, last: u8) -> u8x16 {
    marks.max(u8x16::splat(first)).min(u8x16::splat(last)).simd_eq(marks)
}
