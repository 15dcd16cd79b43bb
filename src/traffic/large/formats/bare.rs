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
    if rows.peek().is_none_or(|first| width(first) == SIDE) {
        return false;
    }
    let rows: Vec<_> = rows.collect();
    let is_drawn = |row: &Line| row.squares().all(|(_, byte)| is_mark(byte));
    let is_no_word =
        |row: &Line| row.text.contains(&b'.') || row.text.windows(2).any(|pair| pair[0] == pair[1]);
    let (usual, first) = (usual_width(&rows), &rows[0]);
    // A first row of another width is a damaged one, unless it looks like a heading.
    let starts = width(first) == usual
        || width(first).abs_diff(usual) <= 2 && first.only_word().is_some() && is_no_word(first);
    let alike = rows.iter().filter(|row| width(row) == usual && is_drawn(row)).count();
    usual != SIDE && starts && alike >= 2 && 2 * alike > rows.len() && rows.iter().any(is_no_word)
}

/// Whether these first lines of an input could be nothing but such a grid.
pub(crate) fn is_unmistakable(head: &[Line], options: BoardOptions) -> bool {
    const ROOM_WIDTH: usize = 5;
    let own = options.own_car.unwrap_or(b'x');
    let has_own_car = |row: &Line| {
        let is_own = row.squares().map(|(_, byte)| byte.eq_ignore_ascii_case(&own));
        is_own.clone().zip(is_own.skip(1)).any(|(first, second)| first && second)
    };
    // The own car of a tall grid may lie below these lines.
    let is_no_other_puzzle =
        || usual_width(head) != ROOM_WIDTH && head.iter().all(|row| count_of(row).is_none());
    is_next(head.iter().copied())
        && (head.iter().any(has_own_car) && count_of(&head[1]).is_none() || is_no_other_puzzle())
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
