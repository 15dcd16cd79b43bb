//! The thread pool, the ordered pipeline, and the time budget of a scenario.

mod budget;
mod limits;
mod map;
mod memory;
mod pipeline;
mod pool;

pub(crate) use budget::{Budget, SolveError, StatusLine};
pub use limits::{Cancel, Limits};
pub(crate) use map::map_in_order;
pub(crate) use memory::{Allowance, MemoryCap};
pub(crate) use pipeline::{Feed, JOBS_PER_THREAD, Stages, panicked, run_stages};
pub(crate) use pool::MAX_THREADS;
pub(crate) use pool::Pool;
