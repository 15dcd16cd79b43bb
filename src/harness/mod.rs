//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod capture;
mod case;
mod grades;
mod program;
mod race;
mod ranking;
mod rounds;
mod shrink;
mod stress;
mod suite;
mod table;
mod trial;
mod verdict;

pub(crate) use case::{Case, Delivery};
pub(crate) use grades::Grades;
pub(crate) use program::Program;
pub(crate) use race::{Entrant, Race};
pub(crate) use ranking::Ranking;
pub(crate) use rounds::Rounds;
pub(crate) use stress::{Coverage, RoundResult, Stress};
pub(crate) use suite::{kattis_package, plain_suite};
pub(crate) use table::Export;
pub(crate) use trial::{BatchText, Find, Tester};
pub(crate) use verdict::{Limits, Verdict};
