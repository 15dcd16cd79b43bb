//! Runs a task on every scenario of an input, in parallel, with the results in input order.
//!
//! Data moves one way, through one file a stage: `cutter`, `chunk`, `sequencer`, `formatter`, `writer`.
//! `run` connects them. Only `task` and `batch` are generic, so the stages are compiled once for all puzzles and tasks.

mod batch;
mod chunk;
mod cutter;
mod formatter;
mod pending;
mod run;
mod sequencer;
mod settings;
mod step;
mod summary;
mod task;
mod trailer;
mod writer;

pub(crate) use cutter::MAX_SPAN;
pub(crate) use run::Started;
pub(crate) use settings::Checkpoint;
pub(crate) use settings::Settings;
pub use summary::Summary;
pub(crate) use task::Task;
pub(crate) use trailer::{JOINED, Trailer};
pub(crate) use writer::Observer;
