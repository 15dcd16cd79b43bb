//! Bare grids of any size, parted by blank lines.

use super::drawing::{Row, assemble_facing_east, check_size, is_mark};
use crate::diagnostic::Fault;
use crate::puzzle::BoardOptions;
use crate::text::Line;
use crate::traffic::board::SIDE;
use crate::traffic::formats::grid::count_of;
use crate::traffic::large::board::{LargeBoard, MAX_SIDE};

/// The first of these lines, and those that stand directly below it.
fn block<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    let mut last = None;
    lines.take_while(move |line| {
        last.replace(line.number).is_none_or(|last| last + 1 == line.number)
            && line.only_word().is_none_or(|word| word.text != b"0")
    })
}

fn width(line: &Line) -> usize {
    line.squares().count()
}

/// The width that most of the first rows have.
fn usual_width(rows: &[Line]) -> usize {
    let widths: Vec<_> = rows.iter().take(SIDE).map(width).collect();
    widths
        .iter()
        .rev()
        .copied()
        .max_by_key(|&it| widths.iter().filter(|&&other| other == it).count())
        .unwrap_or(0)
}

/// Whether the next grid is for this reader, and not for the reader of 6×6 grids.
pub(crate) fn is_next<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    let mut rows = block(lines).take(SIDE).peekable();
    let Some(first) = rows.peek() else { return false };
    let is_drawn = |row: &Line| row.squares().all(|(_, byte)| is_mark(byte));
    let has_floor =
        |row: &Line| row.text.contains(&b'.') || row.text.windows(2).any(|pair| pair[0] == pair[1]);
    if width(first) == SIDE || !has_floor(first) {
        return false;
    }
    let rows: Vec<_> = rows.collect();
    let usual = usual_width(&rows);
    let alike = rows.iter().filter(|row| width(row) == usual && is_drawn(row)).count();
    usual != SIDE
        && alike >= 2
        && 2 * alike > rows.len()
        && rows.iter().all(|row| width(row) != SIDE || alike > 3)
}

/// Whether these first lines of an input could be nothing but such a grid.
pub(crate) fn is_unmistakable(head: &[Line]) -> bool {
    let has_own_car =
        |row: &Line| row.squares().filter(|(_, byte)| byte.eq_ignore_ascii_case(&b'x')).count() > 1;
    is_next(head.iter().copied())
        && (width(&head[0]) > 12
            || head.iter().any(has_own_car)
            || head.iter().all(|row| count_of(row).is_none()))
}

/// The rows of the next grid. With `--size`, grids need no blank line between them.
pub(crate) fn rows<'a>(lines: impl Iterator<Item = Line<'a>>, options: BoardOptions) -> Vec<Line<'a>> {
    match options.size {
        Some((rows, _)) => block(lines).take(rows.max(1)).collect(),
        None => block(lines).collect(),
    }
}

pub(crate) fn read(lines: &[Line], options: BoardOptions) -> Result<LargeBoard, Fault> {
    let columns = options.size.map_or_else(|| usual_width(lines), |size| size.1);
    let mut rows = Vec::new();
    for line in lines.iter().take(MAX_SIDE) {
        rows.push(Row::read(line).and_then(|row| row.check_width(columns).map(|()| row))?);
    }
    check_size(&lines[0], (lines.len(), columns), options)?;
    let own = options.own_car.unwrap_or(b'x');
    let marks = || rows.iter().flat_map(|row| &row.marks).map(|&(_, mark)| mark);
    // As in a 6×6 grid, `x` is a wall where the own car has another letter and no other is in lower case.
    if !own.eq_ignore_ascii_case(&b'x') && marks().all(|mark| mark == b'x' || !mark.is_ascii_lowercase()) {
        rows.iter_mut()
            .flat_map(|row| &mut row.marks)
            .filter(|mark| mark.1 == b'x')
            .for_each(|mark| mark.1 = b'#');
    }
    assemble_facing_east(&rows, own)
}
