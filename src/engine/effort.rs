//! What a solver may spend on one scenario, and what it has spent.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Workers;

/// Why a scenario gets no answer.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    OutOfTime,
    /// The run has ended, and nobody waits for the answer.
    Cancelled,
    /// The task has something against the scenario.
    Refused(Box<str>),
}

/// A solver's account for one scenario.
#[derive(Clone, Debug)]
pub(crate) struct Effort<'a> {
    /// States expanded: a measure of work that does not depend on the machine.
    pub states: u64,
    /// Threads that may help with a hard scenario.
    pub workers: &'a Workers,
    cancelled: &'a AtomicBool,
    deadline: Option<Instant>,
}

impl<'a> Effort<'a> {
    #[inline]
    pub fn new(workers: &'a Workers, cancelled: &'a AtomicBool, limit: Option<Duration>) -> Self {
        Self {
            states: 0,
            workers,
            cancelled,
            deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
        }
    }

    /// Runs `work` on this thread alone, with no limit.
    pub fn unlimited<T>(work: impl FnOnce(&mut Effort) -> Result<T, Halt>) -> T {
        static NEVER: AtomicBool = AtomicBool::new(false);
        work(&mut Effort::new(Workers::serial(), &NEVER, None)).expect("nothing halts an unlimited search")
    }

    /// Solvers call this every so often, and give up if it fails.
    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Halt::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Halt::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Gives back time that went to other scenarios.
    pub fn refund(&mut self, time: Duration) {
        self.deadline = self.deadline.and_then(|deadline| deadline.checked_add(time));
    }
}
