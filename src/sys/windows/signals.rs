//! What Windows has in place of signals.

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;

/// Calls `clean_up` on Ctrl-C or when the console closes, and gives it the function that ends the process.
pub(in crate::sys) fn on_interrupt(clean_up: fn(&dyn Fn())) {
    let _ = ctrlc::set_handler(move || clean_up(&|| std::process::exit(STATUS_CONTROL_C_EXIT)));
}

/// Windows has no limit on file size that would end the process.
pub(crate) fn report_oversized_files() {}
