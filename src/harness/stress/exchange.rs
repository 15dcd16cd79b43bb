//! What a tested program is given, and what it must print: the judge's text and sentences, or a
//! board and its moves.

use std::ffi::OsString;
use std::time::Duration;

use crate::api::{Judge, Solver, is_decided_within, read_all};
use crate::puzzle::{Puzzle, StressTest};
use crate::traffic::Format;
use crate::traffic::formats::table::board_file_name;
use crate::traffic::options::BoardOptions;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;

pub(crate) trait Exchange<P: StressTest>: Sync {
    /// Whether one run may have several scenarios.
    fn is_batched(&self) -> bool;

    /// The scenario under the names that the program sees, unless the program cannot be given it.
    fn as_given(&self, scenario: &P::Scenario) -> Option<P::Scenario>;

    /// The text of an input. Every scenario must be one that the program can be given.
    fn input(&self, scenarios: &[P::Scenario]) -> Vec<u8>;

    /// The judge of that input.
    fn judge(&self, scenarios: &[P::Scenario]) -> Judge;

    /// The name of an input's file, with `label` in it.
    fn file_name(&self, scenarios: &[P::Scenario], label: &str) -> String;

    /// What `grade` needs to judge a saved input in the same way.
    fn grade_options(&self, _scenarios: &[P::Scenario]) -> Vec<OsString> {
        Vec::new()
    }
}

/// The program reads and prints what the statement says.
pub(crate) struct JudgeExchange;

pub(super) fn judge_input<P: StressTest>(scenarios: &[P::Scenario]) -> Vec<u8> {
    let options = P::Options::default();
    let mut input = Vec::new();
    for scenario in scenarios {
        P::write(scenario, &options, &mut input).expect("a scenario that judge text can hold");
    }
    input.extend_from_slice(P::terminator(&options));
    input
}

impl<P: StressTest> Exchange<P> for JudgeExchange {
    fn is_batched(&self) -> bool {
        P::IS_BATCHED
    }

    fn as_given(&self, scenario: &P::Scenario) -> Option<P::Scenario> {
        let mut text = Vec::new();
        P::write(scenario, &P::Options::default(), &mut text).ok()?;
        read_all::<P>(&text, &P::Options::default()).ok()?.pop()
    }

    fn input(&self, scenarios: &[P::Scenario]) -> Vec<u8> {
        judge_input::<P>(scenarios)
    }

    fn judge(&self, scenarios: &[P::Scenario]) -> Judge {
        Judge::of_scenarios::<P>(scenarios)
    }

    fn file_name(&self, _: &[P::Scenario], label: &str) -> String {
        format!("{}-{label}.in", P::NAME)
    }
}

/// The program reads one board in a format of its own, and prints its moves.
pub(crate) struct MoveExchange {
    /// The format is set.
    pub options: BoardOptions,
    pub needs_optimum: bool,
}

impl MoveExchange {
    /// An edit can make a large board far harder for us. One that takes longer than this is not
    /// used.
    const SOLVING_TIME: Duration = Duration::from_secs(2);

    /// `None` if the format cannot hold the board.
    fn text(&self, scenario: &Scenario) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        Traffic::write(scenario, &self.options, &mut text).ok()?;
        text.extend_from_slice(Traffic::terminator(&self.options));
        Some(text)
    }

    fn read_back(&self, scenario: &Scenario) -> Option<Scenario> {
        let options = BoardOptions {
            size: Some(scenario.board().size()),
            metric: self.options.metric,
            ..BoardOptions::default()
        };
        read_all::<Traffic>(&self.text(scenario)?, &options).ok()?.pop()
    }

    /// Whether a board has the size and the own car that the program expects.
    fn is_expected(&self, scenario: &Scenario) -> bool {
        let board = scenario.board();
        let own_car = board.own_car();
        let mut own_row = self.options.own_row;
        // Programs that read CSV are written for a course whose boards all have this own car.
        if self.options.format == Some(Format::Csv) {
            if own_car.length > 2 || board.is_solved() {
                return false;
            }
            own_row = own_row.or(Some((board.rows - 1) / 2));
        }
        own_row.is_none_or(|row| row == own_car.row)
            && self.options.size.is_none_or(|size| size == board.size())
    }
}

impl Exchange<Traffic> for MoveExchange {
    fn is_batched(&self) -> bool {
        false
    }

    fn as_given(&self, scenario: &Scenario) -> Option<Scenario> {
        if !self.is_expected(scenario) {
            return None;
        }
        let given = self.read_back(scenario)?;
        is_decided_within::<Traffic>(&given, Self::SOLVING_TIME).then_some(given)
    }

    fn input(&self, scenarios: &[Scenario]) -> Vec<u8> {
        self.text(&scenarios[0]).expect("a board that can be given")
    }

    fn judge(&self, scenarios: &[Scenario]) -> Judge {
        let given = self.read_back(&scenarios[0]).expect("a board that can be given");
        Judge::of_boards(vec![given], self.needs_optimum, &Solver::new().threads(1))
    }

    fn file_name(&self, scenarios: &[Scenario], label: &str) -> String {
        board_file_name(
            scenarios[0].board().size(),
            label,
            self.options.format.unwrap_or(Format::Judge),
        )
    }

    fn grade_options(&self, scenarios: &[Scenario]) -> Vec<OsString> {
        let (rows, columns) = scenarios[0].board().size();
        let optimal = if self.needs_optimum { " --optimal" } else { "" };
        let metric = self.options.metric.name();
        let words = format!("--moves{optimal} --size {rows}x{columns} --metric {metric}");
        words.split(' ').map(OsString::from).collect()
    }
}
