//! Runs one program on one input, within limits, and judges the run.

mod capture;
pub(super) mod counters;
mod diagnosis;
pub(super) mod entrant;
pub(super) mod environment;
pub(super) mod execution;
#[cfg(test)]
pub(super) mod fake;
pub(super) mod handover;
pub(super) mod interference;
mod output_file;
pub(super) mod program;
pub(super) mod result;
pub(super) mod submission;
pub(super) mod test_case;
pub(super) mod verdict;
mod watch;
