//! Sorts one program's failures into kinds, so that each bug is shown once, on its smallest input.

use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::verdict::Verdict;

/// A result that is not AC, on the smallest input that has one like it.
pub(super) struct Finding<'a> {
    pub case: &'a Case,
    pub attempt: &'a Attempt,
    /// The number of further inputs with a result like it.
    pub alike: usize,
}

/// The words of a message, without its numbers and its quotations.
fn wording(message: &str) -> Vec<&str> {
    let unquoted = message.split('`').step_by(2);
    let words = unquoted.flat_map(|text| text.split(|it: char| !it.is_alphabetic()));
    words.map(|word| word.trim_end_matches('s')).filter(|word| !word.is_empty()).collect()
}

/// What two results share if one bug may explain both. A crash is known by its status and the last line of its errors.
fn kind(attempt: &Attempt) -> (Verdict, Vec<&str>) {
    let words = match &attempt.evidence {
        Some(evidence) if attempt.verdict == Verdict::RuntimeError => {
            let error = evidence.errors.lines().rev().find(|line| !line.starts_with([' ', '(']));
            let name = error.and_then(|line| line.split(':').next()).unwrap_or_default();
            [wording(&evidence.fault), wording(name)].concat()
        }
        Some(evidence) if attempt.verdict == Verdict::WrongAnswer => {
            wording(&evidence.fault).into_iter().chain(evidence.near_miss).collect()
        }
        _ => Vec::new(),
    };
    (attempt.verdict, words)
}

/// The smallest input first.
pub(super) fn different_failures<'a>(
    cases: &'a [Case],
    attempts: &'a [Attempt],
) -> Vec<Finding<'a>> {
    let mut failed: Vec<_> =
        cases.iter().zip(attempts).filter(|(_, it)| it.verdict != Verdict::Accepted).collect();
    // A CSV's length says little of its board's size.
    failed.sort_by_key(|(case, _)| {
        (case.own_reading.options.traffic.size.map(|(rows, columns)| rows * columns), case.bytes)
    });
    let mut kinds = Vec::new();
    let mut findings = Vec::<Finding>::new();
    for (case, attempt) in failed {
        let kind = kind(attempt);
        if let Some(earlier) = kinds.iter().position(|earlier| *earlier == kind) {
            findings[earlier].alike += 1;
        } else {
            kinds.push(kind);
            findings.push(Finding { case, attempt, alike: 0 });
        }
    }
    findings
}
