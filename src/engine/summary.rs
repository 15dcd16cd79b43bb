//! The figures of a finished run.

use std::ops::AddAssign;
use std::time::Duration;

/// The figures of a finished run.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(crate) scenarios: u64,
    pub(crate) failed: u64,
    pub(crate) warnings: u64,
    pub(crate) costs: Costs,
}

impl Summary {
    /// Scenarios answered.
    pub fn scenarios(&self) -> u64 {
        self.scenarios
    }

    /// Errors passed over under [`Solver::keep_going`](crate::Solver::keep_going).
    pub fn failed(&self) -> u64 {
        self.failed
    }

    /// Warnings, including those that were only counted.
    pub fn warnings(&self) -> u64 {
        self.warnings
    }

    /// Bytes of text read, after decoding.
    pub fn bytes(&self) -> u64 {
        self.costs.bytes
    }

    /// States that the searches expanded. It may vary with the thread count and between releases.
    pub fn states_expanded(&self) -> u64 {
        self.costs.states
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.scenarios += other.scenarios;
        self.failed += other.failed;
        self.warnings += other.warnings;
        self.costs += other.costs;
    }
}

/// Work done, and the time spent in each of the three serial parts of the engine.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Costs {
    pub bytes: u64,
    pub states: u64,
    pub cutting: Duration,
    pub sequencing: Duration,
    pub writing: Duration,
}

impl AddAssign for Costs {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.states += other.states;
        self.cutting += other.cutting;
        self.sequencing += other.sequencing;
        self.writing += other.writing;
    }
}
