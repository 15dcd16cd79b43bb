//! Processes, files, signals and shell quoting on Linux and macOS.

pub(crate) mod files;
mod limits;
#[cfg(target_os = "linux")]
mod orphans;
#[cfg(target_os = "linux")]
mod proc_monitor;
mod process;
mod quoting;
pub(super) mod signals;

pub(crate) use limits::{inherited_cause, is_unrunnable, may_be_overflow, stack_bytes};
pub(crate) use process::Child;
pub(crate) use quoting::{join_command, quote_word, shell_syntax_in, split_command};

pub(crate) use signals::report_oversized_files;

pub(crate) fn arguments() -> Vec<std::ffi::OsString> {
    std::env::args_os().collect()
}

pub(crate) fn link_to(original: &std::path::Path, link: &std::path::Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}
