//! Runs a program on one batch of scenarios, under a time limit that grows with its text.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::exchange::Exchange;
use crate::api::Judge;
use crate::harness::run::execution::{Execution, RunRequest, Runner};
use crate::harness::run::handover::Given;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::puzzle::StressTest;

/// Batches up to this size get the plain time limit. Random rounds are never larger.
const SMALL_BATCH: usize = 24;
/// A run gets the time limit once more for each this many bytes in its average scenario.
const BYTES_PER_LIMIT: usize = 2_000_000;

pub(crate) struct Tester<P: StressTest> {
    pub exchange: Box<dyn Exchange<P>>,
    pub runner: Arc<dyn Runner>,
    pub limits: RunLimits,
}

/// The scenarios of one run, with their text and their answers.
pub(crate) struct Batch<S> {
    pub scenarios: Vec<S>,
    pub input: Vec<u8>,
    pub judge: Judge,
}

/// A run on a batch. It is worth keeping if it has failed.
#[derive(Clone)]
pub(crate) struct Find<S> {
    pub batch: Arc<Batch<S>>,
    pub run: Execution,
    /// The limits that applied to this batch.
    pub limits: RunLimits,
}

impl<S> Find<S> {
    pub fn scenarios(&self) -> &[S] {
        &self.batch.scenarios
    }

    /// The index of the first scenario that has no right answer in the output.
    pub fn suspect(&self) -> Option<usize> {
        let judgement = self.run.judgement.as_ref()?;
        judgement.flaw.as_ref()?;
        let number = judgement.first_wrong_scenario().unwrap_or(self.scenarios().len() as u64);
        Some(number as usize - 1)
    }
}

/// What a run is allowed beyond the limits that its size earns.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'a> {
    pub extra_time: Duration,
    /// The run is stopped once this holds.
    pub is_unwanted: &'a dyn Fn() -> bool,
}

impl Allowance<'_> {
    pub const NONE: Self = Self { extra_time: Duration::ZERO, is_unwanted: &|| false };
}

impl<P: StressTest> Tester<P> {
    pub fn batch(&self, scenarios: Vec<P::Scenario>) -> Arc<Batch<P::Scenario>> {
        let input = self.exchange.input(&scenarios);
        let judge = self.exchange.judge(&scenarios);
        Arc::new(Batch { scenarios, input, judge })
    }

    /// Runs the program once, with the time that the batch earns.
    pub(super) fn run(
        &self,
        batch: Arc<Batch<P::Scenario>>,
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        let average_bytes = batch.input.len() / batch.scenarios.len().max(1);
        let factor = 1 + average_bytes / BYTES_PER_LIMIT;
        let cpu =
            self.limits.cpu.saturating_mul(factor as u32).saturating_add(allowance.extra_time);
        self.run_within(batch, RunLimits { cpu, ..self.limits }, allowance.is_unwanted)
    }

    pub(super) fn run_on(
        &self,
        scenarios: &[P::Scenario],
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        self.run(self.batch(scenarios.to_vec()), allowance)
    }

    pub(super) fn run_within(
        &self,
        batch: Arc<Batch<P::Scenario>>,
        limits: RunLimits,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Find<P::Scenario>> {
        let name = self.exchange.file_name(&batch.scenarios, "1");
        let given = Given::bytes(&batch.input, name.as_ref());
        let run = RunRequest::run_judged(
            &*self.runner,
            given,
            limits,
            (&batch.judge, batch.judge.all()),
            is_unwanted,
        )?;
        Ok(Find { batch, run, limits })
    }

    /// Runs a batch that timed out again. We chose how many scenarios share a run, so if the
    /// program is in time on both halves, it gets three times as long for the whole.
    pub(super) fn confirm_timeout(
        &self,
        find: Find<P::Scenario>,
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        let length = find.scenarios().len();
        if length == 1 || length > SMALL_BATCH {
            return self.run(find.batch, allowance);
        }
        // The halves overlap, so that no two neighbours are parted.
        let middle = length / 2;
        for half in [0..middle + usize::from(length > 2), middle..length] {
            let part = self.run_on(&find.scenarios()[half], allowance)?;
            match part.run.verdict {
                Verdict::Accepted => {}
                Verdict::TimeLimit if part.scenarios().len() > 1 => {
                    return self.confirm_timeout(part, allowance);
                }
                _ => return Ok(part),
            }
        }
        let extra_time = allowance.extra_time.saturating_add(find.limits.cpu.saturating_mul(2));
        self.run(find.batch, Allowance { extra_time, ..allowance })
    }
}
