//! The time that a solver may spend on one scenario, and the work that it has done.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::pool::Pool;
use crate::error::Error;
use crate::sys::out_of_memory;

/// Why a scenario gets no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SolveError {
    TimeLimit,
    OutOfMemory,
    /// The run has ended, so the answer is no longer needed.
    Cancelled,
    /// The scenario is past a limit, or breaks a rule that the task checks. The text says which.
    Refused(Box<str>),
}

/// A scenario's deadline, threads and work count.
#[derive(Clone)]
pub(crate) struct Budget<'a> {
    /// States expanded: a measure of work that does not depend on the machine.
    pub states: u64,
    /// Threads that may help with a hard scenario.
    pub pool: &'a Pool,
    cancelled: &'a AtomicBool,
    deadline: Option<Instant>,
}

impl<'a> Budget<'a> {
    #[inline]
    pub fn new(pool: &'a Pool, limit: Option<Duration>) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { states: 0, pool, cancelled: &NEVER, deadline }
    }

    /// Makes [`Budget::check`] fail once `cancelled` is set.
    #[inline]
    pub fn cancelled_by(self, cancelled: &'a AtomicBool) -> Self {
        Self { cancelled, ..self }
    }

    /// Runs `work` on this thread alone, with no time limit.
    pub fn unlimited<T>(work: impl FnOnce(&mut Budget) -> Result<T, SolveError>) -> T {
        work(&mut Budget::new(Pool::serial(), None)).unwrap_or_else(|error| match error {
            SolveError::OutOfMemory => out_of_memory(),
            other => panic!("a search with no time limit failed: {other:?}"),
        })
    }

    /// Runs `work` on this thread alone, for one of the library's time-limited methods.
    pub fn within<T>(
        limit: Duration,
        work: impl FnOnce(&mut Budget) -> Result<T, SolveError>,
    ) -> Result<T, Error> {
        work(&mut Budget::new(Pool::serial(), Some(limit)))
            .map_err(|error| Error::Unsolved(error.describe(Some(limit))))
    }

    /// Solvers call this regularly, and give up if it fails.
    #[inline]
    pub fn check(&self) -> Result<(), SolveError> {
        if self.cancelled.load(Relaxed) {
            Err(SolveError::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(SolveError::TimeLimit)
        } else {
            Ok(())
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Moves the deadline by time that this thread spent on other scenarios.
    pub fn extend(&mut self, time: Duration) {
        self.deadline = self.deadline.and_then(|deadline| deadline.checked_add(time));
    }

    /// [`Pool::for_each`], charged to this scenario.
    pub fn for_each(&mut self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        self.extend(self.pool.for_each(count, work));
    }
}

impl SolveError {
    /// The message for users. `limit` is the time limit that applied.
    pub fn describe(&self, limit: Option<Duration>) -> String {
        match self {
            Self::TimeLimit => {
                let limit = humantime::format_duration(limit.unwrap_or_default());
                format!("no answer within the time limit of {limit}")
            }
            Self::OutOfMemory => "out of memory".into(),
            Self::Cancelled => "the run was cancelled".into(),
            Self::Refused(reason) => reason.to_string(),
        }
    }
}
