//! Vehicles, their names and their moves.

use std::fmt;

use arrayvec::ArrayString;

use crate::error::Error;

/// The most characters in a name.
pub(crate) const MAX_NAME: usize = 8;

pub(crate) type Name = ArrayString<{ 4 * MAX_NAME }>;

/// The name with this text, if it has only letters, digits and `_`. Such a name needs no quoting anywhere.
pub(crate) fn name_from(text: &[u8]) -> Option<Name> {
    let text = str::from_utf8(text).ok()?;
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || it == '_');
    Name::from(text).ok().filter(|_| is_plain && (1..=MAX_NAME).contains(&text.chars().count()))
}

#[inline]
pub(crate) fn letter_name(letter: u8) -> Name {
    let mut name = Name::new();
    name.push(char::from(letter & 0x7F));
    name
}

/// `x` for the own car. Then `a` to `z`, `aa`, `ab` and so on, without `x`.
pub(crate) fn serial_names() -> impl Iterator<Item = Name> {
    let letters = || (b'a'..=b'z').filter(|&letter| letter != b'x');
    let pairs =
        letters().flat_map(move |first| letters().filter_map(move |second| name_from(&[first, second])));
    std::iter::once(b'x').chain(letters()).map(letter_name).chain(pairs)
}

/// A car or a truck, where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vehicle {
    pub(crate) name: Name,
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) length: usize,
    pub(crate) is_horizontal: bool,
}

impl Vehicle {
    /// A vehicle whose west end is on this square. Rows and columns count from 0.
    #[inline]
    pub fn horizontal(row: usize, column: usize, length: usize) -> Self {
        Self { name: Name::new(), row, column, length, is_horizontal: true }
    }

    /// A vehicle whose north end is on this square.
    pub fn vertical(row: usize, column: usize, length: usize) -> Self {
        Self { is_horizontal: false, ..Self::horizontal(row, column, length) }
    }

    /// The same vehicle under a name of up to 8 letters and digits.
    pub fn named(self, name: &str) -> Result<Self, Error> {
        let invalid = || Error::Invalid(format!("a name has 1 to {MAX_NAME} letters and digits"));
        Ok(Self { name: name_from(name.as_bytes()).ok_or_else(invalid)?, ..self })
    }

    /// Its name, as the board spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The row of its north end.
    pub fn row(&self) -> usize {
        self.row
    }

    /// The column of its west end.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The squares that it covers.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Whether it slides east and west.
    pub fn is_horizontal(&self) -> bool {
        self.is_horizontal
    }

    /// The first byte of its name.
    #[inline]
    pub(crate) fn letter(&self) -> u8 {
        self.name.bytes().next().unwrap_or(0)
    }

    /// The row or the column that it slides in.
    pub(crate) fn lane(&self) -> usize {
        if self.is_horizontal { self.row } else { self.column }
    }

    /// How far along its lane it starts.
    pub(crate) fn position(&self) -> usize {
        if self.is_horizontal { self.column } else { self.row }
    }

    pub(crate) fn at(self, position: usize) -> Self {
        if self.is_horizontal { Self { column: position, ..self } } else { Self { row: position, ..self } }
    }

    /// The row and the column of a place in its lane.
    #[inline]
    pub(crate) fn square_at(&self, position: usize) -> (usize, usize) {
        if self.is_horizontal { (self.row, position) } else { (position, self.column) }
    }

    /// Its (row, column) pairs.
    #[inline]
    pub(crate) fn squares(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let &Self { row, column, length, is_horizontal, .. } = self;
        (0..length).map(move |k| if is_horizontal { (row, column + k) } else { (row + k, column) })
    }
}

/// One move: a vehicle slides east or south, or for a negative distance west or north.
///
/// It displays as `a-1` or `x+6`, and parses from any spelling that `check --moves` reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) name: Name,
    pub(crate) distance: i32,
}

impl Move {
    /// The vehicle's name, as the board spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The first letter of that name.
    pub fn vehicle(self) -> char {
        self.name.chars().next().unwrap_or_default()
    }

    /// Squares east or south, or if negative west or north. The last move of a solution in
    /// [moves](crate::Metric::Moves) takes the own car wholly off the board.
    pub fn distance(self) -> i32 {
        self.distance
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:+}", self.name, self.distance)
    }
}

/// A move whose vehicle is given by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub vehicle: usize,
    pub distance: isize,
}
