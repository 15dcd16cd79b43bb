//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod attempt;
mod capture;
mod case;
mod chart;
mod grades;
mod handover;
mod moves;
mod program;
mod race;
mod ranking;
mod rounds;
mod shrink;
mod standing;
mod statistics;
mod stress;
mod suite;
mod table;
mod trial;
mod verdict;

pub(crate) use case::{Case, Delivery, Terms};
pub(crate) use grades::Grades;
pub(crate) use program::Program;
pub(crate) use race::{Entrant, Race};
pub(crate) use ranking::{Hardness, Ranking};
pub(crate) use rounds::Rounds;
pub(crate) use statistics::MIN_ROUNDS;
pub(crate) use stress::{Coverage, Replays, RoundResult, Stress};
pub(crate) use suite::{kattis_package, plain_suite};
pub(crate) use table::Export;
pub(crate) use trial::{BatchText, Find, Tester};
pub(crate) use verdict::{Limits, Verdict};
