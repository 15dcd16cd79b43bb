//! Runs a program on one batch of scenarios, under a time limit that grows with the batch.

use std::io;
use std::time::Duration;

use crate::api::judge_answers;
use crate::harness::run::handover::Given;
use crate::harness::run::program::{Execution, Program, retrying_alone};
use crate::harness::run::verdict::{RunLimits, Verdict, max_output_bytes};
use crate::parallel::Budget;
use crate::puzzle::{Mismatch, StressTest, Transcript};

/// Batches up to this size get the plain time limit. Random rounds are never larger.
const SMALL_BATCH: usize = 24;
const SCENARIOS_PER_LIMIT: usize = 100;
const BYTES_PER_LIMIT: usize = 500_000;
/// Beyond this many scenarios, time comes from the program's measured pace; see [`Tester::estimate`].
pub(super) const LARGE_BATCH: usize = 2000;

pub(crate) struct Tester {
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

/// A whole input and its answers.
#[derive(Clone, Default)]
pub(crate) struct BatchText {
    pub input: Vec<u8>,
    pub answers: Vec<u8>,
}

pub(crate) fn batch_text<P: StressTest>(batch: &[P::Scenario]) -> BatchText {
    let mut input: Vec<_> = batch.iter().flat_map(P::judge_text).collect();
    input.extend_from_slice(P::terminator(&P::Options::default()));
    BatchText { input, answers: judge_answers::<P>(batch) }
}

impl Tester {
    /// Runs the program once. The verdict is `Accepted` if it passed.
    pub(super) fn run<P: StressTest>(
        &self,
        batch: &[P::Scenario],
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        let text = batch_text::<P>(batch);
        let factor =
            1 + batch.len().min(LARGE_BATCH) / SCENARIOS_PER_LIMIT + text.input.len() / BYTES_PER_LIMIT;
        let cpu = self.limits.cpu.saturating_mul(factor as u32).saturating_add(allowance.extra_time);
        self.run_within::<P>(batch, text, RunLimits { cpu, ..self.limits }, allowance.is_unwanted)
    }

    /// Runs the program once more on a find, under the same limits.
    pub(super) fn replay<P: StressTest>(&self, find: &Find<P::Scenario>) -> io::Result<Verdict> {
        Ok(self.run_within::<P>(&find.batch, find.text.clone(), find.limits, &|| false)?.run.verdict)
    }

    fn run_within<P: StressTest>(
        &self,
        batch: &[P::Scenario],
        text: BatchText,
        limits: RunLimits,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Find<P::Scenario>> {
        let (name, max_output) = (format!("{}.in", P::NAME), max_output_bytes(text.answers.len()));
        let given = Given::bytes(&text.input, name.as_ref());
        let mut run = retrying_alone(|| self.program.run(&given, limits, max_output, is_unwanted))?;
        let is_judged =
            matches!(run.verdict, Verdict::Accepted | Verdict::WrongAnswer) && run.output != text.answers;
        let mismatch = if is_judged { first_mismatch::<P>(batch, &run.output) } else { None };
        if mismatch.is_some() {
            run.verdict = Verdict::WrongAnswer;
        }
        Ok(Find { batch: batch.to_vec(), text, run, limits, mismatch })
    }

    /// The CPU time that a large batch should take, judging by its first scenarios.
    pub(super) fn estimate<P: StressTest>(
        &self,
        batch: &[P::Scenario],
        allowance: Allowance,
    ) -> io::Result<Duration> {
        const PARTS: u32 = 32;
        Ok(self.run::<P>(&batch[..batch.len() / PARTS as usize], allowance)?.run.usage.cpu * PARTS)
    }

    /// Runs a batch that timed out again. We chose how many scenarios share a run, so if the program is in
    /// time on both halves, it gets three times as long for the whole.
    pub(super) fn confirm_timeout<P: StressTest>(
        &self,
        mut find: Find<P::Scenario>,
        allowance: Allowance,
    ) -> io::Result<Find<P::Scenario>> {
        if find.batch.len() == 1 {
            return self.run::<P>(&find.batch, allowance);
        }
        'narrowing: while find.batch.len() <= SMALL_BATCH {
            // The halves overlap, so that no two neighbours are parted.
            let (length, middle) = (find.batch.len(), find.batch.len() / 2);
            for half in [0..middle + usize::from(length > 2), middle..length] {
                let part = self.run::<P>(&find.batch[half], allowance)?;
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
            return self.run::<P>(&find.batch, Allowance { extra_time, ..allowance });
        }
        self.run::<P>(&find.batch, allowance)
    }
}

fn first_mismatch<P: StressTest>(batch: &[P::Scenario], output: &[u8]) -> Option<(usize, Mismatch)> {
    let mut transcript = Transcript::new(output);
    for (index, scenario) in batch.iter().enumerate() {
        let expected = Budget::unlimited(|budget| P::expect(&mut scenario.clone(), budget));
        if let Err(mismatch) = P::judge(&expected, index as u64 + 1, &mut transcript) {
            return Some((index, mismatch));
        }
    }
    transcript.expect_end().err().map(|mismatch| (batch.len() - 1, mismatch))
}
