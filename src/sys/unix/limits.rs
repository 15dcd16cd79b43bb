//! The resource limits of a tested program, and those that it inherits from us.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sys::memory::is_address_space_limited;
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

pub(super) fn stack_limit(stack: Stack) -> io::Result<Rlimit> {
    let maximum = getrlimit(Resource::Stack).maximum;
    match stack {
        Stack::Exactly(bytes) if maximum.is_some_and(|most| most < bytes) => {
            Err(io::Error::other("--stack-limit is above the system's hard limit; see `ulimit -Hs`"))
        }
        Stack::Exactly(bytes) => Ok(Rlimit { current: Some(bytes), maximum: Some(bytes) }),
        // glibc reserves a finite limit in full for each thread, which `ulimit -v` would count.
        Stack::Lifted(_) if is_address_space_limited() => Ok(Rlimit { current: maximum, maximum }),
        Stack::Lifted(bytes) => {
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
    let most_seconds = getrlimit(Resource::Cpu).current.map_or(f64::INFINITY, |seconds| seconds as f64);
    match status.signal().or(status.code().map(|code| code - 128))? {
        libc::SIGXCPU | libc::SIGKILL if cpu.as_secs_f64() > 0.9 * most_seconds => Some("ulimit -t"),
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
