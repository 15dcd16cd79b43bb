//! The solver for 6×6 boards.

pub(crate) mod bidirectional;
pub(crate) mod board;
pub(crate) mod cluster;
pub(crate) mod convert;
pub(crate) mod frontier;
pub(crate) mod goals;
pub(crate) mod lanes;
pub(crate) mod placements;
pub(crate) mod reach;
pub(crate) mod seen;
pub(crate) mod solver;
pub(crate) mod strategy;
#[cfg(test)]
mod tests;
