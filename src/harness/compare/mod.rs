//! `compare`: timed runs, and their statistics.

mod axis;
pub(super) mod baseline;
pub(super) mod chart;
pub(super) mod comparison;
mod curve_fit;
pub(super) mod depths;
mod difference;
mod export;
pub(super) mod gate;
pub(super) mod measure;
pub(super) mod parameters;
mod plot;
mod ranking;
pub(super) mod rounds;
pub(super) mod statistics;
mod tables;
#[cfg(test)]
mod tests;
