//! Runs one program on one input, within limits, and judges the run.

pub(super) mod attempt;
mod capture;
pub(super) mod case;
pub(super) mod counters;
pub(super) mod entrant;
pub(super) mod handover;
pub(super) mod moves;
mod near_miss;
mod output_file;
pub(super) mod program;
pub(super) mod submission;
pub(super) mod turns;
pub(super) mod verdict;
