//! The thread pool, the limits on ordered work in flight, and the budget of a scenario.

mod budget;
mod limits;
mod load;
mod memory;
mod pool;
mod queue;
mod reorder;
mod speculate;
mod window;

pub(crate) use budget::{Budget, Deadline, SolveError, StatusLine};
pub use limits::{Cancel, Limits};
#[cfg(test)]
pub(crate) use load::BYTES_PER_THREAD;
pub(crate) use load::JOBS_PER_THREAD;
pub(crate) use memory::{Allowance, MemoryCap};
pub(crate) use pool::{MAX_THREADS, Pool};
pub(crate) use queue::{OrderedQueue, Weighed, map_in_order, panicked, unless_panicked};
pub(crate) use reorder::ReorderBuffer;
pub(crate) use speculate::run_until_decided;
pub(crate) use window::{Permit, Window};
