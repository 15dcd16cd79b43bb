//! What a parser has to say about text that it could still read.

use super::diagnostic::Diagnostic;

/// A kind of warning. Only the first few of each kind are shown; the rest are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WarningKind {
    Heading,
    Terminator,
    VehicleCount,
    NotAdjacent,
    Board,
    /// Only in strict reading: the text is not spelled as the statement spells it.
    Format,
    /// Only in strict reading: the scenario is outside the statement's limits.
    Limit,
}

impl WarningKind {
    const ALL: [Self; 7] = [
        Self::Heading,
        Self::Terminator,
        Self::VehicleCount,
        Self::NotAdjacent,
        Self::Board,
        Self::Format,
        Self::Limit,
    ];

    fn summary(self) -> &'static str {
        match self {
            Self::Heading => "heading lines",
            Self::Terminator => "warnings about the final 0",
            Self::VehicleCount => "vehicle counts that disagree with the drawing",
            Self::NotAdjacent => "paths between points that are not adjacent",
            Self::Board => "warnings about a board's exit or names",
            Self::Format => "lines that are not in the exact judge format",
            Self::Limit => "scenarios outside the statement's limits",
        }
    }
}

/// The first few warnings of each kind, and a count of them all.
#[derive(Debug, Default)]
pub(crate) struct Warnings {
    pub shown: Vec<(WarningKind, Diagnostic)>,
    counts: [u64; WarningKind::ALL.len()],
}

impl Warnings {
    const SHOWN_PER_KIND: u64 = 5;

    /// Counts a warning. Its text is built only if it may be shown.
    pub fn add(&mut self, kind: WarningKind, describe: impl FnOnce() -> Diagnostic) {
        let count = &mut self.counts[kind as usize];
        *count += 1;
        if *count <= Self::SHOWN_PER_KIND {
            self.shown.push((kind, describe()));
        }
    }

    /// Adds the notes on a later stretch of the input.
    pub fn append(&mut self, later: Self) {
        let before = self.counts;
        for (kind, diagnostic) in later.shown {
            self.add(kind, || diagnostic);
        }
        self.counts = std::array::from_fn(|kind| before[kind] + later.counts[kind]);
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// A sentence for each kind that had more warnings than were shown.
    pub fn overflow(&self) -> impl Iterator<Item = String> {
        WarningKind::ALL
            .into_iter()
            .zip(self.counts)
            .filter(|&(_, count)| count > Self::SHOWN_PER_KIND)
            .map(|(kind, count)| {
                format!("{} more {} ({count} in all)", count - Self::SHOWN_PER_KIND, kind.summary())
            })
    }
}
