//! The bounds of a solve that stopped at a limit.

use super::moves::Move;

/// A solve that stopped at its [`Limits`](crate::Limits), or at the limits on memory and work, and
/// what it had proved by then. Only boards have bounds: for a room or a maze, `at_least` is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Undecided {
    /// No solution costs less. The board may be trapped, unless `at_most` is known.
    pub at_least: u32,
    /// The cost of `best`.
    pub at_most: Option<u32>,
    /// The cheapest solution found.
    pub best: Option<Vec<Move>>,
    pub(crate) message: String,
}
