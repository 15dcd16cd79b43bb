//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod grade;
mod race;
mod report;
mod run;
mod stress;

pub(crate) use grade::feedback::page_names;
pub(crate) use grade::grades::Grades;
pub(crate) use race::chart::Abscissa;
pub(crate) use race::ranking::{Hardness, Ranking};
pub(crate) use race::rounds::{Clock, Entrant, Race};
pub(crate) use race::statistics::MIN_ROUNDS;
pub(crate) use report::excerpt::{error_excerpt, excerpt};
pub(crate) use report::table::Export;
pub(crate) use run::case::{Case, Delivery, Terms};
pub(crate) use run::program::{Program, quote_command};
pub(crate) use run::verdict::{RunLimits, Verdict};
pub(crate) use run::workspace::Workspace;
pub(crate) use stress::examine::{Examined, Stop};
pub(crate) use stress::exchange::{Exchange, JudgeExchange, MoveExchange};
pub(crate) use stress::package::{PackageFormat, is_package_file, package};
pub(crate) use stress::rounds::Rounds;
pub(crate) use stress::search::{Coverage, RoundResult, Stress};
pub(crate) use stress::slowest::{Interruption, Slowest};
pub(crate) use stress::suite::{Suite, is_test_file};
pub(crate) use stress::trial::{Find, Tester};
