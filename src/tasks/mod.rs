//! What the engine can do with each scenario.

mod answer;
mod collect;

pub(crate) use answer::JudgeText;
pub(crate) use collect::{Collect, read_one};
