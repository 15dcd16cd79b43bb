//! `compare`: timed runs, and their statistics.

pub(super) mod chart;
pub(super) mod ranking;
pub(super) mod rounds;
mod standing;
pub(super) mod statistics;
