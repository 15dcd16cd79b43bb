//! How a program did on one input. Every table, plot and export of `grade` and `compare` reads
//! this.

use super::counters::Counts;
use super::execution::Execution;
use super::verdict::Verdict;
use crate::api::{Earnings, Judgement};
use crate::harness::report::excerpt::{error_excerpt, error_summary, excerpt};
use crate::sys::Usage;

/// What one run has cost.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    /// `None` if the run was too short to be measured.
    pub peak_bytes: Option<u64>,
    pub counts: Counts,
}

impl Sample {
    pub fn new(usage: &Usage, counts: Counts) -> Self {
        Self {
            wall_seconds: usage.wall.as_secs_f64(),
            cpu_seconds: usage.cpu.as_secs_f64(),
            peak_bytes: (usage.peak_bytes > 0).then_some(usage.peak_bytes),
            counts,
        }
    }

    /// The cost of runs that follow one another. A counter that any of them lacks is missing.
    pub fn total<'a>(runs: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut runs = runs.into_iter();
        let mut total = runs.next().cloned().unwrap_or_default();
        for run in runs {
            total.wall_seconds += run.wall_seconds;
            total.cpu_seconds += run.cpu_seconds;
            total.peak_bytes = total.peak_bytes.max(run.peak_bytes);
            for (sum, count) in total.counts.iter_mut().zip(&run.counts) {
                *sum = sum.zip(*count).map(|(sum, count)| sum + count);
            }
        }
        total
    }
}

/// What a failed run has left, as far as its author may see it.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    /// What is wrong, without the right answer.
    pub fault: String,
    /// Whether the output would pass without the lines that are no answers.
    pub has_only_stray_lines: bool,
    /// The number of the scenario at fault, if that is known.
    pub scenario: Option<u64>,
    /// Excerpts of the two streams.
    pub output: String,
    pub errors: String,
}

impl Evidence {
    pub const SHOWN_LINES: usize = 40;
}

#[derive(Clone, Default)]
pub(crate) struct TestResult {
    pub verdict: Verdict,
    /// Why it is not AC. This may hold a right answer.
    pub detail: String,
    pub evidence: Option<Box<Evidence>>,
    /// A warning about an output that passes.
    pub remark: Option<&'static str>,
    /// The number of scenarios that it answered rightly.
    pub right: u64,
    pub earnings: Earnings,
    /// One for each run that counts.
    pub samples: Vec<Sample>,
    /// The result on each scenario, without its evidence, if each had a process.
    pub parts: Vec<TestResult>,
}

impl TestResult {
    /// The result of a program that was not run.
    pub fn without_run(verdict: Verdict, detail: String) -> Self {
        Self { verdict, detail, ..Self::default() }
    }

    pub fn of(run: &Execution, counts: Counts) -> Self {
        let mut result = Self {
            verdict: run.verdict,
            samples: vec![Sample::new(&run.usage, counts)],
            ..Self::default()
        };
        let mut fault = format!("the program {}", run.detail);
        result.detail.clone_from(&run.detail);
        if let Some(judgement) = &run.judgement {
            result.right = judgement.right;
            result.remark = judgement.remark;
            // The output of a run that was cut short earns nothing.
            if run.has_ended_well() {
                result.earnings = judgement.earnings;
            }
            if run.verdict == Verdict::Undecided {
                result.detail = judgement.open_question.clone().unwrap_or_default();
            } else if run.verdict == Verdict::WrongAnswer && run.has_ended_well() {
                let silence = run
                    .silence
                    .as_ref()
                    .map(|sentence| format!(". {sentence}"))
                    .unwrap_or_default();
                result.detail = judgement.on_one_line() + &silence;
                fault = judgement.for_author() + &silence;
            }
        }
        if run.verdict == Verdict::RuntimeError {
            result.detail += &error_summary(&run.errors);
        }
        if run.is_unsteady {
            result.detail += &format!(". {}", Execution::UNSTEADY);
        }
        if run.verdict.is_failure() {
            result.evidence = Some(Box::new(Evidence {
                fault,
                has_only_stray_lines: false,
                scenario: run.judgement.as_ref().and_then(Judgement::first_wrong_scenario),
                output: excerpt(&run.output, Evidence::SHOWN_LINES),
                errors: error_excerpt(&run.errors),
            }));
        }
        result
    }

    /// The result on an input whose scenarios each had a process. Its sample is the sum of their
    /// last ones.
    pub fn of_parts(mut parts: Vec<Self>) -> Self {
        let mut total = Self::default();
        for (number, part) in (1..).zip(&mut parts) {
            let evidence = part.evidence.take();
            total.earnings.add(part.earnings);
            total.remark = total.remark.or(part.remark);
            total.right += u64::from(part.is_accepted());
            if total.verdict.and(part.verdict) != total.verdict {
                total.verdict = part.verdict;
                total.detail = format!("scenario {number}, run alone: {}", part.detail);
                total.evidence = evidence
                    .map(|evidence| Box::new(Evidence { scenario: Some(number), ..*evidence }));
            }
        }
        total.samples = vec![Sample::total(parts.iter().filter_map(|part| part.samples.last()))];
        Self { parts, ..total }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
