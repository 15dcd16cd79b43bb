//! Runs one program on one input, within limits, and judges the run.

pub(super) mod attempt;
mod capture;
pub(super) mod case;
pub(super) mod handover;
pub(super) mod moves;
pub(super) mod program;
pub(super) mod verdict;
pub(super) mod workspace;
