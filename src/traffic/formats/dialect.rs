//! Tells the board formats apart, finds where a board starts in each, and hands it to its reader.

use super::clean_grid::six_rows;
use super::drawing::check_size;
use super::judge::{BLOCK, count_of, is_row};
use super::one_line::{is_comment, near_usual_length};
use super::own_car::{self, Source};
use super::{exit_grid, grid, jams, judge, one_line, table};
use crate::puzzle::Item;
use crate::text::{Cursor, Line, Lines, WarningKind};
use crate::traffic::options::{BoardOptions, Format, Search};
use crate::traffic::scenario::{Scenario, Stored};
use crate::traffic::solve::packed::board::SIDE;

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub format: Format,
    options: BoardOptions,
    /// Whether the options allow the judge's text to be read as whole words.
    has_fast_path: bool,
    /// The letter of the own car, if the user names none and the first boards settle it.
    own_of_file: Option<u8>,
}

/// The format, if these first lines have a shape that only one format has.
fn certain_format(head: &[Line], options: &BoardOptions) -> Option<Format> {
    Some(match head.first()? {
        first if table::is_header(first) => Format::Csv,
        _ if jams::is_unmistakable(head) => Format::Jams,
        _ if exit_grid::is_unmistakable(head) => Format::ExitGrid,
        _ if one_line::is_unmistakable(head, options) => Format::Line,
        _ if likely_format(head) != Format::Line && grid::is_unmistakable(head, options) => {
            Format::Grid
        }
        _ => return None,
    })
}

/// The format of 6×6 boards that these first lines come nearest to, though they may be damaged.
fn likely_format(head: &[Line]) -> Format {
    let count = |is_kind: fn(&Line) -> bool| {
        head.iter().filter(|line| !is_comment(line) && is_kind(line)).count()
    };
    let has_count = |(index, line): (usize, &Line)| {
        count_of(line).is_some_and(|count| count > 0 || index == 0 || index > SIDE)
    };
    if count(|line| near_usual_length(line).is_some()) > count(is_row) {
        Format::Line
    } else if head.iter().enumerate().any(has_count) {
        Format::Judge
    } else {
        Format::Grid
    }
}

/// Whether these lines start a board, and nothing of another puzzle.
pub(crate) fn is_unmistakable(head: &[Line], options: &BoardOptions) -> bool {
    certain_format(head, options).is_some() || grid::starts_with_six_rows(head, options)
}

pub(crate) fn starts_board(head: &[Line], options: &BoardOptions) -> bool {
    certain_format(head, options).is_some()
        || head.first().is_some_and(|first| match likely_format(head) {
            Format::Judge => count_of(first).is_some() && head.get(1).is_none_or(is_row),
            Format::Line => is_comment(first) || near_usual_length(first).is_some(),
            // A word such as `Sample` could pass for a row, so here the grid must be legal.
            _ => {
                grid::starts_with_six_rows(head, options)
                    && head.iter().all(|line| count_of(line).is_none())
            }
        })
}

impl Dialect {
    pub fn of(head: &[Line], options: &BoardOptions) -> Self {
        let format = certain_format(head, options).unwrap_or_else(|| likely_format(head));
        if format == Format::Judge {
            return Self::of_judge_text(options);
        }
        let drawings: Vec<_> = match format {
            _ if options.own_car.is_some() => Vec::new(),
            Format::Line => head
                .iter()
                .filter_map(|line| Some((one_line::drawing(line, options).ok()?.0, Source::Line)))
                .collect(),
            Format::Grid if !head.is_empty() => {
                grid::first_drawing(head, options).into_iter().collect()
            }
            _ => Vec::new(),
        };
        let own_of_file = own_car::settle(&drawings);
        Self { format, options: *options, has_fast_path: false, own_of_file }
    }

    /// The dialect of a text that starts with a count and a row of six, or is one grid of 6×6.
    pub fn evident(text: &[u8], options: &BoardOptions) -> Option<Self> {
        let cursor = Cursor::new(text);
        if let Some((_, end)) = six_rows(&cursor, 0) {
            let is_alone = text[end..].trim_ascii().is_empty();
            let grid =
                Self { format: Format::Grid, has_fast_path: false, ..Self::of_judge_text(options) };
            return is_alone.then_some(grid);
        }
        let mut lines = Lines::new(text);
        count_of(&lines.next()?)?;
        let row = lines.next()?.only_word()?.text;
        (row.len() == SIDE).then(|| Self::of_judge_text(options))
    }

