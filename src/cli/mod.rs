//! The command line: one file a subcommand, with arguments in and an exit code out.
//!
//! This module is public only so that the binary and the Python package can call it. It is not part
//! of the library's interface.

mod archive;
mod census;
mod check;
mod check_moves;
mod command;
mod commands;
mod compare;
mod console;
mod exit;
mod filter;
mod folder;
mod generate;
mod grade;
mod help;
mod inputs;
mod manual;
mod numbered_files;
mod options;
mod output;
mod partial;
mod programs;
mod protocol;
mod show;
mod solve;
mod stats;
mod stress;
mod suite;
mod validate;

pub use command::{main, main_in_host};

pub use crate::sys::ExitOnFailure;
