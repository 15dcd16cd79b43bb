//! How a program did on one input.

use super::counters::Counts;
use super::program::Execution;
use super::verdict::Verdict;
use crate::harness::report::excerpt::{error_excerpt, excerpt};
use crate::sys::Usage;
use crate::text::{Lines, push_escaped};

/// What a program's moves cost, summed over the boards of an input.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spending {
    /// The cost of the lists that win.
    pub cost: u64,
    /// A board earns its optimum over its cost, or 0 if its list does not win.
    pub credit: f64,
    /// Whether a list won on a board whose optimum is not known, so that the credit is not known either.
    pub has_unknown_credit: bool,
}

impl Spending {
    pub fn add(&mut self, other: Self) {
        self.cost += other.cost;
        self.credit += other.credit;
        self.has_unknown_credit |= other.has_unknown_credit;
    }
}

/// What a failed run has left, as far as its author may see it.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    /// What is wrong, without the right answer.
    pub fault: String,
    /// A sentence on what alone spoils the output, if its answers are right.
    pub near_miss: Option<&'static str>,
    /// The number of the scenario at fault, if that is known.
    pub scenario: Option<u64>,
    /// Excerpts of the two streams.
    pub output: String,
    pub errors: String,
}

impl Evidence {
    pub const SHOWN_LINES: usize = 40;
}

#[derive(Clone)]
pub(crate) struct Attempt {
    pub evidence: Option<Box<Evidence>>,
    pub verdict: Verdict,
    pub detail: String,
    /// A warning about an output that passes.
    pub remark: Option<&'static str>,
    pub usage: Usage,
    /// The scenarios that it answered correctly.
    pub right: u64,
    pub spending: Spending,
    pub counts: Counts,
    /// The attempt at each scenario, without its evidence, if each had a process.
    pub parts: Vec<Attempt>,
}

impl Attempt {
    pub fn new(verdict: Verdict, detail: String) -> Self {
        Self {
            verdict,
            detail,
            evidence: None,
            remark: None,
            usage: Usage::default(),
            right: 0,
            spending: Spending::default(),
            counts: Counts::new(),
            parts: Vec::new(),
        }
    }

    /// `fault` is what is wrong with the run's output, if anything is.
    pub(crate) fn of(run: &Execution, right: u64, fault: Option<String>) -> Self {
        let (verdict, detail) = match (run.verdict, fault) {
            (Verdict::Accepted, Some(fault)) => (
                Verdict::WrongAnswer,
                std::iter::once(fault).chain(run.silence.clone()).collect::<Vec<_>>().join(". "),
            ),
            (Verdict::RuntimeError, _) => {
                (run.verdict, run.detail.clone() + &last_errors(&run.errors))
            }
            _ => (run.verdict, run.detail.clone()),
        };
        let evidence = verdict.is_failure().then(|| {
            let fault = if verdict == run.verdict {
                format!("the program {}", run.detail)
            } else {
                detail.clone()
            };
            let output = excerpt(&run.output, Evidence::SHOWN_LINES);
            Box::new(Evidence {
                fault,
                output,
                errors: error_excerpt(&run.errors),
                ..Evidence::default()
            })
        });
        Self {
            usage: run.usage,
            counts: run.counts.clone(),
            right,
            evidence,
            ..Self::new(verdict, detail)
        }
    }

    /// Adds the run on the next scenario.
    pub(crate) fn add(&mut self, mut part: Self) {
        let number = self.parts.len() as u64 + 1;
        let evidence = part.evidence.take();
        self.usage.wall += part.usage.wall;
        self.usage.cpu += part.usage.cpu;
        self.usage.peak_bytes = self.usage.peak_bytes.max(part.usage.peak_bytes);
        self.spending.add(part.spending);
        self.remark = self.remark.or(part.remark);
        self.right += u64::from(part.verdict == Verdict::Accepted);
        if self.verdict.and(part.verdict) != self.verdict {
            self.verdict = part.verdict;
            self.evidence = evidence.map(|it| Box::new(Evidence { scenario: Some(number), ..*it }));
            self.detail = format!("scenario {number}, run alone: {}", part.detail);
        }
        self.parts.push(part);
    }
}

/// The lines of a program's standard error that most likely name the error, on one line.
pub(crate) fn last_errors(errors: &[u8]) -> String {
    // Java and Node end with a trace of frames.
    let is_frame = |line: &&[u8]| line.starts_with(b"at ") || line.starts_with(b"... ");
    let lines: Vec<_> = Lines::new(errors)
        .non_blank()
        .map(|line| line.text.trim_ascii())
        .filter(|it| !is_frame(it))
        .collect();
    let mut text = String::new();
    for line in &lines[lines.len().saturating_sub(3)..] {
        text += if text.is_empty() { "; its standard error ends: " } else { " / " };
        push_escaped(&mut text, line, 160);
    }
    text
}
