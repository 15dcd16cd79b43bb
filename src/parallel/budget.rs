//! The time that a solver may spend on one scenario, and the work that it has done.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::limits::Limits;
use super::pool::Pool;
use crate::plan::Undecided;

/// Why a scenario gets no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SolveError {
    TimeLimit,
    OutOfMemory,
    /// The run has ended, so the answer is no longer needed.
    Cancelled,
    /// The scenario is past a limit, or breaks a rule that the task checks. The text says which.
    Refused(Box<str>),
    /// A solver that works with bounds stopped before they met: the cause, and the bounds with
    /// their own sentence.
    Undecided(Box<(SolveError, Undecided)>),
}

/// Shows how a long solve is getting on.
#[derive(Clone)]
pub(crate) struct StatusLine(pub Arc<dyn Fn(String) + Send + Sync>);

impl fmt::Debug for StatusLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("StatusLine")
    }
}

/// When a solver must give up. Unlike a [`Budget`], it can be shared between threads.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    /// Set when the run has ended, and when the caller cancels.
    cancelled: [&'a AtomicBool; 2],
    time: Option<Instant>,
}

impl Deadline<'_> {
    #[inline]
    pub fn check(&self) -> Result<(), SolveError> {
        if self.cancelled.iter().any(|flag| flag.load(Relaxed)) {
            Err(SolveError::Cancelled)
        } else if self.time.is_some_and(|time| Instant::now() >= time) {
            Err(SolveError::TimeLimit)
        } else {
            Ok(())
        }
    }
}

/// A scenario's deadline, threads and work count.
#[derive(Clone)]
pub(crate) struct Budget<'a> {
    /// States expanded: a measure of work that does not depend on the machine.
    pub states: u64,
    /// Whether that count is a result. It must then not depend on what the thread has solved
    /// before.
    pub is_measuring: bool,
    /// Threads that may help with a hard scenario.
    pub pool: &'a Arc<Pool>,
    pub deadline: Deadline<'a>,
    status: Option<&'a StatusLine>,
    /// Writes the answers before this scenario, if the solving thread is also the one that writes.
    flush: Option<&'a dyn Fn()>,
}

impl<'a> Budget<'a> {
    #[inline]
    pub fn new(pool: &'a Arc<Pool>, limit: Option<Duration>) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let time = limit.and_then(|limit| Instant::now().checked_add(limit));
        let deadline = Deadline { cancelled: [&NEVER; 2], time };
        Self { states: 0, is_measuring: false, pool, deadline, status: None, flush: None }
    }

    #[inline]
    pub fn showing(self, status: Option<&'a StatusLine>) -> Self {
        Self { status, ..self }
    }

    #[inline]
    pub fn flushing(self, flush: Option<&'a dyn Fn()>) -> Self {
        Self { flush, ..self }
    }

    /// Solvers call this when a scenario proves hard, so that no earlier answer waits for it. The
    /// caller's own code may run then, so they must hold no thread-local table and no memory
    /// ticket.
    pub fn flush_earlier_answers(&mut self) {
        if let Some(flush) = self.flush.take() {
            let started = Instant::now();
            flush();
            self.extend(started.elapsed());
        }
    }

    pub fn show(&self, describe: impl FnOnce() -> String) {
        if let Some(StatusLine(show)) = self.status {
            show(describe());
        }
    }

    /// A fresh count of work with no helpers, so that the count does not depend on the threads.
    pub fn on_one_thread(&self) -> Self {
        Self { states: 0, is_measuring: true, pool: Pool::serial(), ..*self }
    }

    /// Makes [`Budget::check`] fail once either flag is set.
    #[inline]
    pub fn cancelled_by(mut self, cancelled: [&'a AtomicBool; 2]) -> Self {
        self.deadline.cancelled = cancelled;
        self
    }

    /// A budget on the calling thread alone, for one of the library's methods.
    pub fn of(limits: &'a Limits) -> Self {
        let budget = Self::new(Pool::serial(), limits.time);
        match &limits.cancel {
            Some(cancel) => budget.cancelled_by([&*cancel.0; 2]),
            None => budget,
        }
    }

    /// Runs `work` with no time limit. It can then fail only for lack of memory, which panics.
    pub fn unlimited<T>(work: impl FnOnce(&mut Budget) -> Result<T, SolveError>) -> T {
        Budget::within(&Limits::NONE, work).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn within<T>(
        limits: &Limits,
        work: impl FnOnce(&mut Budget) -> Result<T, SolveError>,
    ) -> Result<T, Undecided> {
        work(&mut Budget::of(limits)).map_err(|error| error.undecided(limits.time))
    }

    /// Solvers call this regularly, and give up if it fails.
    #[inline]
    pub fn check(&self) -> Result<(), SolveError> {
        self.deadline.check()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.time.map(|time| time.saturating_duration_since(Instant::now()))
    }

    /// Moves the deadline by time that this thread spent on other things than this scenario.
    pub fn extend(&mut self, delay: Duration) {
        self.deadline.time = self.deadline.time.and_then(|time| time.checked_add(delay));
    }

    /// [`Pool::for_each`], charged to this scenario.
    pub fn for_each(&mut self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        self.extend(self.pool.for_each(count, work));
    }
}

impl SolveError {
    /// The message for users, with what had been proved. `limit` is the time limit that applied.
    pub fn undecided(&self, limit: Option<Duration>) -> Undecided {
        let bounds = if let Self::Undecided(stopped) = self {
            stopped.1.clone()
        } else {
            Undecided::default()
        };
        Undecided { message: self.describe(limit), ..bounds }
    }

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
            Self::Undecided(stopped) => {
                let (cause, bounds) = &**stopped;
                format!("{}; {bounds}", cause.describe(limit))
            }
        }
    }
}
