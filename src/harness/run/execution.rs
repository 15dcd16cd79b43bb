//! One run of a program: what is asked of it, and what comes back.

use std::io;
use std::ops::Range;

use super::handover::Given;
use super::verdict::{RunLimits, Verdict};
use crate::api::{Judge, Judgement};
use crate::sys::Usage;

/// Runs a program. Tests of everything above this trait need no process and no clock.
pub(crate) trait Runner: Send + Sync {
    /// An error means that there is no verdict.
    fn run(&self, request: &RunRequest) -> io::Result<Execution>;
}

#[derive(Clone, Copy)]
pub(crate) struct RunRequest<'a> {
    pub given: Given<'a>,
    pub limits: RunLimits,
    pub max_output: usize,
    /// The program is stopped once this holds, and its result then means nothing.
    pub is_unwanted: &'a dyn Fn() -> bool,
    /// Judges the output. The runner calls it, because a wrong answer may call for a second run.
    pub check_output: &'a dyn Fn(&mut Execution),
}

impl<'a> RunRequest<'a> {
    /// A run whose output is not judged.
    pub fn new(given: Given<'a>, limits: RunLimits, max_output: usize) -> Self {
        Self { given, limits, max_output, is_unwanted: &|| false, check_output: &|_| {} }
    }

    /// Runs a program on these scenarios of a judge's input, and judges its output.
    pub fn run_judged(
        runner: &dyn Runner,
        given: Given,
        limits: RunLimits,
        (judge, scenarios): (&Judge, Range<usize>),
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Execution> {
        let max_output = judge.max_output_bytes(scenarios.clone());
        let check_output = &|run: &mut Execution| run.judge_by(judge, scenarios.clone());
        runner.run(&RunRequest { given, limits, max_output, is_unwanted, check_output })
    }
}

/// A run that has ended.
#[derive(Clone, Default)]
pub(crate) struct Execution {
    pub verdict: Verdict,
    /// How the program ended, to follow "the program". It is empty if that was in order.
    pub detail: String,
    pub usage: Usage,
    pub output: Vec<u8>,
    /// What it wrote to standard error, without the middle if that is very long.
    pub errors: Vec<u8>,
    /// Where the part after the lost middle starts in `errors`, or else 0.
    pub end_of_gap: usize,
    /// A sentence on where we looked, if it gave no output and may have put it elsewhere.
    pub silence: Option<String>,
    /// What a judge has found in the output, also of a run that crashed or was stopped.
    pub judgement: Option<Judgement>,
    /// Whether the failure went away when the run was repeated alone, for no cause that we can see.
    pub is_unsteady: bool,
}

impl Execution {
    pub const UNSTEADY: &str = "The failure is unsteady: it went away when the run was repeated \
        alone. If runs share something outside the current folder, give -j 1";

    fn judge_by(&mut self, judge: &Judge, scenarios: Range<usize>) {
        // A run that wrote too much has its verdict, and reading so many moves would only take
        // time.
        if self.verdict == Verdict::WrongAnswer && judge.expects_moves() {
            return;
        }
        let judgement = judge.judge(scenarios, "output", &self.output);
        if self.verdict == Verdict::Accepted && judgement.flaw.is_some() {
            self.verdict = Verdict::WrongAnswer;
        } else if self.verdict == Verdict::Accepted && judgement.open_question.is_some() {
            self.verdict = Verdict::Undecided;
        }
        self.judgement = Some(judgement);
    }

    /// Whether the program ended by itself, without an error and within the limits.
    pub fn has_ended_well(&self) -> bool {
        self.detail.is_empty()
    }
}
