//! The thread pool, the ordered pipeline, and the time budget of a scenario.

mod budget;
mod limits;
mod load;
mod memory;
mod pipeline;
mod pool;
mod queue;

pub(crate) use budget::{Budget, SolveError, StatusLine};
pub use limits::{Cancel, Limits};
pub(crate) use load::JOBS_PER_THREAD;
pub(crate) use memory::{Allowance, MemoryCap};
pub(crate) use pipeline::{Feed, Stages, run_stages};
pub(crate) use pool::MAX_THREADS;
pub(crate) use pool::Pool;
pub(crate) use queue::{OrderedQueue, Weighed, map_in_order, panicked};
