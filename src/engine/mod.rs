//! Runs a task on every scenario of an input, in parallel, with the results in input order.
//!
//! Data moves one way, through one file for each stage: `cutter`, `reader`, `sequencer`, `solving`,
//! `formatter` and `writer`. `pipeline` puts the stages on their threads. Only `task` and `slots`
//! are generic, so the stages are compiled once for all puzzles and tasks.

mod alignment;
mod cutter;
mod formatter;
mod pipeline;
mod reader;
mod run;
mod sequencer;
mod settings;
mod slots;
mod solving;
mod summary;
mod task;
#[cfg(test)]
mod tests;
mod trailer;
mod writer;

pub(crate) use cutter::MAX_SPAN;
pub(crate) use run::Started;
pub(crate) use settings::{Checkpoint, Settings};
pub use summary::Summary;
pub(crate) use task::Task;
pub(crate) use trailer::{JOINED, Trailer};
pub(crate) use writer::Observer;
