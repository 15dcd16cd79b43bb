//! Looks at a running program and its descendants, on systems with no `/proc`.

use std::io;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::usage::Snapshot;

/// Listing every process is slow, so new descendants are looked for only this often.
const LISTING_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Monitor {
    system: System,
    /// The program comes first.
    family: Vec<Pid>,
    listed: Instant,
}

impl Monitor {
    pub fn new() -> io::Result<Self> {
        let system = System::new()
            .map_err(|error| io::Error::other(format!("cannot watch processes: {error}")))?;
        Ok(Self { system, family: Vec::new(), listed: Instant::now() })
    }

    pub fn snapshot(&mut self, root: u32, _with_memory: bool) -> io::Result<Snapshot> {
        if self.family.is_empty() {
            self.family.push(Pid::from_u32(root));
        }
        if self.listed.elapsed() >= LISTING_INTERVAL {
            self.find_descendants();
        }
        let wanted = ProcessRefreshKind::nothing().with_memory().with_cpu();
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&self.family),
            true,
            wanted,
        );
        let mut snapshot = Snapshot::default();
        for process in self.family.iter().filter_map(|&pid| self.system.process(pid)) {
            snapshot.cpu += Duration::from_millis(process.accumulated_cpu_time());
            snapshot.resident_bytes += process.memory();
            snapshot.peak_bytes = snapshot.peak_bytes.max(process.memory());
        }
        Ok(snapshot)
    }

    fn find_descendants(&mut self) {
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            ProcessRefreshKind::nothing(),
        );
        // An orphan has lost its parent, but is still in the program's group.
        #[cfg(unix)]
        for pid in self.system.processes().keys() {
            let group =
                rustix::process::getpgid(rustix::process::Pid::from_raw(pid.as_u32() as i32));
            if group.is_ok_and(|leader| leader.as_raw_pid() as u32 == self.family[0].as_u32())
                && !self.family.contains(pid)
            {
                self.family.push(*pid);
            }
        }
        let mut next = 0;
        while let Some(&parent) = self.family.get(next) {
            // An older process that names this parent belonged to an earlier owner of the number.
            let born = self.system.process(parent).map_or(u64::MAX, sysinfo::Process::start_time);
            for (pid, process) in self.system.processes() {
                if process.parent() == Some(parent)
                    && process.start_time() >= born
                    && !self.family.contains(pid)
                {
                    self.family.push(*pid);
                }
            }
            next += 1;
        }
        self.listed = Instant::now();
    }
}