    fn of_judge_text(options: &BoardOptions) -> Self {
        let has_fast_path = options.own_car.is_none() && options.size.is_none();
        Self { format: Format::Judge, options: *options, has_fast_path, own_of_file: None }
    }

    /// Whether `line` starts a board, in a format whose boards have any number of lines.
    fn starts_after(&self, previous: &Line, line: &Line) -> bool {
        match self.format {
            Format::Csv => table::is_header(line),
            Format::ExitGrid => exit_grid::declared_size(line).is_some(),
            _ => jams::is_end(previous),
        }
    }

    /// The start of the first board at or after `from`.
    pub fn next_start(&self, text: &[u8], from: usize) -> Option<usize> {
        let mut lines = Lines::starting_from(text, from).complete();
        match self.format {
            Format::Judge => BLOCK.next_start(text, from),
            Format::Grid => grid::next_start(text, from, &self.options),
            Format::Line => lines.next().map(|line| line.start),
            _ => {
                let mut pairs = lines.clone().zip(lines.skip(1));
                pairs
                    .find(|(previous, line)| self.starts_after(previous, line))
                    .map(|(_, line)| line.start)
            }
        }
    }

    #[inline]
    pub fn read(&self, cursor: &mut Cursor) -> Item<Scenario> {
        let BoardOptions { metric, search, .. } = self.options;
        if self.has_fast_path
            && let Some(board) = judge::read_clean(cursor)
        {
            return Item::Scenario(Scenario { stored: Stored::Packed(board), metric, search });
        }
        let first = if search == Search::Auto { None } else { cursor.ahead().next() };
        match (self.read_by_lines(cursor).map(|stored| Scenario { stored, metric, search }), first)
        {
            (Item::Scenario(board), Some(first)) if board.packed().is_none() => Err(first.error(
                0,
                format!(
                    "‹search {}› takes only 6x6 boards of cars and trucks, with the exit in line",
                    search.name()
                ),
            ))
            .into(),
            (item, _) => item,
        }
    }

    #[inline(never)]
    fn read_by_lines(&self, cursor: &mut Cursor) -> Item<Stored> {
        let first = cursor.ahead().next().unwrap_or_default();
        let options = &self.options;
        let may_end = matches!(self.format, Format::Judge | Format::Grid | Format::Line);
        if may_end && count_of(&first) == Some(0) {
            cursor.accept(&first, || b"0".into());
            return Item::Terminator;
        }
        if cursor.strict && self.format != Format::Judge {
            cursor.warn(WarningKind::Format, &first, 0, || {
                "found a board with no vehicle count; expected the judge's format".into()
            });
        }
        match self.format {
            Format::Judge => {
                match (
                    judge::read(options.own_car, cursor),
                    check_size(&first, (SIDE, SIDE), options),
                ) {
                    (Item::Scenario(_), Err(fault)) => Err(fault).into(),
                    (item, _) => item,
                }
            }
            Format::Grid => grid::read(options, self.own_of_file, cursor),
            Format::Line => {
                cursor.skip_past(&first);
                if is_comment(&first) {
                    Item::Comment
                } else {
                    one_line::read(&first, options, self.own_of_file).into()
                }
            }
            format => {
                let lines = self.take_lines_of_board(cursor);
                let board = match format {
                    Format::Csv => table::read(&lines, options, cursor).map(Stored::from),
                    Format::ExitGrid => exit_grid::read(&lines, options, cursor),
                    _ => jams::read(&lines, options).map(Stored::from),
                };
                board.into()
            }
        }
    }

    /// Moves past the lines of a board, in a format whose boards have any number of lines.
    fn take_lines_of_board<'a>(&self, cursor: &mut Cursor<'a>) -> Vec<Line<'a>> {
        let mut lines = Vec::with_capacity(16);
        for line in cursor.ahead() {
            if lines.last().is_some_and(|previous| self.starts_after(previous, &line)) {
                break;
            }
            cursor.skip_past(&line);
            lines.push(line);
        }
        lines
    }
}
