//! What the formats share: the limit on size, and boards that are drawn with a character for each square.

use crate::diagnostic::Fault;
use crate::puzzle::BoardOptions;
use crate::text::{Line, counted};
use crate::traffic::board::Vehicle;
use crate::traffic::large::board::{Exit, LargeBoard, MAX_SIDE};

/// A character of a drawing, and its offset in its line.
pub(super) type Mark = (usize, u8);

/// One row of a drawing. Its marks are `.`, `#` and the characters of vehicles.
pub(super) struct Row<'a> {
    pub line: Line<'a>,
    pub marks: Vec<Mark>,
}

pub(super) fn is_mark(byte: u8) -> bool {
    byte == b'.' || byte == b'#' || byte.is_ascii_alphanumeric()
}

impl<'a> Row<'a> {
    pub fn read(line: &Line<'a>) -> Result<Self, Fault> {
        match line.squares().find(|&(_, byte)| !is_mark(byte)) {
            Some((offset, _)) => {
                Err(line.fault(offset, line.character_at(offset), "a letter, a digit, `.` or `#`"))
            }
            None => Ok(Self { line: *line, marks: line.squares().collect() }),
        }
    }

    pub fn check_width(&self, columns: usize) -> Result<(), Fault> {
        if self.marks.len() == columns {
            return Ok(());
        }
        let offset = self.marks.get(columns).map_or(self.line.text.len(), |&(offset, _)| offset);
        Err(self.line.fault(offset, format!("a row of {}", counted(self.marks.len(), "square")), columns))
    }
}

/// Refuses a size past the limit, or one that the user's `--size` contradicts.
pub(super) fn check_size(line: &Line, size: (usize, usize), options: BoardOptions) -> Result<(), Fault> {
    let expected = match options.size {
        _ if size.0.max(size.1) > MAX_SIDE => format!("at most {MAX_SIDE}x{MAX_SIDE}"),
        _ if size.0.min(size.1) == 0 => "at least one square".into(),
        Some((rows, columns)) if (rows, columns) != size => format!("{rows}x{columns}, as --size says"),
        _ => return Ok(()),
    };
    Err(line.fault(0, format!("a board of {}x{}", size.0, size.1), expected))
}

/// The board of rows that have one width. Its exit is ahead of the own car.
pub(super) fn assemble(rows: &[Row], own_letter: u8) -> Result<LargeBoard, Fault> {
    let mut squares = vec![Vec::new(); 128];
    for (row, drawn) in rows.iter().enumerate() {
        drawn
            .marks
            .iter()
            .enumerate()
            .for_each(|(column, &(_, mark))| squares[usize::from(mark)].push((row, column)));
    }
    let own = [own_letter, own_letter ^ 0x20]
        .into_iter()
        .find(|&it| squares.get(usize::from(it)).is_some_and(|it| !it.is_empty()));
    let Some(own) = own else {
        let expected = format!("a vehicle `{}`", char::from(own_letter));
        return Err(rows[0].line.fault(rows[0].marks[0].0, "a board with no own car", expected));
    };
    let others = (0..128)
        .filter(|&it: &u8| it != own && it.is_ascii_alphanumeric() && !squares[usize::from(it)].is_empty());
    let (mut vehicles, mut names) = (Vec::new(), Vec::new());
    for letter in std::iter::once(own).chain(others) {
        let (covered, name) = (&squares[usize::from(letter)], char::from(letter));
        let (row, column) = covered[0];
        let is_horizontal = covered.get(1).is_none_or(|next| next.0 == row);
        let vehicle = Vehicle { is_horizontal, ..Vehicle::horizontal(row, column, covered.len()) };
        let ((row, column), found) =
            match covered.iter().zip(vehicle.squares()).find(|&(&drawn, due)| drawn != due) {
                Some((&stray, _)) => (stray, format!("a square of `{name}` out of line with its others")),
                None if covered.len() == 1 => (covered[0], format!("`{name}` on a single square")),
                None => {
                    vehicles.push(vehicle);
                    names.push(name.to_string().into());
                    continue;
                }
            };
        return Err(rows[row].line.fault(
            rows[row].marks[column].0,
            found,
            "a vehicle of 2 or more squares in a straight line",
        ));
    }
    let (walls, exit) = (std::mem::take(&mut squares[usize::from(b'#')]), Exit::ahead_of(vehicles[0]));
    Ok(LargeBoard { rows: rows.len(), columns: rows[0].marks.len(), vehicles, names, walls, exit })
}

/// Like [`assemble`], for the formats whose exit is always in the east.
pub(super) fn assemble_facing_east(rows: &[Row], own_letter: u8) -> Result<LargeBoard, Fault> {
    let board = assemble(rows, own_letter)?;
    let (own, row) = (board.own_car(), &rows[board.own_car().row]);
    if own.is_horizontal {
        Ok(board)
    } else {
        Err(row.line.fault(row.marks[own.column].0, "the own car standing vertically", "a horizontal one"))
    }
}
