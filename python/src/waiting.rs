//! Waits for the library without the GIL, and stops it on Ctrl-C.
//!
//! No thread outlives the call or the iterator that started it, so a forked process misses none.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use throughway::{Cancel, Limits, Undecided};

use crate::convert::{duration, limits, undecided};

/// How often signals are looked at.
pub const POLL: Duration = Duration::from_millis(20);

/// Fails in a child of the process that has started an iterator, since a fork copies no threads.
pub fn require_process(starter: u32) -> PyResult<()> {
    if starter == std::process::id() {
        Ok(())
    } else {
        Err(PyRuntimeError::new_err("this iterator was started before the process forked"))
    }
}

/// The next value of a channel, or `None` once it is closed.
pub fn receive<T: Send>(py: Python<'_>, channel: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        py.check_signals()?;
        match py.detach(|| channel.recv_timeout(POLL)) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return Ok(received.ok()),
        }
    }
}

/// Runs `work` on a thread of its own, and triggers its switch if a signal handler raises.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> T + Send,
) -> PyResult<T> {
    let cancel = &Cancel::new();
    let (deliver, result) = bounded(1);
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .spawn_scoped(scope, move || deliver.send(work(cancel)).is_ok())?;
        let received = receive(py, &result).inspect_err(|_| cancel.cancel());
        let _ = py.detach(|| thread.join());
        received?.ok_or_else(|| {
            PyRuntimeError::new_err("a worker panicked, which is a bug in throughway")
        })
    })
}

/// Solves one scenario. Most take less time than starting a thread, so it is first tried on this
/// one.
pub fn solve_one<T: Send>(
    py: Python<'_>,
    time_limit: Option<f64>,
    work: impl Fn(&Limits) -> Result<T, Undecided> + Sync,
) -> PyResult<T> {
    let time = duration(time_limit)?;
    if time.is_some_and(|time| time <= POLL) {
        return py.detach(|| work(&limits(time))).map_err(undecided);
    }
    let started = Instant::now();
    let result = match py.detach(|| work(&Limits::NONE.time(POLL))) {
        Err(_) if started.elapsed() >= POLL => {
            interruptibly(py, |cancel| work(&limits(time).cancelled_by(cancel)))?
        }
        result => result,
    };
    result.map_err(undecided)
}
