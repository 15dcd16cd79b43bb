//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod program;
mod race;
mod shrink;
mod stress;
mod table;

pub(crate) use program::{Limits, Program};
pub(crate) use race::Race;
pub(crate) use stress::{Find, Stress};
pub(crate) use table::Table;
