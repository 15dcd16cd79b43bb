//! What a user can say about how boards are read, costed and written.

use super::board::MAX_SIDE;
use crate::error::Error;

/// The size of the statement's boards.
pub(crate) const USUAL_SIZE: (usize, usize) = (6, 6);

/// Reads the rows and the columns of a board from `9x12`, or from `9` for a square.
pub fn parse_size(text: &str) -> Result<(usize, usize), Error> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    side(rows).zip(side(columns)).ok_or_else(|| {
        Error::Invalid(format!("expected ROWSxCOLUMNS, up to {MAX_SIDE}x{MAX_SIDE}"))
    })
}

/// What the cost of a board's solution counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Slides of any length, until the own car has left.
    #[default]
    Moves,
    /// Single squares, until the own car touches the edge at its exit.
    Steps,
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Self] = &[Self::Moves, Self::Steps];

    /// Its name for `--metric`.
    pub fn name(self) -> &'static str {
        ["moves", "steps"][self as usize]
    }

    pub(crate) fn unit(self) -> &'static str {
        ["move", "step"][self as usize]
    }

    /// The cost of slides of these distances.
    pub(crate) fn cost(self, distances: impl Iterator<Item = isize>) -> usize {
        distances
            .map(|distance| if self == Self::Moves { 1 } else { distance.unsigned_abs() })
            .sum()
    }
}

/// How a 6×6 board is searched. Each way gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Search {
    #[default]
    Auto,
    Bfs,
    Bidirectional,
}

impl Search {
    pub const ALL: &[Self] = &[Self::Auto, Self::Bfs, Self::Bidirectional];

    pub fn name(self) -> &'static str {
        ["auto", "bfs", "bidirectional"][self as usize]
    }
}

/// A text format of boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A count of the vehicles above six rows.
    Judge,
    /// The rows alone.
    Grid,
    /// All squares on one line.
    Line,
    /// A header, and a vehicle on each line.
    Csv,
    /// A size, a count, and rows with `K` outside them for the exit.
    ExitGrid,
    /// A name, the side, a vehicle on each line, and a full stop.
    Jams,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Judge, Self::Grid, Self::Line, Self::Csv, Self::ExitGrid, Self::Jams];

    /// Its name for `--to`.
    pub fn name(self) -> &'static str {
        ["judge", "grid", "line", "csv", "exit-grid", "jams"][self as usize]
    }
}

pub(crate) type BoardRequest = crate::puzzle::Request<BoardOptions>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardOptions {
    /// The letter of the own car.
    pub own_car: Option<u8>,
    /// The rows and the columns of every board.
    pub size: Option<(usize, usize)>,
    pub metric: Metric,
    pub search: Search,
    /// The row of the own car on a generated board, from 0.
    pub own_row: Option<usize>,
    /// Whether a board must need all its vehicles and walls.
    pub is_minimal: bool,
    /// The format to write.
    pub format: Option<Format>,
}

impl BoardOptions {
    /// An option that is set, and that no other puzzle could honour.
    pub fn option_in_use(&self) -> Option<&'static str> {
        let options = [
            (self.own_car.is_some(), "‹own›"),
            (self.size.is_some(), "‹size›"),
            (self.metric != Metric::Moves, "‹metric›"),
            (self.search != Search::Auto, "‹search›"),
            (self.own_row.is_some(), "‹row›"),
            (self.is_minimal, "‹minimal›"),
            (self.format.is_some_and(|format| format != Format::Judge), "‹to›"),
        ];
        options.into_iter().find_map(|(is_set, option)| is_set.then_some(option))
    }

    pub fn for_judge_text(&self) -> Self {
        Self { metric: self.metric, ..Self::default() }
    }
}
