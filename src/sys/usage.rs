//! What a tested program may use, and what it has used.

use std::time::Duration;

/// The totals of a finished run, with the children that the program waited for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub wall: Duration,
    pub cpu: Duration,
    pub peak_bytes: u64,
    /// Whether `peak_bytes` may be our own size. On Linux a child's peak starts at that of its
    /// parent.
    pub peak_is_upper_bound: bool,
}

/// The state of a running program and its descendants.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Snapshot {
    pub cpu: Duration,
    /// The resident memory now. Pages that the processes share count once.
    pub resident_bytes: u64,
    /// The highest peak of any one process.
    pub peak_bytes: u64,
    /// Whether any thread is running or waiting for a core.
    pub is_runnable: bool,
}

/// The limit on a tested program's stack, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stack {
    /// As much of this as leaves room for threads.
    Lifted(u64),
    /// As much as the system allows. Under glibc, threads then get only 2 MiB each.
    Unlimited,
    Exactly(u64),
}
