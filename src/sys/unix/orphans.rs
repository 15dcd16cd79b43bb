//! Keeps hold of the processes that a tested program leaves behind. Only Linux allows that.
//!
//! A running program is a subreaper, so a descendant whose parent ends becomes its child and is
//! still watched. We are one too, so whatever is left when the program ends becomes our child, in
//! whichever group or session it is.

use std::io;
use std::sync::{Mutex, MutexGuard};

use rustix::process::{Pid, Signal, getpgid, getpgrp, getpid, kill_process, set_child_subreaper};

use super::proc_monitor::children;
use crate::sys::lock::locked;

/// Our children that are not orphans: the running programs, and any that we had before the first.
pub(super) struct Family(Option<Vec<i32>>);

impl Family {
    /// Hold the lock while starting a program, so that it is never taken for an orphan.
    pub fn lock() -> MutexGuard<'static, Self> {
        static FAMILY: Mutex<Family> = Mutex::new(Family(None));
        locked(&FAMILY)
    }

    pub fn members(&mut self) -> io::Result<&mut Vec<i32>> {
        if self.0.is_none() {
            self.0 = Some(children(getpid().as_raw_pid())?);
            adopt_orphans();
        }
        Ok(self.0.get_or_insert_default())
    }

    /// Kills the orphans that are our children now, and returns each with its group. The caller
    /// must reap them.
    pub fn kill_orphans(&mut self) -> io::Result<Vec<(Pid, Pid)>> {
        let mut pids = children(getpid().as_raw_pid())?;
        let members = self.members()?;
        pids.retain(|pid| !members.contains(pid));
        let with_group = |pid| Some((Pid::from_raw(pid)?, getpgid(Pid::from_raw(pid)).ok()?));
        // No tested program is in our own group.
        let orphans =
            pids.into_iter().filter_map(with_group).filter(|&(_, group)| group != getpgrp());
        Ok(orphans.filter(|&(pid, _)| kill_process(pid, Signal::KILL).is_ok()).collect())
    }
}

/// Makes the calling process the parent of its orphaned descendants. That lasts through `exec`.
pub(super) fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}
