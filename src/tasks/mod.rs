//! What the engine can do with each scenario.

mod answer;
mod check;
mod collect;
mod dataset;
mod describe;
mod json;
mod move_table;
mod record;

pub(crate) use answer::JudgeText;
pub(crate) use check::{Expect, Validate};
pub(crate) use collect::{Answers, Collect, Discard};
pub(crate) use dataset::Dataset;
pub(crate) use describe::{Describe, Facts};
pub(crate) use json::JsonLines;
pub(crate) use move_table::MoveTables;
pub use record::Record;
