//! Processes, signals and shell quoting on Linux and macOS.

mod monitor;
mod process;
mod quoting;
mod signals;

pub(crate) use process::Child;
pub(crate) use quoting::{join_command, quote_word, split_command};
pub(crate) use signals::report_oversized_files;
