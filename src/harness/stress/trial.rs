//! Runs a program on one batch of scenarios, under a time limit that grows with its text.

use std::io;
use std::time::Duration;

use super::exchange::{BatchText, Exchange};
use crate::harness::run::handover::Given;
use crate::harness::run::program::{Execution, Program};
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::puzzle::{Mismatch, StressTest};

/// Batches up to this size get the plain time limit. Random rounds are never larger.
const SMALL_BATCH: usize = 24;
/// A run gets the time limit once more for each such mean length of its scenarios.
const BYTES_PER_LIMIT: usize = 2_000_000;

pub(crate) struct Tester<P: StressTest> {
    pub exchange: Box<dyn Exchange<P>>,
    pub program: Program,
    pub limits: RunLimits,
}

/// A batch that a program fails on.
#[derive(Clone)]
pub(crate) struct Find<S> {
    pub batch: Vec<S>,
    pub text: BatchText,
    pub run: Execution,
    /// The limits that applied to this batch.
    pub limits: RunLimits,
    /// The index of the first wrong answer, and what is wrong with it.
    pub mismatch: Option<(usize, Mismatch)>,
}

/// What a run is allowed beyond the limits that its size earns.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'a> {
    pub extra_time: Duration,
    pub is_unwanted: &'a dyn Fn() -> bool,
}

impl Allowance<'_> {
    pub const NONE: Self = Self { extra_time: Duration::ZERO, is_unwanted: &|| false };
}

impl<P: StressTest> Tester<P> {
    /// Runs the program once. The verdict is `Accepted` if it passed.
    pub(super) fn run(
        &self,
        batch: &[P::Scenario],
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        let text = self.exchange.text(batch);
        let factor = 1 + text.input.len() / batch.len().max(1) / BYTES_PER_LIMIT;
        let cpu =
            self.limits.cpu.saturating_mul(factor as u32).saturating_add(allowance.extra_time);
        self.run_within(batch, text, RunLimits { cpu, ..self.limits }, allowance.is_unwanted)
    }

    /// Runs the program once more on a find, under the same limits.
    pub(super) fn replay(&self, find: &Find<P::Scenario>) -> io::Result<Verdict> {
        Ok(self.run_within(&find.batch, find.text.clone(), find.limits, &|| false)?.run.verdict)
    }

    pub(super) fn run_within(
        &self,
        batch: &[P::Scenario],
        text: BatchText,
        limits: RunLimits,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Find<P::Scenario>> {
        let name = self.exchange.file_name(batch, "1");
        let max_output = self.exchange.max_output(&text);
        let given = Given::bytes(&text.input, name.as_ref());
        let run_and_judge = || {
            let mut run = self.program.run(&given, limits, max_output, is_unwanted)?;
            let is_judged = matches!(run.verdict, Verdict::Accepted | Verdict::WrongAnswer)
                && run.output != text.answers;
            let mismatch = if is_judged { self.exchange.first_mismatch(batch, &run) } else { None };
            if mismatch.is_some() {
                run.verdict = Verdict::WrongAnswer;
            }
            Ok((run, mismatch))
        };
        // A run that we have stopped shows nothing about the program.
        let (run, mismatch) = self
            .program
            .turns
            .take(run_and_judge, |(run, _)| (!is_unwanted()).then_some(run.verdict))?;
        Ok(Find { batch: batch.to_vec(), text, run, limits, mismatch })
    }

    /// Runs a batch that timed out again. We chose how many scenarios share a run, so if the program is in
    /// time on both halves, it gets three times as long for the whole.
    pub(super) fn confirm_timeout(
        &self,
        mut find: Find<P::Scenario>,
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        if find.batch.len() == 1 {
            return self.run(&find.batch, allowance);
        }
        'narrowing: while find.batch.len() <= SMALL_BATCH {
            // The halves overlap, so that no two neighbours are parted.
            let length = find.batch.len();
            let middle = length / 2;
            for half in [0..middle + usize::from(length > 2), middle..length] {
                let part = self.run(&find.batch[half], allowance)?;
                match part.run.verdict {
                    Verdict::Accepted => {}
                    Verdict::TimeLimit if part.batch.len() > 1 => {
                        find = part;
                        continue 'narrowing;
                    }
                    _ => return Ok(part),
                }
            }
            let extra_time = allowance.extra_time.saturating_add(find.limits.cpu.saturating_mul(2));
            return self.run(&find.batch, Allowance { extra_time, ..allowance });
        }
        self.run(&find.batch, allowance)
    }
}
