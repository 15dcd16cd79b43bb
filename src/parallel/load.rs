//! The limits on ordered work that is in flight.
//!
//! Results leave in input order, so those behind a slow job must wait. If they were limited by
//! their number, the other threads would soon have nothing to do. So only unfinished jobs are
//! counted, and finished ones are limited by the bytes that they hold.

/// Unfinished jobs for each thread: enough that no thread waits for the feeder to wake.
pub(crate) const JOBS_PER_THREAD: usize = 8;

/// Waiting results may hold this much for each thread. A thread takes about four seconds to fill
/// it with the answers to easy large boards.
pub(crate) const BYTES_PER_THREAD: usize = 16 << 20;

/// A result holds at least this much, for its place in the queue.
const LEAST_BYTES: usize = 1 << 10;

pub(super) struct Load {
    unfinished: usize,
    max_unfinished: usize,
    bytes: usize,
    max_bytes: usize,
}

impl Load {
    pub fn new(threads: usize, jobs_per_thread: usize) -> Self {
        Self {
            unfinished: 0,
            max_unfinished: threads * jobs_per_thread,
            bytes: 0,
            max_bytes: threads.saturating_mul(BYTES_PER_THREAD),
        }
    }

    pub fn has_room(&self) -> bool {
        self.unfinished < self.max_unfinished && self.bytes < self.max_bytes
    }

    pub fn is_empty(&self) -> bool {
        self.unfinished == 0 && self.bytes == 0
    }

    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    pub fn start_job(&mut self) {
        self.unfinished += 1;
    }

    /// The job's result now holds these bytes.
    pub fn finish_job(&mut self, bytes: usize) {
        self.unfinished -= 1;
        self.bytes += bytes + LEAST_BYTES;
    }

    pub fn release_result(&mut self, bytes: usize) {
        self.bytes -= bytes + LEAST_BYTES;
    }
}
