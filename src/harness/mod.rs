//! Other people's programs: run them, judge them, shrink what they get wrong, and time them.

mod compare;
mod grade;
mod report;
mod run;
mod stress;

pub(crate) use compare::baseline::Baseline;
pub(crate) use compare::chart::Abscissa;
pub(crate) use compare::comparison::{Comparison, RaceInput};
pub(crate) use compare::depths::{hardness_of, split_by_depth};
pub(crate) use compare::measure::Measures;
pub(crate) use compare::parameters::{Parameter, expand};
pub(crate) use compare::rounds::Race;
pub(crate) use compare::statistics::MIN_ROUNDS;
pub(crate) use grade::class::{Class, Commands, Recipe, named_paths};
pub(crate) use grade::feedback::page_names;
pub(crate) use grade::grades::Grades;
pub(crate) use grade::test_files::{TestFinder, answer_paths, check_answers};
pub(crate) use report::excerpt::{error_excerpt, excerpt};
pub(crate) use report::table::Export;
pub(crate) use run::entrant::{Entrant, Label};
pub(crate) use run::execution::Execution;
pub(crate) use run::handover::{INPUT, mentions};
pub(crate) use run::program::{Program, quote_command};
pub(crate) use run::test_case::{Delivery, Terms, TestCase, TestInput};
pub(crate) use run::verdict::{RunLimits, Verdict};
pub(crate) use stress::examine::{Examined, Signature, Stop};
pub(crate) use stress::exchange::{Exchange, JudgeExchange, MoveExchange};
pub(crate) use stress::finds::FindsFolder;
pub(crate) use stress::generator::{Generator, breach_of_statement};
pub(crate) use stress::package::{PackageFormat, is_package_file, package};
pub(crate) use stress::rounds::{Origin, Rounds};
pub(crate) use stress::search::{Coverage, Progress, RoundResult, Stress};
pub(crate) use stress::slowest::{Interruption, Slowest, SlowestRequest};
pub(crate) use stress::suite::{Suite, earlier_test_files, excess_over_package};
pub(crate) use stress::trial::{Batch, Find, Tester};
