//! Runs programs against each other on one input, round after round.

use std::io;

use super::difference::{Difference, Side};
use super::measure::{Measure, Measures};
use super::statistics::{Looks, is_steady, more_rounds};
use crate::harness::run::entrant::Entrant;
use crate::harness::run::result::{Sample, TestResult};
use crate::harness::run::test_case::TestCase;
use crate::harness::run::verdict::RunLimits;
use crate::sys::release_freed_memory;
use crate::text::printable;

pub(crate) struct Race {
    pub measures: Measures,
    /// The share by which a program may be worse than its reference.
    pub gate: Option<f64>,
    /// The rounds at the start whose figures are not kept.
    pub untimed: usize,
    pub runs: usize,
    /// Whether rounds are added while the gate is open, and left out once every count is steady.
    pub adapts_runs: bool,
    pub limits: RunLimits,
    /// Whether the first entrant is a reference, without which the race is pointless.
    pub has_reference: bool,
}

/// Whether a program has been right so far. With a process for each scenario, it may have been out
/// of time or memory on some.
fn is_in_the_running(result: &TestResult) -> bool {
    let is_not_wrong = |part: &TestResult| part.is_accepted() || part.verdict.is_over_limit();
    result.is_accepted() || !result.parts.is_empty() && result.parts.iter().all(is_not_wrong)
}

/// Puts the samples of the earlier rounds before those of a new one.
fn prepend_samples(result: &mut TestResult, earlier: TestResult) {
    result.samples.splice(..0, earlier.samples);
    for (part, earlier) in result.parts.iter_mut().zip(earlier.parts) {
        if part.is_accepted() {
            part.samples.splice(..0, earlier.samples);
        }
    }
}

/// Leaves a result only the samples that rank it. Those are none if it was wrong or crashed, and
/// cover only the scenarios that it has solved.
fn keep_ranked_samples(result: &mut TestResult) {
    if !is_in_the_running(result) {
        result.samples.clear();
    } else if !result.parts.is_empty() {
        let solved = || result.parts.iter().filter(|part| part.is_accepted());
        let total = |round: usize| Sample::total(solved().map(|part| &part.samples[round]));
        result.samples = (0..result.samples.len()).map(total).collect();
    }
}

impl Race {
    pub(super) fn looks(&self) -> Looks {
        if self.gate.is_some() && self.adapts_runs { Looks::Five } else { Looks::One }
    }

    /// A measure in each round. A time is PAR-2, in which an unsolved scenario costs twice the
    /// limit.
    pub(super) fn values(&self, measure: Measure, result: &TestResult) -> Vec<f64> {
        let unsolved = result.parts.iter().filter(|part| !part.is_accepted()).count();
        let penalty = if measure.is_time() {
            2.0 * self.limits.cpu.as_secs_f64() * unsolved as f64
        } else {
            0.0
        };
        measure.values(&result.samples).into_iter().map(|value| value + penalty).collect()
    }

    /// How a result differs from the reference's. A count over some of the scenarios cannot be held
    /// against one over others.
    pub(super) fn difference(
        &self,
        result: &TestResult,
        reference: &TestResult,
    ) -> Option<Difference> {
        let measure = self.measures.ranking;
        let are_accepted = result.is_accepted() && reference.is_accepted();
        if !measure.is_time() && !are_accepted {
            return None;
        }
        Difference::paired(
            measure,
            &self.values(measure, result),
            &self.values(measure, reference),
            self.looks(),
        )
    }

    /// `on_round` is called after each round with the number of rounds planned by then, and with
    /// the results so far once they have figures.
    pub fn run(
        &self,
        entrants: &[Entrant],
        case: &TestCase,
        on_round: &mut dyn FnMut(usize, Option<&[TestResult]>),
    ) -> io::Result<()> {
        let mut results = vec![TestResult::default(); entrants.len()];
        let mut runs = self.runs;
        let mut round = 0;
        while round < self.untimed + runs {
            // Each round starts one entrant further on, so that none always runs first.
            for index in (round..round + entrants.len()).map(|index| index % entrants.len()) {
                if is_in_the_running(&results[index]) {
                    release_freed_memory();
                    let earlier = std::mem::take(&mut results[index]);
                    results[index] =
                        case.run(&entrants[index], self.limits, &self.measures.counters, &earlier)?;
                    if round > self.untimed {
                        prepend_samples(&mut results[index], earlier);
                    }
                    keep_ranked_samples(&mut results[index]);
                }
            }
            self.check_reference(&entrants[0], &results[0], case)?;
            self.check_measure(&results)?;
            round += 1;
            on_round(self.untimed + runs, (round > self.untimed).then_some(&results));

            if self.adapts_runs && self.has_steady_counts(&results) {
                break;
            }
            if self.adapts_runs && round == self.untimed + runs && self.is_gate_open(&results) {
                runs = more_rounds(runs).unwrap_or(runs);
            }
        }
        Ok(())
    }

    fn has_steady_counts(&self, results: &[TestResult]) -> bool {
        let measure = self.measures.ranking;
        let is_settled = |result: &TestResult| {
            let counts = measure.values(&result.samples);
            counts.is_empty() || is_steady(&counts)
        };
        measure.is_counter() && results.iter().all(is_settled)
    }

    /// Whether more rounds could decide the gate.
    fn is_gate_open(&self, results: &[TestResult]) -> bool {
        let (Some(share), [reference, others @ ..]) = (self.gate, results) else { return false };
        let is_open = |result: &TestResult| {
            let difference = self.difference(result, reference);
            result.is_accepted()
                && matches!(difference, Some(paired @ Difference::Paired(_)) if paired.side(share) == Side::Open)
        };
        self.has_reference && reference.is_accepted() && others.iter().any(is_open)
    }

    fn check_reference(
        &self,
        entrant: &Entrant,
        result: &TestResult,
        case: &TestCase,
    ) -> io::Result<()> {
        if !self.has_reference || is_in_the_running(result) {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "the reference must be AC, but {} is {} on {}: {}",
            printable(&entrant.label.name),
            result.verdict.code(),
            case.input.name,
            result.detail
        )))
    }

    /// Refuses to rank by a counter that none of the right programs reports, unless some other
    /// program has failed and so may be the one that does.
    fn check_measure(&self, results: &[TestResult]) -> io::Result<()> {
        let measure = self.measures.ranking;
        let lacks_it = |result: &TestResult| {
            is_in_the_running(result) && measure.values(&result.samples).is_empty()
        };
        if !measure.is_counter() || !results.iter().all(lacks_it) {
            return Ok(());
        }
        let name = self.measures.name(measure);
        Err(io::Error::other(format!(
            "no program reports `{name}=NUMBER` on its standard error in every run; ‹measure› \
             takes wall, cpu, memory or such a counter"
        )))
    }
}
