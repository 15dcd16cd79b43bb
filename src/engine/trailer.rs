//! The text after the final 0. A remark there draws a warning, but a scenario would be lost, so
//! that is an error.
//!
//! Each line is judged by itself, so the outcome does not depend on where the chunks are cut.

use crate::text::{Cursor, Diagnostic, Line, Severity};

/// A scenario is looked for in this many lines from the first, which leaves room for a heading.
const WINDOW: u64 = 40;

pub(crate) const JOINED: &str = "found a scenario after the final 0; to join corpora, use \
    `throughway filter FILE...`, or remove each final 0 but the last";

/// What the start of a text holds.
#[derive(Default)]
pub(crate) struct Trailer {
    /// The first line that is not blank.
    pub first_line: Option<Diagnostic>,
    /// The number of the first line that looks like part of a scenario.
    scenario_line: Option<u64>,
}

impl Trailer {
    pub fn at(cursor: &Cursor, is_scenario_line: fn(&Line) -> bool) -> Self {
        Self {
            first_line: cursor
                .ahead()
                .next()
                .map(|line| line.diagnostic(Severity::Warning, 0, String::new())),
            scenario_line: cursor
                .ahead()
                .take(WINDOW as usize)
                .find(is_scenario_line)
                .map(|line| line.number),
        }
    }

    /// Adds the next chunk, which has `lines_before` lines above it.
    pub(super) fn extend(&mut self, mut next: Self, lines_before: u64) {
        next.first_line.iter_mut().for_each(|line| line.shift(lines_before, 0));
        self.first_line = self.first_line.take().or(next.first_line);
        self.scenario_line =
            self.scenario_line.or(next.scenario_line.map(|line| line + lines_before));
    }

    fn is_in_window(&self, line: u64) -> bool {
        self.first_line.as_ref().is_none_or(|first| line < first.line + WINDOW)
    }

    pub fn has_scenario(&self) -> bool {
        self.scenario_line.is_some_and(|line| self.is_in_window(line))
    }

    /// Whether no text below this many lines can change what the trailer is taken for.
    pub(super) fn is_decided(&self, lines_read: u64) -> bool {
        self.has_scenario() || !self.is_in_window(lines_read + 1)
    }
}
