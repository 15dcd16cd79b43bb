//! Vehicles and their slides.

use crate::error::Error;
pub use crate::plan::Move;
pub(crate) use crate::plan::{MAX_NAME, Name, letter_name, name_from};

/// `x` for the own car. Then `a` to `z`, `aa`, `ab` and so on, without `x`.
pub(crate) fn serial_names() -> impl Iterator<Item = Name> {
    let letters = || (b'a'..=b'z').filter(|&letter| letter != b'x');
    let pairs = letters()
        .flat_map(move |first| letters().filter_map(move |second| name_from(&[first, second])));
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
        if self.is_horizontal {
            Self { column: position, ..self }
        } else {
            Self { row: position, ..self }
        }
    }

    /// The row and the column of a place in its lane.
    #[inline]
    pub(crate) fn square_at(&self, position: usize) -> (usize, usize) {
        if self.is_horizontal { (self.row, position) } else { (position, self.column) }
    }

    #[inline]
    pub(crate) fn covers(&self, row: usize, column: usize) -> bool {
        let (rows, columns) = if self.is_horizontal { (1, self.length) } else { (self.length, 1) };
        (row.wrapping_sub(self.row) < rows) & (column.wrapping_sub(self.column) < columns)
    }

    /// Its (row, column) pairs.
    #[inline]
    pub(crate) fn squares(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let &Self { row, column, length, is_horizontal, .. } = self;
        (0..length).map(move |k| if is_horizontal { (row, column + k) } else { (row + k, column) })
    }
}

/// A move whose vehicle is given by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub vehicle: usize,
    pub distance: isize,
}
