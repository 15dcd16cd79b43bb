//! Holds a thread that feeds jobs to the limits of a [`Load`], while another takes the results.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::load::{JOBS_PER_THREAD, Load};
use crate::sys::locked;

pub(crate) struct Window {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    load: Load,
    is_closed: bool,
}

/// A job's share of a window. Drop it when the job's result has been used.
pub(crate) struct Permit {
    window: Arc<Window>,
    /// What the result holds, once the job has finished.
    bytes: Option<usize>,
}

impl Window {
    pub fn new(threads: usize) -> Arc<Self> {
        let state = State { load: Load::new(threads, JOBS_PER_THREAD), is_closed: false };
        Arc::new(Self { state: Mutex::new(state), changed: Condvar::new() })
    }

    fn wait_until(&self, holds: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(locked(&self.state), |state| !holds(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until there is room for another job. `None` once the window is closed.
    pub fn admit(self: &Arc<Self>) -> Option<Permit> {
        let mut state = self.wait_until(|state| state.is_closed || state.load.has_room());
        if state.is_closed {
            return None;
        }
        state.load.start_job();
        Some(Permit { window: Arc::clone(self), bytes: None })
    }

    /// Waits until every result has been used. Returns false if the window is closed first.
    pub fn wait_until_empty(&self) -> bool {
        !self.wait_until(|state| state.is_closed || state.load.is_empty()).is_closed
    }

    pub fn wait_for_unfinished_jobs(&self) {
        drop(self.wait_until(|state| state.load.unfinished() == 0));
    }

    /// Admits no more jobs.
    pub fn close(&self) {
        locked(&self.state).is_closed = true;
        self.changed.notify_all();
    }
}

impl Permit {
    /// The job has finished, and its result holds these bytes.
    pub fn finish(&mut self, bytes: usize) {
        if self.bytes.is_none() {
            self.bytes = Some(bytes);
            locked(&self.window.state).load.finish_job(bytes);
            self.window.changed.notify_all();
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.finish(0);
        let mut state = locked(&self.window.state);
        let had_room = state.load.has_room();
        state.load.release_result(self.bytes.unwrap_or(0));
        // Waking the feeder for nothing would cost a context switch for each job.
        if state.load.has_room() != had_room || state.load.is_empty() {
            self.window.changed.notify_all();
        }
    }
}
