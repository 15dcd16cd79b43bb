//! A child process in a group of its own, so that it can be ended along with all that it started.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::interrupt::cleanup;

/// What a process used, with the children that it waited for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

/// A running program. [`Child::finish`] must be called on it.
pub(crate) struct Child {
    pid: Pid,
    started: Instant,
    exits: Receiver<Instant>,
    ended: Option<Instant>,
}

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let prepare = || {
            let _ = rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
            #[cfg(target_os = "linux")]
            let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
            Ok(())
        };
        // SAFETY: `prepare` makes two bare system calls and allocates nothing, as code after a fork must.
        // The fork has a further use: `posix_spawn` would count our own peak memory as the child's.
        unsafe { command.pre_exec(prepare) };

        let mut cleanup = cleanup();
        let started = Instant::now();
        let pid = Pid::from_child(&command.process_group(0).spawn()?);
        cleanup.groups.push(pid);
        drop(cleanup);

        let (report, exits) = bounded(1);
        let child = Self { pid, started, exits, ended: None };
        // It is left unreaped, so that its number cannot go to another process before its group is killed.
        let watch = move || {
            let wait =
                || rustix::process::waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            let _ = rustix::io::retry_on_intr(wait);
            let _ = report.send(Instant::now());
        };
        match std::thread::Builder::new().spawn(watch) {
            Ok(_) => Ok(child),
            Err(error) => child.finish().and(Err(error)),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Waits for at most `timeout`, and returns whether the program has ended.
    pub fn has_ended(&mut self, timeout: Duration) -> bool {
        self.ended = self.ended.or_else(|| self.exits.recv_timeout(timeout).ok());
        self.ended.is_some()
    }

    /// The memory that the program and its descendants hold now. 0 where there is no `/proc`.
    pub fn resident_bytes(&self) -> u64 {
        let (mut pages, mut pending) = (0, vec![self.pid.as_raw_nonzero().to_string()]);
        while let Some(pid) = pending.pop() {
            let sizes = std::fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
            pages += sizes.split(' ').nth(1).and_then(|resident| resident.parse::<u64>().ok()).unwrap_or(0);
            for thread in std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
                let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                pending.extend(children.split_whitespace().map(String::from));
            }
        }
        pages * rustix::param::page_size() as u64
    }

    /// Kills whatever is left of the group, and collects the program's status.
    pub fn finish(self) -> io::Result<(ExitStatus, Usage)> {
        let wall = self.ended.unwrap_or_else(Instant::now) - self.started;
        let _ = rustix::process::kill_process_group(self.pid, Signal::KILL);
        // The program itself may have left its group.
        let _ = rustix::process::kill_process(self.pid, Signal::KILL);
        cleanup().groups.retain(|&group| group != self.pid);

        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to live values of the right types.
        while unsafe { libc::wait4(self.pid.as_raw_nonzero().get(), &mut status, 0, &mut usage) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        let peak_bytes = usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
        Ok((
            ExitStatus::from_raw(status),
            Usage { wall, cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_bytes },
        ))
    }
}
