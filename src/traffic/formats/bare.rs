//! Bare grids: six rows a board, with nothing to mark where one starts.

use arrayvec::ArrayVec;

use super::grid::{assemble_grid, count_of, is_row, marks_walls_with_x, read_drawing};
use crate::diagnostic::Fault;
use crate::puzzle::Item;
use crate::text::{Cursor, Line, Lines, ParseError, WarningKind, too_few_rows};
use crate::traffic::board::{Board, SIDE};

/// The grids that are looked at to tell a blank line inside a grid from a lost row.
const LOOKAHEAD: usize = 6;

/// Reads six rows. Also returns whether they have a second legal reading.
///
/// Unless the user names it, the own car is `x`. reasoning-gym prints boards with `A` for the own car and
/// `x` for a wall, and that reading is taken where it is the only legal one.
pub(crate) fn read_rows(rows: &[Line; SIDE], own_car: Option<u8>) -> Result<(Board, bool), Fault> {
    let drawing = read_drawing(rows)?;
    let usual = assemble_grid(drawing, own_car.unwrap_or(b'x')).map(|(board, _)| board);
    let may_have_walls =
        own_car.is_none() && marks_walls_with_x(&drawing) && !drawing.as_flattened().contains(&b'X');
    match (usual, may_have_walls.then(|| assemble_grid(drawing, b'a').ok()).flatten()) {
        (Ok(board), other) => Ok((board, other.is_some())),
        (Err(_), Some((board, _))) => Ok((board, false)),
        (Err(flaw), None) => Err(flaw.in_rows(rows)),
    }
}

pub(crate) fn read(cursor: &mut Cursor, own_car: Option<u8>) -> Item<Board> {
    let rows: ArrayVec<_, SIDE> = cursor.ahead().take(next_grid(cursor.ahead(), own_car).rows).collect();
    let last = rows.last().copied().unwrap_or_default();
    cursor.skip_past(&last);
    let Some(whole) = rows.first_chunk() else {
        let fault = match rows.iter().find(|line| !is_row(line)) {
            Some(line) => line.unexpected("a row of 6 squares"),
            None => too_few_rows(&last, rows.len(), SIDE),
        };
        return Item::Error(if rows.len() > SIDE / 2 {
            ParseError::Damaged(fault)
        } else {
            ParseError::Stray(fault)
        });
    };
    let read = read_rows(whole, own_car).map(|(board, is_ambiguous)| {
        if is_ambiguous {
            let own = board.vehicles()[0];
            cursor.warn(WarningKind::OwnCar, &whole[own.row], whole[own.row].offset_of_square(own.column), || {
                "`x` is taken as the own car, but it could be walls with `A` as the own car; pass --own x or --own A".into()
            });
        }
        board
    });
    read.into()
}

/// Where the next grid ends.
struct Extent {
    rows: usize,
    /// Whether more text could change it.
    is_certain: bool,
    /// Whether later grids were needed to decide it.
    has_looked_ahead: bool,
}

/// A grid takes six rows, across blank lines too. But if six or more rows stand together after such a blank
/// line, the grid may instead have lost a row. It then ends at the blank line, unless only reading across it
/// makes the next grids legal.
fn next_grid<'a>(lines: impl Iterator<Item = Line<'a>>, own_car: Option<u8>) -> Extent {
    let (mut lines, mut seen) = (lines, Vec::with_capacity(SIDE));
    let mut look_at = |seen: &mut Vec<Line<'a>>, count: usize| {
        seen.extend(lines.by_ref().take(count - seen.len()));
        seen.len() == count
    };
    let follows_blank = |seen: &[Line], index: usize| seen[index].number != seen[index - 1].number + 1;
    let has_six = look_at(&mut seen, SIDE);
    let plain = Extent { rows: seen.len(), is_certain: has_six, has_looked_ahead: false };
    let Some(gap) = (1..seen.len()).rfind(|&index| follows_blank(&seen, index)) else { return plain };
    let has_run = look_at(&mut seen, gap + SIDE);
    if let is_certain = (gap + 1..seen.len()).any(|index| follows_blank(&seen, index))
        && (is_certain || !has_run)
    {
        return Extent { is_certain: is_certain && has_six, ..plain };
    }
    let is_certain = look_at(&mut seen, gap + LOOKAHEAD * SIDE);
    let end = seen.iter().position(|line| count_of(line) == Some(0));
    let (rows, reaches_end) = (&seen[..end.unwrap_or(seen.len())], end.is_some() || !is_certain);
    let are_legal = |rows: &[Line]| {
        let (grids, rest) = rows.as_chunks();
        (rest.is_empty() || !reaches_end) && grids.iter().all(|grid| read_rows(grid, own_car).is_ok())
    };
    let reads_across = are_legal(rows) && !rows.get(gap..).is_some_and(are_legal);
    Extent { rows: if reads_across { SIDE } else { gap }, is_certain, has_looked_ahead: true }
}

/// The start of the first grid at or after `from`. Rows are counted from the start of the text.
///
/// `other_grid` gives the rows of the next grid, if that is not for this reader.
pub(crate) fn next_start(
    text: &[u8],
    from: usize,
    own_car: Option<u8>,
    other_grid: &dyn Fn(Lines) -> Option<usize>,
) -> Option<usize> {
    let mut lines = Lines::new(text);
    // A cut must not hide lines that an earlier grid looks ahead at.
    let mut rows_in_use = 0usize;
    loop {
        let grid = match other_grid(lines.clone()) {
            Some(rows) => Extent { rows, is_certain: true, has_looked_ahead: false },
            None => next_grid(lines.clone().complete(), own_car),
        };
        // The first rows decide which reader a grid is for, so they must all be there.
        lines.clone().complete().nth(SIDE - 1).filter(|_| grid.is_certain)?;
        lines.by_ref().filter(|line| !line.is_blank()).nth(grid.rows - 1);
        rows_in_use = if grid.has_looked_ahead { (LOOKAHEAD + 1) * SIDE } else { rows_in_use }
            .saturating_sub(grid.rows);
        let next = lines.clone().complete().next()?;
        if next.start >= from && rows_in_use == 0 {
            return Some(next.start);
        }
    }
}
