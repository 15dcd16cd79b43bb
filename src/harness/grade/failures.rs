//! Sorts one program's failures into kinds, so that each bug is shown once, on its smallest input.

use crate::harness::report::excerpt::wording;
use crate::harness::run::result::TestResult;
use crate::harness::run::test_case::{TestCase, TestInput};
use crate::harness::run::verdict::Verdict;

/// A result that is not AC, on the smallest input that has one like it.
pub(super) struct Finding<'a> {
    pub input: &'a TestInput,
    pub result: &'a TestResult,
    /// The number of further inputs with a result like it.
    pub alike: usize,
}

/// What two results share if one bug may explain both.
#[derive(PartialEq)]
struct Kind<'a> {
    verdict: Verdict,
    words: Vec<&'a str>,
    has_only_stray_lines: bool,
}

impl<'a> Kind<'a> {
    fn of(result: &'a TestResult) -> Self {
        let mut kind =
            Self { verdict: result.verdict, words: Vec::new(), has_only_stray_lines: false };
        let Some(evidence) = &result.evidence else { return kind };
        if matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            kind.words = wording(&evidence.fault);
            kind.has_only_stray_lines = evidence.has_only_stray_lines;
        }
        // A crash is also known by the name of its error, on the last line that is no frame.
        if result.verdict == Verdict::RuntimeError
            && let Some(line) = evidence.errors.lines().rfind(|line| !line.starts_with([' ', '(']))
        {
            let name = if line.starts_with("SUMMARY: ") {
                line
            } else {
                line.split(':').next().unwrap_or(line)
            };
            kind.words.extend(wording(name));
        }
        kind
    }
}

/// The smallest input first.
pub(super) fn different_failures<'a>(
    cases: &'a [TestCase],
    results: &'a [TestResult],
) -> Vec<Finding<'a>> {
    let inputs = cases.iter().map(|case| &case.input);
    let mut failed: Vec<_> =
        inputs.zip(results).filter(|(_, result)| !result.is_accepted()).collect();
    // A CSV's length says little of its board's size.
    failed.sort_by_key(|(input, _)| {
        let squares = input.own_reading.options.traffic.size.map(|(rows, columns)| rows * columns);
        (squares, input.bytes)
    });
    let mut kinds = Vec::new();
    let mut findings = Vec::<Finding>::new();
    for (input, result) in failed {
        let kind = Kind::of(result);
        if let Some(earlier) = kinds.iter().position(|earlier| *earlier == kind) {
            findings[earlier].alike += 1;
        } else {
            kinds.push(kind);
            findings.push(Finding { input, result, alike: 0 });
        }
    }
    findings
}
