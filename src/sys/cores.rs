//! Gives each thread of a full pool a core of its own.
//!
//! Linux often starts two new threads on one core and leaves them there for several milliseconds, while
//! another core idles. That is a large part of a short run.

use std::thread::JoinHandle;

/// The cores that this thread may run on. Empty where they cannot be told or chosen.
pub(crate) fn allowed_cores() -> Vec<usize> {
    #[cfg(target_os = "linux")]
    if let Ok(set) = rustix::thread::sched_getaffinity(None) {
        return (0..rustix::thread::CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect();
    }
    Vec::new()
}

/// Binds a thread to one of [`allowed_cores`]. It is done from outside, as the thread may be waiting
/// for a turn.
#[allow(unsafe_code)]
pub(crate) fn bind_to_core(thread: &JoinHandle<()>, core: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: all zeros is the empty set, `core` came out of a set of this size, and the handle keeps
    // the thread's identifier valid.
    unsafe {
        use std::os::unix::thread::JoinHandleExt;
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(core, &mut set);
        libc::pthread_setaffinity_np(thread.as_pthread_t() as libc::pthread_t, size_of_val(&set), &set);
    }
    let _ = (thread, core);
}
