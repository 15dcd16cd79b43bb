//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod program;
mod race;
mod shrink;
mod stress;
mod table;
mod transcript;

pub(crate) use program::{Limits, Program, Verdict};
pub(crate) use race::Race;
pub(crate) use shrink::halving_ranges;
pub(crate) use stress::{Find, Stress};
pub(crate) use table::Table;
pub(crate) use transcript::{Mismatch, Transcript};
