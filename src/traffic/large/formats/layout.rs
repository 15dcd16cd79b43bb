//! Tells every board format from the others, finds where a board starts, and reads it.

use std::borrow::Cow;

use super::drawing::check_size;
use super::exit_grid::declared_size;
use super::jams::is_end;
use super::one_line::square_board;
use super::table::columns_of;
use crate::puzzle::{BoardOptions, Item, Metric, Puzzle};
use crate::text::{Cursor, Line, Lines, WarningKind, Word};
use crate::traffic::board::{Board, SIDE};
use crate::traffic::formats::layout::{Format, Layout};
use crate::traffic::formats::one_line::is_comment;
use crate::traffic::large::board::LargeBoard;
use crate::traffic::puzzle::Traffic;

/// A board as an input gives it.
#[derive(Clone)]
pub(crate) enum AnyBoard {
    /// It goes straight to the 6×6 solver.
    Small(Board),
    Large(Box<LargeBoard>, Metric),
}

impl AnyBoard {
    pub fn to_large(&self) -> Cow<'_, LargeBoard> {
        match self {
            Self::Small(board) => Cow::Owned((*board).into()),
            Self::Large(board, _) => Cow::Borrowed(board),
        }
    }

    pub fn metric(&self) -> Metric {
        match self {
            Self::Small(_) => Metric::Moves,
            Self::Large(_, metric) => *metric,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum AnyFormat {
    /// The formats of 6×6 boards. Bare grids and single lines may hold other sizes too.
    Plain(Layout),
    ExitGrid,
    Table,
    Jams,
}

#[derive(Clone, Copy)]
pub(crate) struct AnyLayout {
    pub format: AnyFormat,
    options: BoardOptions,
}

impl AnyLayout {
    /// The format, if these first lines start a board that no 6×6 format has.
    pub fn unmistakable(head: &[Line], options: BoardOptions) -> Option<AnyFormat> {
        let plain = |format| AnyFormat::Plain(Layout { format, ..Layout::of(head, options) });
        Some(match head.first()? {
            first if columns_of(first).is_some() => AnyFormat::Table,
            _ if super::jams::is_unmistakable(head) => AnyFormat::Jams,
            _ if super::exit_grid::is_unmistakable(head) => AnyFormat::ExitGrid,
            _ if super::one_line::is_unmistakable(head, options) => plain(Format::OneLine),
            _ if Layout::of(head, options).format != Format::OneLine
                && super::bare::is_unmistakable(head, options) =>
            {
                plain(Format::Bare)
            }
            _ => return None,
        })
    }

    pub fn of(head: &[Line], options: BoardOptions) -> Self {
        let format = Self::unmistakable(head, options).unwrap_or(AnyFormat::Plain(Layout::of(head, options)));

        Self { format, options }
    }

    /// Whether `line` starts a board in a format that marks where boards start or end.
    fn starts_after(self, previous: &Line, line: &Line) -> bool {
        match self.format {
            AnyFormat::Table => columns_of(line).is_some(),
            AnyFormat::ExitGrid => declared_size(line).is_some(),
            _ => is_end(previous),
        }
    }

    /// The rows of the next bare grid, unless it is one for the 6×6 reader.
    fn large_grid<'a>(self, lines: impl Iterator<Item = Line<'a>> + Clone) -> Option<Vec<Line<'a>>> {
        let is_large = self.options.size.is_some() || super::bare::is_next(lines.clone());
        is_large.then(|| super::bare::rows(lines, self.options)).filter(|rows| !rows.is_empty())
    }

    /// The start of the first board at or after `from`.
    pub fn next_start(self, text: &[u8], from: usize) -> Option<usize> {
        match self.format {
            AnyFormat::Plain(layout) if layout.format == Format::Bare => {
                crate::traffic::formats::bare::next_start(text, from, layout.own_car, &|lines| {
                    Some(self.large_grid(lines.complete())?.len())
                })
            }
            AnyFormat::Plain(layout) => layout.next_start(text, from),
            _ => {
                let lines = Lines::starting_from(text, from).complete();
                lines
                    .clone()
                    .zip(lines.skip(1))
                    .find(|(previous, line)| self.starts_after(previous, line))
                    .map(|(_, line)| line.start)
            }
        }
    }

    #[inline]
    pub fn read(self, cursor: &mut Cursor) -> Item<AnyBoard> {
        match self.format {
            AnyFormat::Plain(layout) if layout.format == Format::Counted && self.options.size.is_none() => {
                self.read_small(layout, cursor)
            }
            _ => self.read_any(cursor),
        }
    }

    #[inline]
    fn read_small(self, layout: Layout, cursor: &mut Cursor) -> Item<AnyBoard> {
        Traffic::read(layout, cursor).map(|board| match self.options.metric {
            Metric::Moves => AnyBoard::Small(board),
            metric => AnyBoard::Large(Box::new(board.into()), metric),
        })
    }

    fn read_any(self, cursor: &mut Cursor) -> Item<AnyBoard> {
        let (first, options) = (cursor.ahead().next().unwrap_or_default(), self.options);
        let is_other_size =
            |word: &Word| !is_comment(&first) && (word.text.len() != SIDE * SIDE || options.size.is_some());
        let (read, last) = match self.format {
            AnyFormat::Plain(layout) => match layout.format {
                Format::Bare if let Some(rows) = self.large_grid(cursor.ahead()) => {
                    (super::bare::read(&rows, options), rows[rows.len() - 1])
                }
                Format::OneLine if let Some(word) = square_board(&first).filter(is_other_size) => {
                    (super::one_line::read(&first, word, options), first)
                }
                _ => {
                    return match (self.read_small(layout, cursor), check_size(&first, (SIDE, SIDE), options))
                    {
                        (Item::Scenario(_), Err(fault)) => Err(fault).into(),
                        (item, _) => item,
                    };
                }
            },
            format => {
                let pairs = cursor.ahead().zip(cursor.ahead().skip(1));
                let rest = pairs
                    .take_while(|(previous, line)| !self.starts_after(previous, line))
                    .map(|(_, line)| line);
                let lines: Vec<_> = std::iter::once(first).chain(rest).collect();
                let read = match format {
                    AnyFormat::Table => super::table::read(&lines, options, cursor),
                    AnyFormat::ExitGrid => super::exit_grid::read(&lines, options, cursor),
                    _ => super::jams::read(&lines, options),
                };
                (read, lines[lines.len() - 1])
            }
        };
        if cursor.strict {
            cursor.warn(WarningKind::Format, &first, 0, || {
                "found a board that is not in the judge's format".into()
            });
        }
        cursor.skip_past(&last);
        read.map(|board| AnyBoard::Large(Box::new(board), options.metric)).into()
    }
}
