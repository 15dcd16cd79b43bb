//! Reads mazes, and finds places to cut between and inside them.

use super::clean;
use super::write::write_pairs;
use crate::maze::model::Maze;
use crate::maze::point::{MAX_DIMENSIONS, Path};
use crate::puzzle::{Cut, Item};
use crate::text::{Cursor, Fault, Line, Lines, ParseError, WarningKind, counted, quoted};

/// Whether a line is `-1`, or one of the things that copying the statement makes of it.
pub(crate) fn ends_paths(line: &Line) -> bool {
    // After `?`: an en dash, a minus sign, and the en dash of Windows-1252.
    line.only_word().is_some_and(|word| {
        matches!(word.text, b"-1" | b"?" | b"?1" | b"\xE2\x80\x931" | b"\xE2\x88\x921" | b"\x961")
    })
}

pub(crate) fn lone_number(line: &Line) -> Option<usize> {
    line.only_word()?.number().map(|number| number as usize)
}

/// The number of dimensions in which a line is a pair of points.
pub(super) fn pair_dimensions(line: &Line) -> Option<usize> {
    let mut numbers = 0;
    for word in line.words() {
        word.number().filter(|&digit| digit <= 9 && numbers < 2 * MAX_DIMENSIONS)?;
        numbers += 1;
    }
    (numbers % 2 == 0 && numbers > 0).then_some(numbers / 2)
}

/// A cut goes after a `-1`, or between two pairs of the same width. In the second case the left
/// side has checked that width against the maze's, so the right side can take it from its own first
/// line.
pub(crate) fn next_cut(text: &[u8], from: usize) -> Option<Cut> {
    let mut lines = Lines::starting_from(text, if from == 1 { 0 } else { from }).complete();
    let mut previous = lines.next()?;
    for line in lines {
        if ends_paths(&previous) {
            return Some(Cut::between(line.start));
        }
        if pair_dimensions(&line).is_some_and(|width| pair_dimensions(&previous) == Some(width)) {
            return Some(Cut { at: line.start, inside: true });
        }
        previous = line;
    }
    None
}

/// Steps over `word` if it is a whole line with a line end that needs no warning.
#[inline]
fn skip_clean(cursor: &mut Cursor, word: &[u8]) -> bool {
    if cursor.rest().starts_with(word)
        && let Some(line_end) = cursor.line_end_at(word.len())
    {
        cursor.advance(word.len() + line_end.length, 1);
        return true;
    }
    false
}

pub(crate) fn read(cursor: &mut Cursor) -> Item<Maze> {
    let dimensions = match cursor.rest() {
        &[digit @ b'1'..=b'9', ..] if skip_clean(cursor, &[digit]) => usize::from(digit - b'0'),
        _ if skip_clean(cursor, b"10") => 10,
        _ => {
            let line = cursor.ahead().next().unwrap_or_default();
            let Some(number @ ..=MAX_DIMENSIONS) = lone_number(&line) else {
                let fault =
                    line.unexpected("a number of dimensions from 1 to 10, or 0 to end the input");
                let was_a_maze = skip_damaged(cursor, false);
                return Item::Error(if was_a_maze {
                    ParseError::Damaged(fault)
                } else {
                    ParseError::Stray(fault)
                });
            };
            cursor.accept(&line, || number.to_string().into());
            if number == 0 {
                return Item::Terminator;
            }
            number
        }
    };
    read_body(cursor, dimensions).inspect_err(|_| _ = skip_damaged(cursor, dimensions == 1)).into()
}

pub(crate) fn read_continuation(cursor: &mut Cursor) -> Result<Maze, Fault> {
    let dimensions = cursor.ahead().next().as_ref().and_then(pair_dimensions).unwrap_or(1);
    let paths = read_paths(cursor, dimensions)
        .inspect_err(|_| _ = skip_damaged(cursor, dimensions == 1))?;
    Ok(Maze::from_points(dimensions, Path::default(), paths))
}

