//! How much memory the process may use.

use std::fs::read_to_string;
use std::path::Path;

/// Assumed where the system does not say.
const USUAL: usize = 4 << 30;

#[cfg(target_os = "linux")]
fn machine_memory() -> Option<usize> {
    read_to_string("/proc/meminfo")
        .ok()?
        .split_whitespace()
        .nth(1)?
        .parse::<usize>()
        .ok()?
        .checked_mul(1024)
}

#[cfg(not(target_os = "linux"))]
fn machine_memory() -> Option<usize> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    usize::try_from(system.total_memory()).ok().filter(|&bytes| bytes > 0)
}

/// The least of the machine's memory, the limits of the process's control groups, and `ulimit -v`.
pub(crate) fn usable_memory() -> usize {
    let machine = machine_memory().unwrap_or(USUAL);
    let groups = group_limit(
        &read_to_string("/proc/self/cgroup").unwrap_or_default(),
        Path::new("/sys/fs/cgroup"),
    );
    [groups, super::memory::address_space_limit()].into_iter().flatten().fold(machine, usize::min)
}

/// The lowest limit of the listed groups and their ancestors, under either version of cgroups.
fn group_limit(list: &str, root: &Path) -> Option<usize> {
    let limit = |line: &str| {
        let (folder, file, group) = match line.split_once(':')?.1.split_once(':')? {
            ("", group) => ("", "memory.max", group),
            ("memory", group) => ("memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group: &Path| {
            read_to_string(root.join(folder).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    list.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_group_or_an_ancestor_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/step/memory.max", "max\n"),
            ("job/memory.max", "5000\n"),
            ("memory/memory.limit_in_bytes", "70\n"),
        ] {
            std::fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(file), text).unwrap();
        }
        assert_eq!(group_limit("0::/job/step\n", root.path()), Some(5000));
        assert_eq!(group_limit("3:cpu:/job\n2:memory:/container\n", root.path()), Some(70));
        assert_eq!(group_limit("0::/\n", root.path()), None);
    }
}
