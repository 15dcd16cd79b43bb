//! What the engine can do with each scenario.

mod answer;
mod check;
mod collect;
#[cfg(feature = "cli")]
mod dataset;
#[cfg(feature = "cli")]
mod describe;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod move_table;
mod record;

pub(crate) use answer::JudgeText;
pub(crate) use check::Expect;
pub(crate) use collect::{Answers, Collect};
pub use record::Record;

#[cfg(feature = "cli")]
pub(crate) use self::{
    check::Validate,
    dataset::Dataset,
    describe::{Describe, Facts},
    json::JsonLines,
    move_table::MoveTables,
};
