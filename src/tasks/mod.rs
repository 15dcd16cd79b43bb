//! What the engine can do with each scenario.

mod answer;
mod collect;
mod json;
mod judge;
mod rewrite;

pub(crate) use answer::JudgeText;
pub(crate) use collect::{Answers, Collect};
pub(crate) use json::JsonLines;
pub(crate) use judge::{Expect, Validate};
pub(crate) use rewrite::JudgeInput;
