//! Cleans up when a signal ends the program: kills its process groups, and removes its unfinished files.
#![allow(unsafe_code)]

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

pub(super) struct Cleanup {
    pub groups: Vec<Pid>,
    pub files: Vec<PathBuf>,
}

/// The list of what to clean up. Hold it while making such a thing, and no signal can come in between.
pub(super) fn cleanup() -> MutexGuard<'static, Cleanup> {
    static LEFTOVERS: Mutex<Cleanup> = Mutex::new(Cleanup { groups: Vec::new(), files: Vec::new() });
    static WATCH: Once = Once::new();
    let lock = || LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner);
    WATCH.call_once(|| {
        // Under `nohup` a hang-up must stay harmless.
        let wanted = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
        let Ok(mut signals) = Signals::new(wanted) else { return };
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let cleanup = lock();
                cleanup.groups.iter().for_each(|&group| _ = kill_process_group(group, Signal::KILL));
                cleanup.files.iter().for_each(|file| _ = std::fs::remove_file(file));
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
    lock()
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes a write beyond `ulimit -f` fail as one to a full disk does, where it would kill the process.
pub(crate) fn report_oversized_files() {
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
