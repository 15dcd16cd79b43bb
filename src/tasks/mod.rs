//! What the engine can do with each scenario.

mod answer;
mod collect;
mod dataset;
mod describe;
mod json;
mod judge;
mod move_table;

pub(crate) use answer::JudgeText;
pub(crate) use collect::{Answers, Collect};
pub(crate) use dataset::Dataset;
pub use dataset::Record;
pub(crate) use describe::{Describe, Facts};
pub(crate) use json::JsonLines;
pub(crate) use judge::{Expect, Validate};
pub(crate) use move_table::MoveTables;
