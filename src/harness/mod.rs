//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod grade;
mod race;
mod report;
mod run;
mod stress;

pub(crate) use grade::build::{build_all, require_tool};
pub(crate) use grade::feedback::page_names;
pub(crate) use grade::grades::Grades;
pub(crate) use grade::language::{Recipe, is_hidden};
pub(crate) use race::baseline::Baseline;
pub(crate) use race::chart::Abscissa;
pub(crate) use race::depths::Hardness;
pub(crate) use race::measure::Measures;
pub(crate) use race::ranking::Ranking;
pub(crate) use race::rounds::Race;
pub(crate) use race::statistics::MIN_ROUNDS;
pub(crate) use report::excerpt::{error_excerpt, excerpt};
pub(crate) use report::table::Export;
pub(crate) use run::attempt::Attempt;
pub(crate) use run::case::{Case, Delivery, Terms};
pub(crate) use run::entrant::Entrant;
pub(crate) use run::program::{Program, quote_command};
pub(crate) use run::submission::Submission;
pub(crate) use run::verdict::{RunLimits, Verdict};
pub(crate) use stress::examine::{Examined, Stop};
pub(crate) use stress::exchange::{Exchange, JudgeExchange, MoveExchange};
pub(crate) use stress::generator::{Generator, breach_of_statement, scenarios_of};
pub(crate) use stress::package::{PackageFormat, excess_over_package, is_package_file, package};
pub(crate) use stress::rounds::{Origin, Rounds};
pub(crate) use stress::search::{Coverage, Progress, RoundResult, Stress};
pub(crate) use stress::slowest::{Interruption, Slowest};
pub(crate) use stress::suite::{Suite, earlier_test_files};
pub(crate) use stress::trial::{Find, Tester};
