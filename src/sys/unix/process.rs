//! A child process in a group of its own, so that it can be ended along with all that it started.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Once;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::limits::{lift_own_limits, stack_limit};
#[cfg(target_os = "linux")]
use super::orphans::{Family, adopt_orphans};
#[cfg(target_os = "linux")]
use super::proc_monitor::{Monitor, inherited_peak_bytes};
use crate::sys::cleanup::Cleanup;
#[cfg(not(target_os = "linux"))]
use crate::sys::monitor::Monitor;
use crate::sys::usage::{Snapshot, Stack, Usage};

/// Only Linux starts a child's peak memory at that of its parent.
#[cfg(not(target_os = "linux"))]
fn inherited_peak_bytes() -> u64 {
    0
}

/// A running program. [`Child::finish`] must be called on it.
pub(crate) struct Child {
    pid: Pid,
    monitor: Monitor,
    cleanup_id: u64,
    inherited_bytes: u64,
    started: Instant,
    exits: Receiver<Instant>,
    ended: Option<Instant>,
}

impl Child {
    /// Readies this process to run programs. Call it before opening their files and pipes, which a
    /// low soft limit may not allow.
    pub fn prepare_parent() {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(|| {
            lift_own_limits();
            // While this signal is ignored, the system reaps our children and their status is lost.
            // SAFETY: restoring a default action runs no code.
            unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
        });
    }

    /// Takes the command, so that our copies of its streams are closed on return.
    pub fn spawn(mut command: Command, stack: Stack) -> io::Result<Self> {
        let stack = stack_limit(stack)?;
        let prepare = move || {
            let _ = rustix::process::setrlimit(
                Resource::Core,
                Rlimit { current: Some(0), maximum: Some(0) },
            );
            let _ = rustix::process::setrlimit(Resource::Stack, stack);
            #[cfg(target_os = "linux")]
            {
                let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
                adopt_orphans();
            }
            Ok(())
        };
        // SAFETY: `prepare` makes bare system calls and allocates nothing, as code after a fork
        // must. The fork has a further use: `posix_spawn` would count our own peak memory as the
        // child's.
        unsafe { command.pre_exec(prepare) };

        #[cfg(target_os = "linux")]
        let mut family = Family::lock();
        #[cfg(target_os = "linux")]
        let members = family.members()?;
        let monitor = Monitor::new()?;
        let mut cleanup = Cleanup::lock();
        let bytes_before = inherited_peak_bytes();
        let started = Instant::now();
        let pid = Pid::from_child(&command.process_group(0).spawn()?);
        let cleanup_id =
            cleanup.add(move || _ = rustix::process::kill_process_group(pid, Signal::KILL));
        drop(cleanup);
        #[cfg(target_os = "linux")]
        {
            members.push(pid.as_raw_pid());
            drop(family);
        }

        let (report, exits) = bounded(1);
        // It is left unreaped, so that its number cannot go to another process before its group is
        // killed.
        let watch = move || {
            let wait = || {
                rustix::process::waitid(
                    WaitId::Pid(pid),
                    WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
                )
            };
            let _ = rustix::io::retry_on_intr(wait);
            let _ = report.send(Instant::now());
        };
        let watcher = std::thread::Builder::new().spawn(watch);
        // The child touches some pages before its `exec`, and the kernel's counts of pages lag a
        // little.
        let inherited_bytes = bytes_before.max(inherited_peak_bytes()).saturating_add(2 << 20);

        let child = Self { pid, monitor, cleanup_id, inherited_bytes, started, exits, ended: None };
        match watcher {
            Ok(_) => Ok(child),
            Err(error) => child.finish().and(Err(error)),
        }
    }

    /// Waits for at most `timeout`, and returns whether the program has ended.
    pub fn has_ended(&mut self, timeout: Duration) -> bool {
        self.ended = self.ended.or_else(|| self.exits.recv_timeout(timeout).ok());
        self.ended.is_some()
    }

    pub fn snapshot(&mut self, with_memory: bool) -> io::Result<Snapshot> {
        self.monitor.snapshot(self.pid.as_raw_nonzero().get().unsigned_abs(), with_memory)
    }

    /// Kills whatever the program has left running, and collects the program's status.
    pub fn finish(self) -> io::Result<(ExitStatus, Usage)> {
        let wall = self.ended.unwrap_or_else(Instant::now) - self.started;
        let _ = rustix::process::kill_process_group(self.pid, Signal::KILL);
        // The program itself may have left its group.
        let _ = rustix::process::kill_process(self.pid, Signal::KILL);
        Cleanup::lock().remove(self.cleanup_id);

        let (status, mut usage) = reap(self.pid)?;
        #[cfg(target_os = "linux")]
        {
            let mut family = Family::lock();
            family.members()?.retain(|&member| member != self.pid.as_raw_pid());
            // Killing an orphan makes orphans of its children.
            while let orphans = family.kill_orphans()?
                && !orphans.is_empty()
            {
                for (orphan, group) in orphans {
                    let (_, used) = reap(orphan)?;
                    // An orphan in another group may belong to a program that has ended on another
                    // thread.
                    if group == self.pid {
                        usage.cpu += used.cpu;
                        usage.peak_bytes = usage.peak_bytes.max(used.peak_bytes);
                    }
                }
            }
        }
        usage.wall = wall;
        usage.peak_is_upper_bound = usage.peak_bytes <= self.inherited_bytes;
        Ok((status, usage))
    }
}

/// Waits for a child to end, and returns its status, CPU time and peak memory.
fn reap(pid: Pid) -> io::Result<(ExitStatus, Usage)> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the right types.
    while unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let peak_bytes = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Ok((ExitStatus::from_raw(status), Usage { cpu, peak_bytes, ..Usage::default() }))
}
