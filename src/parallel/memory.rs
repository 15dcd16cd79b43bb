//! The memory cap that all searches of the process share.
//!
//! What one search may hold depends only on the cap, so neither its answer nor its plan depends on
//! the other threads. A search that grows takes a ticket for the next size, and waits if the cap
//! has room for no more of those. Whoever holds a ticket of the last size never waits, so some
//! search always gets on.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::budget::{Budget, SolveError};
use crate::sys::usable_memory;

/// This much needs no ticket.
const FREE: usize = 2 << 20;
const MOST_FOR_ONE: usize = 1 << 30;

pub(crate) struct MemoryCap {
    /// The small tickets, and the large ones.
    tickets: [Tickets; 2],
}

struct Tickets {
    bytes: usize,
    count: u32,
    /// The process that holds tickets in the high half, and how many it holds in the low one. A
    /// forked child has none of its parent's threads, so nobody there would ever give the parent's
    /// tickets back.
    taken: AtomicU64,
}

impl Tickets {
    fn take(&self) -> bool {
        let process = u64::from(std::process::id());
        let one_more = |taken: u64| {
            let held = if taken >> 32 == process { taken as u32 } else { 0 };
            (held < self.count).then(|| (process << 32) | u64::from(held + 1))
        };
        self.taken.try_update(Relaxed, Relaxed, one_more).is_ok()
    }
}

impl MemoryCap {
    pub fn new(bytes: usize) -> Self {
        let quarter = bytes / 4;
        let large = (3 * quarter).min(MOST_FOR_ONE);
        let tickets = |(bytes, share): (usize, usize)| Tickets {
            bytes,
            count: (share / bytes.max(1)) as u32,
            taken: 0.into(),
        };
        Self { tickets: [(large / 32, quarter), (large, 3 * quarter)].map(tickets) }
    }

    /// Half of the memory that the process may use.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<MemoryCap> = LazyLock::new(|| MemoryCap::new(usable_memory() / 2));
        &SHARED
    }
}

/// The tickets of one search.
pub(crate) struct Allowance<'a> {
    cap: &'a MemoryCap,
    held: usize,
}

impl<'a> Allowance<'a> {
    pub fn new(cap: &'a MemoryCap) -> Self {
        Self { cap, held: 0 }
    }

    /// The most that the search may ever hold.
    pub fn limit(&self) -> usize {
        self.cap.tickets[1].bytes
    }

    /// Waits until the search may hold this many bytes, up to its limit. The time is not charged to
    /// it.
    pub fn reserve(&mut self, bytes: usize, budget: &mut Budget) -> Result<(), SolveError> {
        let bytes = bytes.min(self.limit());
        while bytes > self.held.checked_sub(1).map_or(FREE, |last| self.cap.tickets[last].bytes) {
            let started = Instant::now();
            if self.cap.tickets[self.held].take() {
                self.held += 1;
            } else {
                std::thread::sleep(Duration::from_millis(2));
                budget.extend(started.elapsed());
                budget.check()?;
            }
        }
        Ok(())
    }
}

impl Drop for Allowance<'_> {
    fn drop(&mut self) {
        for tickets in &self.cap.tickets[..self.held] {
            tickets.taken.fetch_sub(1, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tickets_that_another_process_took_are_free() {
        let parent = u64::from(std::process::id() ^ 1);
        let tickets = Tickets { bytes: 1, count: 1, taken: ((parent << 32) | 1).into() };
        assert!(tickets.take() && !tickets.take());
    }

    #[test]
    fn searches_take_turns_within_the_cap() {
        let cap = MemoryCap::new(100 << 20);
        let in_use = AtomicU64::new(0);
        let search = || {
            let mut allowance = Allowance::new(&cap);
            assert_eq!(allowance.limit(), 75 << 20);
            Budget::unlimited(|budget| allowance.reserve(70 << 20, budget));
            assert_eq!(in_use.fetch_add(1, Relaxed), 0);
            std::thread::sleep(Duration::from_millis(5));
            in_use.fetch_sub(1, Relaxed);
        };
        std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(search)));
    }
}
