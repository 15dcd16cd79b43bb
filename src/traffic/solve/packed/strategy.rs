//! The settings of the search, which `--search`, tests and benchmarks vary.

use crate::traffic::options::Search;
use crate::traffic::solve::axis::Axis;

/// When the backward side is opened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backward {
    /// Forward states before the first try at listing the goals. Each further try waits for four
    /// times more.
    pub first_try: usize,
    /// Steps that a try may take for each hundred forward states.
    pub steps_percent: usize,
}

/// The choices that trade one kind of work for another. Every strategy gives the same number of
/// moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    pub backward: Backward,
    /// All vehicles are put back at once when a plan's length times this reaches the board's legal
    /// moves. A long plan on a tight board means a deep puzzle, where absent vehicles only add
    /// states.
    pub restore_factor: u32,
    /// The lane search takes over once the breadth-first search has expanded this many states.
    pub hand_over: u64,
    /// Where no plan is wanted, a thread expands this many states before its first hand-over. That
    /// takes about as long as building the lane search's tables, which a tiny input then never
    /// needs. Plans do not wait, since they must not depend on the thread.
    pub warm_up: u64,
    /// The axis that it searches, if not the one that it picks.
    pub axis: Option<Axis>,
}

impl Strategy {
    pub const DEFAULT: Self = Self {
        backward: Backward { first_try: 100, steps_percent: 15 },
        restore_factor: 2,
        hand_over: 32,
        warm_up: 60_000,
        axis: None,
    };

    /// The bidirectional search alone.
    pub const BREADTH_FIRST: Self = Self { hand_over: u64::MAX, ..Self::DEFAULT };
    /// The same with no backward side.
    pub const FORWARD_ONLY: Self = Self {
        backward: Backward { first_try: usize::MAX, steps_percent: 0 },
        ..Self::BREADTH_FIRST
    };

    #[inline]
    pub fn of(search: Search) -> &'static Self {
        match search {
            Search::Auto => &Self::DEFAULT,
            Search::Bfs => &Self::FORWARD_ONLY,
            Search::Bidirectional => &Self::BREADTH_FIRST,
        }
    }
}
