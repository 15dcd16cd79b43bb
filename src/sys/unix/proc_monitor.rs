//! Looks at a running program and its descendants through Linux's `/proc`.

use std::fs;
use std::time::Duration;

use crate::sys::usage::Snapshot;

/// A field of `/proc/PID/status` or a file like it, in bytes.
fn memory_field(path: &str, name: &str) -> u64 {
    let text = fs::read_to_string(path).unwrap_or_default();
    let field =
        text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u64>().ok());
    field.unwrap_or(0) * 1024
}

/// The fields of a `stat` file after the command's name. The first is the state.
fn stat_fields(path: &str) -> Vec<String> {
    let text = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    text.rsplit(')').next().unwrap_or_default().split_whitespace().map(String::from).collect()
}

/// The size that a child's peak memory starts at.
pub(super) fn inherited_peak_bytes() -> u64 {
    memory_field("/proc/self/status", "VmRSS:")
}

/// It has the interface that other systems need.
pub(super) struct Monitor;

impl Monitor {
    pub fn new() -> std::io::Result<Self> {
        fs::metadata("/proc/self/stat")
            .map(|_| Self)
            .map_err(|_| std::io::Error::other("cannot watch processes without /proc"))
    }

    pub fn snapshot(&mut self, root: u32, with_memory: bool) -> Snapshot {
        snapshot(root, with_memory)
    }
}

fn snapshot(root: u32, with_memory: bool) -> Snapshot {
    let (mut snapshot, mut pids, mut next, mut ticks) = (Snapshot::default(), vec![root.to_string()], 0, 0);
    while let Some(pid) = pids.get(next).cloned() {
        // The user and system time of the process, and of the children that it has waited for.
        let times = stat_fields(&format!("/proc/{pid}/stat")).into_iter().skip(11).take(4);
        ticks += times.filter_map(|field| field.parse::<u64>().ok()).sum::<u64>();
        for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let folder = thread.path().display().to_string();
            snapshot.is_runnable |=
                stat_fields(&format!("{folder}/stat")).first().is_some_and(|it| it == "R" || it == "D");
            let children = fs::read_to_string(format!("{folder}/children")).unwrap_or_default();
            pids.extend(children.split_whitespace().map(String::from));
        }
        next += 1;
    }
    snapshot.cpu = Duration::from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64);
    for pid in &pids {
        snapshot.peak_bytes = snapshot.peak_bytes.max(memory_field(&format!("/proc/{pid}/status"), "VmHWM:"));
        if with_memory && pids.len() > 1 {
            // The proportional size divides each shared page among the processes that have it.
            snapshot.resident_bytes += memory_field(&format!("/proc/{pid}/smaps_rollup"), "Pss:");
        }
    }
    snapshot
}
