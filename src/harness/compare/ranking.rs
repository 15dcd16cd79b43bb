//! The results on one input, each with its place among the others.

use std::cmp::Reverse;

use super::depths::{Band, Hardness};
use super::difference::Difference;
use super::measure::Measure;
use super::rounds::Race;
use super::statistics::Spread;
use crate::harness::run::entrant::Label;
use crate::harness::run::result::TestResult;
use crate::harness::run::test_case::{Delivery, TestCase};

/// One program on one input.
#[derive(Default)]
pub(super) struct Ranked {
    /// Its place among the commands, as they were given.
    pub index: usize,
    pub label: Label,
    pub result: TestResult,
    /// Its result in the baseline, if there is one.
    pub saved: Option<TestResult>,
    /// Its wall seconds on an input that takes no search, if that has been measured.
    pub start_up: Option<f64>,
    pub is_reference: bool,
    pub rank: Option<usize>,
    /// Its measure over that of the reference, or with no reference over that of the best program.
    pub ratio: Option<f64>,
    pub difference: Option<Difference>,
    /// The measure of the same command with the first values of its parameters, over its own.
    pub speed_up: Option<f64>,
}

impl Ranked {
    /// A program that was wrong or crashed has none.
    pub fn has_figures(&self) -> bool {
        !self.result.samples.is_empty()
    }
}

pub(super) struct Ranking {
    pub file: String,
    /// The depths of the file's scenarios that this input has, if it has only some.
    pub band: Option<Band>,
    pub scenarios: u64,
    pub bytes: u64,
    pub digest: String,
    pub is_per_scenario: bool,
    /// The least cost of all boards, if programs print moves.
    pub optimum: Option<u64>,
    /// By scenario, if anything needs it.
    pub hardness: Vec<Hardness>,
    /// The best first, or with parameters in the order of their values.
    pub rows: Vec<Ranked>,
}

fn quotient(value: Option<f64>, divisor: Option<f64>) -> Option<f64> {
    let (value, divisor) = value.zip(divisor)?;
    (value >= 0.0 && divisor > 0.0).then(|| value / divisor)
}

impl Ranking {
    pub fn new(
        case: &TestCase,
        band: Option<Band>,
        hardness: Vec<Hardness>,
        rows: Vec<Ranked>,
    ) -> Self {
        let input = &case.input;
        Self {
            file: input.name.clone(),
            band,
            scenarios: input.scenarios,
            bytes: input.bytes,
            digest: input.digest.clone(),
            is_per_scenario: input.delivery == Delivery::PerScenario,
            optimum: case.judge.total_optimum(),
            hardness,
            rows,
        }
    }

    /// The input as a sentence names it.
    pub fn place(&self) -> String {
        match &self.band {
            Some(band) => format!("{} at depth {}", self.file, band.label()),
            None => self.file.clone(),
        }
    }

    pub fn has_parameters(&self) -> bool {
        self.rows.iter().any(|row| !row.label.parameters.is_empty())
    }

    /// Ranks the programs by the scenarios that they have solved, and then by the measure.
    pub fn update(&mut self, results: &[TestResult], race: &Race) {
        let measure = race.measures.ranking;
        let figure_of = |result: &TestResult| match measure {
            Measure::Memory => measure.typical(result),
            _ => Spread::of(race.values(measure, result).into_iter()).map(|spread| spread.median),
        };
        let figures: Vec<_> = results.iter().map(figure_of).collect();
        let mut order: Vec<_> =
            (0..results.len()).filter(|&index| figures[index].is_some()).collect();
        order.sort_by(|&one, &other| {
            figures[one].partial_cmp(&figures[other]).expect("finite figures")
        });
        order.sort_by_key(|&index| Reverse(results[index].right));
        // A count over some of the scenarios cannot be held against one over others.
        let comparable = |index: usize| {
            if measure.is_time() || results[index].is_accepted() { figures[index] } else { None }
        };
        let best = order.first().and_then(|&index| comparable(index));

        self.rows.sort_by_key(|row| row.index);
        let templates: Vec<_> = self.rows.iter().map(|row| row.label.template.clone()).collect();
        for (index, (row, result)) in self.rows.iter_mut().zip(results).enumerate() {
            row.result = result.clone();
            row.rank = order.iter().position(|&ranked| ranked == index).map(|place| place + 1);
            row.difference = match &row.saved {
                Some(saved) if result.is_accepted() => Difference::from_saved(
                    measure,
                    &measure.values(&result.samples),
                    &measure.values(&saved.samples),
                ),
                None if race.has_reference && !row.is_reference => {
                    race.difference(result, &results[0])
                }
                _ => None,
            };
            row.ratio = if row.is_reference {
                quotient(comparable(index), comparable(index))
            } else if race.has_reference || row.saved.is_some() {
                row.difference.and_then(Difference::ratio)
            } else {
                quotient(comparable(index), best)
            };
            if !row.label.parameters.is_empty() {
                let first = templates.iter().position(|template| *template == row.label.template);
                row.speed_up = quotient(first.and_then(comparable), comparable(index));
            }
        }
        if !self.has_parameters() {
            self.rows.sort_by_key(|row| row.rank.unwrap_or(usize::MAX));
        }
    }
}
