//! The lane search for 6×6 boards: it searches over the vehicles of one axis, and prices those of
//! the other.
//!
//! Parallel lanes never touch. So between two slides along the *searched* axis, each *crossing*
//! lane may rearrange itself with no regard for the others. A node holds one arrangement for each
//! searched lane, and for each crossing lane all its arrangements at once, each with a price. It
//! stands for every combination of them, at its own cost plus their prices. Planning calls this
//! decoupled search. A deep board has about 12 times fewer nodes than states.

mod arrangement;
mod node;
mod plan;
mod priced;
mod search;
mod tables;

pub(super) use search::LaneSearch;
