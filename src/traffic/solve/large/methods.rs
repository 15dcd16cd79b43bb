//! Which methods work on a large board. Tests use each alone, and all with short turns.

use crate::parallel::MemoryCap;
use crate::traffic::solve::axis::Axis;

#[derive(Clone, Copy)]
pub(crate) struct Methods {
    pub plans: bool,
    /// The axes along which the lane search runs.
    pub axes: &'static [Axis],

    pub pairs: bool,
    pub sat: bool,
    /// The lane search starts again on a subset once SAT has refuted this many rounds, and again at
    /// twice as many.
    pub subset_rounds: usize,
    /// The length of the first turn. In one unit, the lane search stores a child.
    pub first_turn: u64,
    /// The board is given up after this many states, so that every run ends.
    pub max_states: u64,
    /// A plan that costs no more than this need not be optimal.
    pub good_enough: usize,
    /// In place of the cap of the process.
    pub memory: Option<&'static MemoryCap>,
}

impl Methods {
    pub const ALL: Self = Self {
        plans: true,
        axes: &[Axis::Vertical, Axis::Horizontal],

        pairs: true,
        sat: true,
        subset_rounds: 16,
        first_turn: 1_000,
        max_states: 2_000_000_000,
        good_enough: 0,
        memory: None,
    };

    #[cfg(test)]
    pub const NONE: Self = Self { plans: false, axes: &[], pairs: false, sat: false, ..Self::ALL };
}
