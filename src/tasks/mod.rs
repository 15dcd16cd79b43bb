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
pub(crate) use check::Expect;
pub(crate) use collect::{Answers, Collect};
pub use record::Record;

pub(crate) use self::{
    check::Validate,
    dataset::Dataset,
    describe::{Describe, Facts},
    json::JsonLines,
    move_table::MoveTables,
};