fn read_body(cursor: &mut Cursor, dimensions: usize) -> Result<Maze, Fault> {
    const ENDS: &str = "the start and the end";
    let ends = match clean::read_pair(cursor, dimensions) {
        Some(ends) => ends,
        None => {
            let line = cursor.ahead().next().ok_or_else(|| cut_off(cursor, ENDS))?;
            read_pair(cursor, &line, dimensions, ENDS)?
        }
    };
    Ok(Maze::from_points(dimensions, ends, read_paths(cursor, dimensions)?))
}

/// Reads up to and with the `-1`, or to a cut. After a fault the cursor is at the faulty line.
fn read_paths(cursor: &mut Cursor, dimensions: usize) -> Result<Vec<Path>, Fault> {
    const PATH: &str = "a path, or -1 to end the list";
    let mut paths = Vec::with_capacity((cursor.rest().len() / (4 * dimensions)).min(512));
    loop {
        clean::read_paths(cursor, dimensions, &mut paths);
        if skip_clean(cursor, b"-1") {
            return Ok(paths);
        }
        let Some(line) = cursor.ahead().next() else {
            if !cursor.ends_inside {
                return Err(cut_off(cursor, PATH));
            }
            cursor.skip_blank_lines(false);
            return Ok(paths);
        };
        if ends_paths(&line) {
            cursor.accept(&line, || b"-1".into());
            return Ok(paths);
        }
        let path = read_pair(cursor, &line, dimensions, PATH)?;
        if !path[0].is_adjacent(path[1]) {
            cursor.warn(WarningKind::NotAdjacent, &line, 0, || {
                "found a path between points that are not adjacent".into()
            });
        }
        paths.push(path);
    }
}

fn read_pair(
    cursor: &mut Cursor,
    line: &Line,
    dimensions: usize,
    meaning: &str,
) -> Result<Path, Fault> {
    let expected = || format!("{} numbers for {meaning}", 2 * dimensions);
    let mut pair = Path::default();
    let mut count = 0;
    let mut surplus_at = line.text.len();
    for word in line.words() {
        let Some(digit @ ..=9) = word.number() else {
            let is_alone = line.words().nth(1).is_none();
            let expected = if is_alone { expected() } else { "a coordinate from 0 to 9".into() };
            return Err(line.fault(word.offset, quoted(word.text), expected));
        };
        match pair.get_mut(usize::from(count >= dimensions) + usize::from(count >= 2 * dimensions))
        {
            Some(point) => {
                *point = point
                    .with(if count < dimensions { count } else { count - dimensions }, digit as u8);
            }
            None => surplus_at = surplus_at.min(word.offset),
        }
        count += 1;
    }
    if count != 2 * dimensions {
        return Err(line.fault(surplus_at, counted(count, "number"), expected()));
    }
    cursor.accept(line, || {
        let mut canonical = Vec::new();
        write_pairs(&[pair], dimensions, &mut canonical);
        canonical.pop();
        canonical
    });
    Ok(pair)
}

fn cut_off(cursor: &Cursor, expected: &str) -> Fault {
    let line = cursor.previous_line();
    line.fault(line.text.len(), "the end of the input", expected)
}

/// Steps over the rest of a damaged maze: to its `-1`, or, if that is lost, to what is plainly the
/// next maze. Returns whether it passed any pair of points.
fn skip_damaged(cursor: &mut Cursor, mut follows_two_numbers: bool) -> bool {
    let mut lines = cursor.ahead().peekable();
    let mut passed_pairs = false;
    while let Some(line) = lines.next() {
        let width = lines.peek().and_then(pair_dimensions);
        // Among paths of one dimension, a lone 1 is as likely half a path as the next maze.
        if width.is_some()
            && width == lone_number(&line)
            && !(width == Some(1) && follows_two_numbers)
        {
            return passed_pairs;
        }
        cursor.skip_past(&line);
        if ends_paths(&line) {
            return passed_pairs;
        }
        let width = pair_dimensions(&line);
        passed_pairs = passed_pairs || width.is_some();
        follows_two_numbers = width == Some(1);
    }
    if cursor.ends_inside {
        cursor.skip_rest();
    }
    passed_pairs
}
