//! What the engine can do with each scenario.

mod answer;
mod collect;
mod examine;
mod json;

pub(crate) use answer::JudgeText;
pub(crate) use collect::{Collect, read_all, read_one};
pub(crate) use examine::{Expect, Validate};
pub(crate) use json::JsonLines;
