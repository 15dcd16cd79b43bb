//! Processes, files and quoting on Windows. The quoting is plain text handling, so every system tests it.

#[cfg(windows)]
pub(super) mod files;
#[cfg(windows)]
mod process;
mod quoting;

#[cfg(windows)]
pub(crate) use {
    process::Child,
    quoting::{join_command, quote_word, split_command},
};

/// Windows leaves it to the program to expand `*.in`.
#[cfg(windows)]
pub(crate) fn arguments() -> Vec<std::ffi::OsString> {
    wild::args_os().collect()
}

/// Windows has no limit on file size that would end the process.
#[cfg(windows)]
pub(crate) fn report_oversized_files() {}

/// Calls `clean_up` on Ctrl-C or when the console closes, and then ends the process.
#[cfg(windows)]
pub(super) fn on_interrupt(clean_up: fn(&dyn Fn())) {
    let _ = ctrlc::set_handler(move || {
        clean_up(&|| std::process::exit(windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT))
    });
}
