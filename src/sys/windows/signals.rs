//! What Windows has in place of signals.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

type CleanUp = fn(&dyn Fn());

/// Calls `clean_up` on Ctrl-C or when the console closes, and gives it the function that ends the
/// process.
pub(in crate::sys) fn on_interrupt(clean_up: CleanUp) {
    static CLEAN_UP: OnceLock<CleanUp> = OnceLock::new();

    // A closing console ends the process as soon as the handler returns, so the handler does the
    // work itself.
    extern "system" fn handle(_event: u32) -> i32 {
        if let Some(clean_up) = CLEAN_UP.get() {
            clean_up(&|| std::process::exit(STATUS_CONTROL_C_EXIT));
        }
        0
    }

    CLEAN_UP.get_or_init(|| clean_up);
    // SAFETY: the handler has the right signature, and Windows runs it on an ordinary thread of its
    // own.
    unsafe { SetConsoleCtrlHandler(Some(handle), 1) };
}

/// Windows has no limit on file size that would end the process.
pub(crate) fn report_oversized_files() {}
