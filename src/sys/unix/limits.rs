//! The resource limits of a tested program, and those that it inherits from us.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sys::capacity::usable_memory;
use crate::sys::memory::address_space_limit;
use crate::sys::usage::Stack;

/// Raises the soft limits that could fail a right program, as far as the hard ones allow.
pub(super) fn lift_own_limits() {
    for resource in [Resource::Nofile, Resource::Cpu, Resource::Fsize, Resource::Nproc] {
        let Rlimit { current, maximum } = getrlimit(resource);
        // Some programs loop over every possible descriptor.
        let wanted = if resource == Resource::Nofile {
            current.map(|now| now.max(maximum.unwrap_or(1024).min(1024)))
        } else {
            maximum
        };
        let _ = setrlimit(resource, Rlimit { current: wanted, maximum });
    }
}

/// glibc reserves the whole stack limit for each thread. The system refuses a reservation that is
/// larger than its memory, and `ulimit -v` counts all of them together.
fn largest_thread_stack() -> u64 {
    const USUAL: usize = 8 << 20;
    const THREADS: usize = 32;
    static LARGEST: LazyLock<usize> = LazyLock::new(|| {
        address_space_limit().map_or(usable_memory() / 2, |limit| limit / THREADS)
    });
    LARGEST.max(USUAL) as u64
}

pub(super) fn stack_limit(stack: Stack) -> io::Result<Rlimit> {
    let maximum = getrlimit(Resource::Stack).maximum;
    match stack {
        Stack::Exactly(bytes) if maximum.is_some_and(|most| most < bytes) => Err(io::Error::other(
            "‹stack-limit› is above the system's hard limit; see `ulimit -Hs`",
        )),
        Stack::Exactly(bytes) => Ok(Rlimit { current: Some(bytes), maximum: Some(bytes) }),
        Stack::Unlimited => Ok(Rlimit { current: maximum, maximum }),
        Stack::Lifted(bytes) => {
            let bytes = bytes.min(largest_thread_stack());
            Ok(Rlimit { current: Some(maximum.map_or(bytes, |most| most.min(bytes))), maximum })
        }
    }
}

/// The bytes of stack that a program gets, unless there is no limit.
pub(crate) fn stack_bytes(stack: Stack) -> Option<u64> {
    stack_limit(stack).ok()?.current
}

/// Whether a program, or the shell that ran it, ended as one with a full stack does.
pub(crate) fn may_be_overflow(status: ExitStatus) -> bool {
    [libc::SIGSEGV, libc::SIGBUS]
        .iter()
        .any(|&signal| status.signal() == Some(signal) || status.code() == Some(128 + signal))
}

/// Names the limit of ours that ended a program, if one did.
pub(crate) fn inherited_cause(status: ExitStatus, cpu: Duration) -> Option<&'static str> {
    let most_seconds =
        getrlimit(Resource::Cpu).current.map_or(f64::INFINITY, |seconds| seconds as f64);
    match status.signal().or(status.code().map(|code| code - 128))? {
        // The kernel holds a program to the limit by clock ticks, which on a busy machine count far
        // more than it used.
        libc::SIGXCPU | libc::SIGKILL if cpu.as_secs_f64() > 0.5 * most_seconds => {
            Some("ulimit -t")
        }
        libc::SIGXFSZ if getrlimit(Resource::Fsize).current.is_some() => Some("ulimit -f"),
        _ => None,
    }
}

/// Whether a program cannot be started through its own fault, and not for lack of a resource.
pub(crate) fn is_unrunnable(error: &io::Error) -> bool {
    let codes = [
        libc::ENOENT,
        libc::EACCES,
        libc::EPERM,
        libc::ENOEXEC,
        libc::ENOTDIR,
        libc::EISDIR,
        libc::ELOOP,
        libc::ENAMETOOLONG,
    ];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}
