//! Holds a running program to its limits.

use std::io;
use std::time::{Duration, Instant};

use super::verdict::RunLimits;
use crate::sys::{Child, Snapshot};

const INTERVAL: Duration = Duration::from_millis(10);

/// One look shows at most this much idleness. We look later than that only on a busy machine,
/// where the program may have waited for a core in between.
const MOST_IDLE_PER_LOOK: Duration = Duration::from_millis(30);

/// A program that seems runnable is stopped once it has used no CPU time for this many times the
/// limit on wall time.
const STALLED_FACTOR: u32 = 20;

/// What has been seen of a program while it ran.
#[derive(Default)]
pub(super) struct Watch {
    pub cpu: Duration,
    pub peak_bytes: u64,
    idle: Duration,
    /// The time since its CPU time last grew.
    stalled: Duration,
    last_resident_bytes: u64,
}

impl Watch {
    /// Returns when the program ends or passes a limit, or when `must_stop` holds.
    pub fn until_end(
        child: &mut Child,
        limits: RunLimits,
        must_stop: &dyn Fn() -> bool,
    ) -> io::Result<Self> {
        let mut watch = Self::default();
        let started = Instant::now();
        let mut last_look = started;
        // The first looks come sooner, so that a short run has its memory sampled too.
        while !child.has_ended(started.elapsed().min(INTERVAL)) && !must_stop() {
            let snapshot = child.snapshot(limits.memory_bytes.is_some())?;
            let now = Instant::now();
            watch.add(&snapshot, now - last_look);
            last_look = now;
            if watch.is_past_any_limit(limits) {
                break;
            }
        }
        Ok(watch)
    }

    fn add(&mut self, snapshot: &Snapshot, interval: Duration) {
        let worked = snapshot.cpu.saturating_sub(self.cpu);
        if !snapshot.is_runnable {
            self.idle += interval.saturating_sub(worked).min(MOST_IDLE_PER_LOOK);
        }
        self.stalled = if worked.is_zero() { self.stalled + interval } else { Duration::ZERO };
        self.cpu += worked;
        // A fresh fork counts twice, so the lower of two samples is taken.
        let resident_bytes = snapshot.resident_bytes.min(self.last_resident_bytes);
        self.last_resident_bytes = snapshot.resident_bytes;
        self.peak_bytes = self.peak_bytes.max(snapshot.peak_bytes).max(resident_bytes);
    }

    pub fn is_past_wall_limit(&self, limits: RunLimits) -> bool {
        let counted = if limits.counts_idle_time { self.idle + self.cpu } else { self.idle };
        counted > limits.wall() || self.stalled > limits.wall().saturating_mul(STALLED_FACTOR)
    }

    fn is_past_any_limit(&self, limits: RunLimits) -> bool {
        let is_over_memory = limits.memory_bytes.is_some_and(|limit| self.peak_bytes > limit);
        self.cpu > limits.cpu || is_over_memory || self.is_past_wall_limit(limits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The whole seconds until a program is stopped. It gets this share of a core, and we look this
    /// often.
    fn seconds_until_stopped(
        limits: RunLimits,
        share: f64,
        is_runnable: bool,
        interval: Duration,
    ) -> u64 {
        let mut watch = Watch::default();
        let mut elapsed = Duration::ZERO;
        while !watch.is_past_any_limit(limits) {
            elapsed += interval;
            let snapshot =
                Snapshot { cpu: elapsed.mul_f64(share), is_runnable, ..Snapshot::default() };
            watch.add(&snapshot, interval);
        }
        elapsed.as_secs()
    }

    #[test]
    fn waiting_for_a_core_is_never_charged() {
        let limits = RunLimits::of_cpu(SECOND);
        assert_eq!(seconds_until_stopped(limits, 1.0, true, INTERVAL), 1);
        assert_eq!(seconds_until_stopped(limits, 1.0 / 80.0, true, INTERVAL), 80);
        // A late look that finds the program asleep says little about the time before it.
        assert!(seconds_until_stopped(limits, 0.0, false, SECOND) > 20);
    }

    #[test]
    fn a_program_that_sleeps_or_is_stuck_is_stopped() {
        let limits = RunLimits::of_cpu(SECOND);
        assert_eq!(seconds_until_stopped(limits, 0.0, false, INTERVAL), 2);
        assert_eq!(seconds_until_stopped(limits, 0.0, true, INTERVAL), 40);
    }

    #[test]
    fn a_tool_gets_its_time_once_whether_it_works_or_sleeps() {
        for share in [0.0, 0.5, 1.0] {
            assert_eq!(
                seconds_until_stopped(RunLimits::of_tool(30 * SECOND), share, false, INTERVAL),
                30
            );
        }
    }
}
