//! Processes, files and quoting on Windows. The quoting is plain text handling, so every system tests it.

#[cfg(windows)]
pub(super) mod files;
#[cfg(windows)]
mod process;
mod quoting;
#[cfg(windows)]
pub(super) mod signals;

#[cfg(windows)]
pub(crate) use {
    process::Child,
    quoting::{join_command, quote_word, split_command},
    signals::report_oversized_files,
};

/// Windows leaves it to the program to expand `*.in`.
#[cfg(windows)]
pub(crate) fn arguments() -> Vec<std::ffi::OsString> {
    wild::args_os().collect()
}
