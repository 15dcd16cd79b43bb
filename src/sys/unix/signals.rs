//! The signal handling that does not depend on what is running.

use crate::sys::cleanup::is_ignored;

/// Makes a write beyond `ulimit -f` fail as one to a full disk does, where it would kill the process.
pub(crate) fn report_oversized_files() {
    // A child would inherit an ignored signal, but a handler ends at `exec`.
    if !is_ignored(libc::SIGXFSZ) {
        let _ = signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default());
    }
}
