//! How a program did on one input.

use std::time::Duration;

use super::program::Execution;
use super::verdict::Verdict;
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

#[derive(Clone)]
pub(crate) struct Attempt {
    pub verdict: Verdict,
    pub detail: String,
    /// A warning about an output that passes.
    pub remark: Option<&'static str>,
    pub usage: Usage,
    /// The scenarios that it answered correctly.
    pub right: u64,
    pub spending: Spending,
    /// The verdict and the wall time of each scenario, if each had a process.
    pub parts: Vec<(Verdict, Duration)>,
}

impl Attempt {
    pub fn new(verdict: Verdict, detail: String) -> Self {
        Self {
            verdict,
            detail,
            remark: None,
            usage: Usage::default(),
            right: 0,
            spending: Spending::default(),
            parts: Vec::new(),
        }
    }

    /// `fault` is what is wrong with the run's output, if anything is.
    pub(crate) fn of(run: &Execution, right: u64, fault: Option<String>) -> Self {
        let (verdict, detail) = match (run.verdict, fault) {
            (Verdict::Accepted, Some(fault)) if run.may_write_elsewhere => (
                Verdict::WrongAnswer,
                fault + ". It printed nothing; if it writes a file, put {output} in its command",
            ),
            (Verdict::Accepted, Some(fault)) => (Verdict::WrongAnswer, fault),
            (Verdict::RuntimeError, _) => (run.verdict, run.detail.clone() + &last_errors(&run.errors)),
            _ => (run.verdict, run.detail.clone()),
        };
        Self { usage: run.usage, right, ..Self::new(verdict, detail) }
    }

    /// Adds the run on the next scenario.
    pub(crate) fn add(&mut self, part: Self) {
        self.parts.push((part.verdict, part.usage.wall));
        self.usage.wall += part.usage.wall;
        self.usage.cpu += part.usage.cpu;
        self.usage.peak_bytes = self.usage.peak_bytes.max(part.usage.peak_bytes);
        self.spending.add(part.spending);
        self.remark = self.remark.or(part.remark);
        self.right += u64::from(part.verdict == Verdict::Accepted);
        if self.verdict.and(part.verdict) != self.verdict {
            self.verdict = part.verdict;
            self.detail = format!("scenario {}, run alone: {}", self.parts.len(), part.detail);
        }
    }
}

/// The last lines of a program's standard error, on one line.
fn last_errors(errors: &[u8]) -> String {
    let (lines, mut text): (Vec<_>, _) = (Lines::new(errors).non_blank().collect(), String::new());
    for line in &lines[lines.len().saturating_sub(3)..] {
        text += if text.is_empty() { "; its standard error ends: " } else { " / " };
        push_escaped(&mut text, line.text.trim_ascii(), 160);
    }
    text
}
