//! Signals.

/// Calls `clean_up` on a signal to stop, and gives it the function that ends the process.
pub(in crate::sys) fn on_interrupt(clean_up: fn(&dyn Fn())) {
    // A signal that we inherited as ignored, as under `nohup`, stays ignored.
    let wanted = [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT, libc::SIGHUP]
        .into_iter()
        .filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            clean_up(&|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
}

#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the
    // current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes a write beyond `ulimit -f` fail as one to a full disk does, where it would kill the
/// process.
pub(crate) fn report_oversized_files() {
    // A child would inherit an ignored signal, but a handler ends at `exec`.
    if !is_ignored(libc::SIGXFSZ) {
        let _ = signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default());
    }
}
