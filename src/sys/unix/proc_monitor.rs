//! Looks at a running program and its descendants through Linux's `/proc`.

use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io};

use ahash::AHashMap;

use crate::sys::usage::Snapshot;

/// A process that has ended, or that belongs to another user, reads as empty. Any other failure is
/// our own.
fn unless_gone<T: Default>(read: io::Result<T>) -> io::Result<T> {
    let is_gone =
        |code| [libc::ENOENT, libc::ESRCH, libc::EACCES, libc::EPERM, libc::EINVAL].contains(&code);
    read.or_else(|error| {
        if error.raw_os_error().is_some_and(is_gone) { Ok(T::default()) } else { Err(error) }
    })
}

/// A process's name may be any bytes.
fn read(path: &str) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&unless_gone(fs::read(path))?).into_owned())
}

/// The entries of a folder whose names are numbers.
fn numbers_in(folder: &str) -> io::Result<Vec<i32>> {
    let number = |entry: fs::DirEntry| entry.file_name().to_str()?.parse().ok();
    unless_gone(fs::read_dir(folder).map(|entries| entries.flatten().filter_map(number).collect()))
}

/// A field of `/proc/PID/status` or a file like it, in bytes.
fn memory_field(path: &str, name: &str) -> io::Result<u64> {
    let field =
        |line: &str| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u64>().ok();
    Ok(read(path)?.lines().find_map(field).unwrap_or(0) * 1024)
}

/// The fields of a `stat` file after the command's name. The first is the state, and the second the
/// parent.
fn stat_fields(path: &str) -> io::Result<Vec<String>> {
    Ok(read(path)?
        .rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .map(String::from)
        .collect())
}

/// The size that a child's peak memory starts at. A fork copies no page that a file backs.
pub(super) fn inherited_peak_bytes() -> u64 {
    match memory_field("/proc/self/status", "RssAnon:") {
        Ok(0) | Err(_) => u64::MAX,
        Ok(bytes) => bytes,
    }
}

pub(super) fn children(pid: i32) -> io::Result<Vec<i32>> {
    static KERNEL_LISTS_THEM: LazyLock<bool> =
        LazyLock::new(|| fs::metadata("/proc/thread-self/children").is_ok());
    if !*KERNEL_LISTS_THEM {
        return children_by_scan(pid);
    }
    let mut children = Vec::new();
    for thread in numbers_in(&format!("/proc/{pid}/task"))? {
        let list = read(&format!("/proc/{pid}/task/{thread}/children"))?;
        children.extend(list.split_whitespace().filter_map(|child| child.parse::<i32>().ok()));
    }
    Ok(children)
}

fn children_by_scan(pid: i32) -> io::Result<Vec<i32>> {
    let mut children = Vec::new();
    for other in numbers_in("/proc")? {
        let fields = stat_fields(&format!("/proc/{other}/stat"))?;
        if fields.get(1) == Some(&pid.to_string()) {
            children.push(other);
        }
    }
    Ok(children)
}

pub(super) struct Monitor {
    /// The clock ticks that each process had used itself when it was last seen.
    own_ticks: AHashMap<i32, u64>,
}

impl Monitor {
    pub fn new() -> io::Result<Self> {
        fs::metadata("/proc/self/stat")
            .map_err(|_| io::Error::other("cannot watch processes without /proc"))?;
        Ok(Self { own_ticks: AHashMap::new() })
    }

    pub fn snapshot(&mut self, root: u32, with_memory: bool) -> io::Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        let mut pids = vec![root as i32];
        let mut next = 0;
        let mut ticks = 0;
        while let Some(&pid) = pids.get(next) {
            // The user and system time of the process, and then of the children that it has waited
            // for.
            let fields = stat_fields(&format!("/proc/{pid}/stat"))?;
            let times: Vec<u64> =
                fields.iter().skip(11).take(4).filter_map(|field| field.parse().ok()).collect();
            if let [user, system, ..] = times[..] {
                self.own_ticks.insert(pid, user + system);
                ticks += times.iter().sum::<u64>();
            }
            for thread in numbers_in(&format!("/proc/{pid}/task"))? {
                let fields = stat_fields(&format!("/proc/{pid}/task/{thread}/stat"))?;
                snapshot.is_runnable |=
                    fields.first().is_some_and(|state| state == "R" || state == "D");
            }
            // A process that is adopted during this walk can be listed under two parents.
            let new: Vec<_> =
                children(pid)?.into_iter().filter(|child| !pids.contains(child)).collect();
            pids.extend(new);
            next += 1;
        }
        // A parent that ignores SIGCHLD is not charged for its children, so their own times count
        // too.
        let ticks = ticks.max(self.own_ticks.values().sum());
        snapshot.cpu =
            Duration::from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64);
        for pid in &pids {
            snapshot.peak_bytes =
                snapshot.peak_bytes.max(memory_field(&format!("/proc/{pid}/status"), "VmHWM:")?);
            if with_memory && pids.len() > 1 {
                // The proportional size divides each shared page among the processes that have it.
                snapshot.resident_bytes +=
                    memory_field(&format!("/proc/{pid}/smaps_rollup"), "Pss:")?;
            }
        }
        Ok(snapshot)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_child_with_any_name_is_found_in_both_ways_and_measured() {
        let folder = tempfile::tempdir().unwrap();
        let name = folder.path().join(std::ffi::OsStr::from_bytes(b"a) \xFF"));
        std::os::unix::fs::symlink("/bin/sh", &name).unwrap();
        let mut command = std::process::Command::new(name);
        let mut child =
            command.args(["-c", "read line"]).stdin(std::process::Stdio::piped()).spawn().unwrap();
        for find in [children, children_by_scan] {
            assert!(find(std::process::id() as i32).unwrap().contains(&(child.id() as i32)));
        }
        assert!(Monitor::new().unwrap().snapshot(child.id(), true).unwrap().peak_bytes > 0);
        child.wait().unwrap();
    }
}
