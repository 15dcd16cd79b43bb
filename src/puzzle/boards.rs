//! The options that apply to boards alone.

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
    pub(crate) const ALL: [Self; 2] = [Self::Moves, Self::Steps];

    pub(crate) fn name(self) -> &'static str {
        ["moves", "steps"][self as usize]
    }

    pub(crate) fn unit(self) -> &'static str {
        ["move", "step"][self as usize]
    }
}

/// What the user has said about the boards of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardOptions {
    /// The letter of the own car.
    pub own_car: Option<u8>,
    /// The rows and the columns of every board.
    pub size: Option<(usize, usize)>,

    pub metric: Metric,
}

/// A format that scenarios can be written in. Only boards have more than the judge's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextFormat {
    Judge,
    Grid,
    Line,
    Csv,
    ExitGrid,
    Jams,
}

impl TextFormat {
    pub const ALL: [Self; 6] = [Self::Judge, Self::Grid, Self::Line, Self::Csv, Self::ExitGrid, Self::Jams];

    pub fn name(self) -> &'static str {
        ["judge", "grid", "line", "csv", "exit-grid", "jams"][self as usize]
    }
}
