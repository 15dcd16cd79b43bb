//! The memory cap that all searches of the process share.
//!
//! What one search may hold depends only on the cap, so neither its answer nor its plan depends on the other threads.
//! A search that grows takes a ticket for the next size, and waits if the cap has room for no more of those. Whoever
//! holds a ticket of the last size never waits, so some search always gets on.

use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::budget::{Budget, SolveError};
use crate::sys::{has_memory_for, usable_memory};

/// This much needs no ticket.
const FREE: usize = 2 << 20;
const MOST_FOR_ONE: usize = 1 << 30;

pub(crate) struct MemoryCap {
    /// Two sizes of ticket, each with the number that is left.
    tickets: [(usize, AtomicUsize); 2],
}

impl MemoryCap {
    pub fn new(bytes: usize) -> Self {
        let (quarter, large) = (bytes / 4, (bytes / 4 * 3).min(MOST_FOR_ONE));
        Self {
            tickets: [(large / 32, quarter), (large, 3 * quarter)]
                .map(|(size, share)| (size, (share / size.max(1)).into())),
        }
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
    /// What other parts of the search hold meanwhile.
    pub bytes_elsewhere: usize,
}

impl<'a> Allowance<'a> {
    pub fn new(cap: &'a MemoryCap) -> Self {
        Self { cap, held: 0, bytes_elsewhere: 0 }
    }

    /// Whether the search may hold `bytes`, of which `more` are not yet allocated. Waiting is not charged to it.
    pub fn covers(&mut self, bytes: usize, more: usize, budget: &mut Budget) -> Result<bool, SolveError> {
        let bytes = bytes + self.bytes_elsewhere;
        if bytes > self.cap.tickets[1].0 {
            return Ok(false);
        }
        while bytes > self.held.checked_sub(1).map_or(FREE, |last| self.cap.tickets[last].0) {
            let started = Instant::now();
            if self.cap.tickets[self.held].1.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
            {
                self.held += 1;
            } else {
                std::thread::sleep(Duration::from_millis(2));
                budget.extend(started.elapsed());
                budget.check()?;
            }
        }
        Ok(has_memory_for(more))
    }
}

impl Drop for Allowance<'_> {
    fn drop(&mut self) {
        self.cap.tickets[..self.held].iter().for_each(|(_, left)| _ = left.fetch_add(1, Relaxed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_take_turns_within_the_cap() {
        let (cap, in_use) = (MemoryCap::new(100 << 20), AtomicUsize::new(0));
        let search = || {
            let mut allowance = Allowance::new(&cap);
            let mut covers = |bytes| Budget::unlimited(|budget| allowance.covers(bytes, 0, budget));
            assert!(covers(70 << 20) && !covers(80 << 20));
            assert_eq!(in_use.fetch_add(1, Relaxed), 0);
            std::thread::sleep(Duration::from_millis(5));
            in_use.fetch_sub(1, Relaxed);
        };
        std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(search)));
    }
}
