//! Says what is wrong with a drawing that is no legal board.

use crate::diagnostic::Fault;
use crate::text::Line;
use crate::traffic::board::{Drawing, SIDE};

pub(crate) struct Flaw {
    pub row: usize,
    pub column: usize,
    pub found: String,
    pub expected: String,
}

impl Flaw {
    pub fn in_rows(self, rows: &[Line; SIDE]) -> Fault {
        let line = &rows[self.row];
        line.fault(line.offset_of_square(self.column), self.found, self.expected)
    }
}

fn squares_of(drawing: &Drawing, letter: u8) -> Vec<(usize, usize)> {
    let all = (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column)));
    all.filter(|&(row, column)| drawing[row][column] == letter).collect()
}

/// What keeps the squares of one letter from being a vehicle.
fn shape_flaw(drawing: &Drawing, letter: u8) -> Option<Flaw> {
    let squares = squares_of(drawing, letter);
    let &(top, left) = squares.first()?;
    let is_horizontal = squares.get(1).is_none_or(|&(row, _)| row == top);
    let in_line = |index: usize| if is_horizontal { (top, left + index) } else { (top + index, left) };
    let name = letter as char;
    let (index, found) = match (0..squares.len()).find(|&index| squares[index] != in_line(index)) {
        Some(index) => (index, format!("a square of `{name}` out of line with its others")),
        None if squares.len() == 1 => (0, format!("`{name}` on a single square")),
        None if squares.len() > 3 => (3, format!("`{name}` on {} squares", squares.len())),
        None => return None,
    };
    let (row, column) = squares[index];
    Some(Flaw { row, column, found, expected: "a vehicle of 2 or 3 squares in a straight line".into() })
}

/// Whether the squares of this letter make one legal vehicle.
pub(crate) fn is_vehicle(drawing: &Drawing, letter: u8) -> bool {
    drawing.as_flattened().contains(&letter) && shape_flaw(drawing, letter).is_none()
}

/// The first flaw of a drawing in which no letter is spelled in both cases.
pub(crate) fn find_flaw(drawing: &Drawing, own_letter: u8) -> Flaw {
    let mut letters = drawing.as_flattened().iter().copied().filter(u8::is_ascii_alphabetic);
    if let Some(flaw) = letters.clone().find_map(|letter| shape_flaw(drawing, letter)) {
        return flaw;
    }
    let name = if own_letter == b'x' { 'x' } else { own_letter.to_ascii_uppercase().into() };
    let expected = format!("a horizontal vehicle `{name}`");
    match letters.find(|letter| letter.eq_ignore_ascii_case(&own_letter)) {
        Some(letter) => {
            let (row, column) = squares_of(drawing, letter)[0];
            Flaw { row, column, found: "the own car standing vertically".into(), expected }
        }
        None => Flaw { row: 0, column: 0, found: "a board with no own car".into(), expected },
    }
}
