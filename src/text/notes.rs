//! What a parser has to say about text that it could still read.

use crate::diagnostic::Diagnostic;

/// A kind of remark. Only the first few of each kind are shown; the rest are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Concern {
    Heading,
    Terminator,
    VehicleCount,
    NotAdjacent,
    /// Only in strict reading: the text is not spelled as the statement spells it.
    Spelling,
    /// Only in strict reading: the scenario is outside the statement's limits.
    Limit,
}

impl Concern {
    const ALL: [Self; 6] =
        [Self::Heading, Self::Terminator, Self::VehicleCount, Self::NotAdjacent, Self::Spelling, Self::Limit];

    fn summary(self) -> &'static str {
        match self {
            Self::Heading => "heading lines",
            Self::Terminator => "remarks on the final 0",
            Self::VehicleCount => "vehicle counts that disagree with the drawing",
            Self::NotAdjacent => "paths between points that are not adjacent",
            Self::Spelling => "lines that the statement would spell differently",
            Self::Limit => "scenarios outside the statement's limits",
        }
    }
}

/// The first few remarks of each kind, and a count of them all.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub shown: Vec<(Concern, Diagnostic)>,
    counts: [u64; Concern::ALL.len()],
}

impl Notes {
    const SHOWN_OF_A_KIND: u64 = 5;

    /// Counts a remark. It is only put into words if it may be shown.
    pub fn add(&mut self, concern: Concern, describe: impl FnOnce() -> Diagnostic) {
        let count = &mut self.counts[concern as usize];
        *count += 1;
        if *count <= Self::SHOWN_OF_A_KIND {
            self.shown.push((concern, describe()));
        }
    }

    /// Adds the notes on a later stretch of the input.
    pub fn append(&mut self, later: Self) {
        let before = self.counts;
        for (concern, diagnostic) in later.shown {
            self.add(concern, || diagnostic);
        }
        self.counts = std::array::from_fn(|kind| before[kind] + later.counts[kind]);
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// A sentence for each kind that had more remarks than were shown.
    pub fn overflow(&self) -> impl Iterator<Item = String> {
        Concern::ALL.into_iter().zip(self.counts).filter(|&(_, count)| count > Self::SHOWN_OF_A_KIND).map(
            |(concern, count)| {
                format!("{} more {} ({count} in all)", count - Self::SHOWN_OF_A_KIND, concern.summary())
            },
        )
    }
}
