//! `compare`: timed runs, and their statistics.

pub(super) mod baseline;
pub(super) mod chart;
pub(super) mod depths;
pub(super) mod measure;
mod plot;
pub(super) mod ranking;
pub(super) mod rounds;
mod standing;
pub(super) mod statistics;
