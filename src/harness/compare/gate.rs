//! `--fail-slower`: holds each program to a limit above its reference.

use super::difference::{Difference, Side};
use super::measure::Measures;
use super::ranking::{Ranked, Ranking};
use crate::harness::report::table::markdown_text;
use crate::text::{counted, printable, spell_number};

/// What a gate has found.
pub(crate) struct Gate {
    limit: String,
    /// The worst side that any program is on.
    side: Side,
    /// A sentence for each program that is not within the limit.
    pub findings: Vec<String>,
}

/// The side of one right program, and a sentence unless that is within the limit.
fn judge(
    row: &Ranked,
    ranking: &Ranking,
    share: f64,
    measures: &Measures,
) -> (Side, Option<String>) {
    let name = printable(&row.label.name);
    let place = ranking.place();
    let measure = measures.name(measures.ranking);
    let open = |reason: String| (Side::Open, Some(format!("cannot tell: {reason}")));
    // The reference's unsolved scenarios count twice the limit, which would hide a slower program.
    if let Some(reference) =
        ranking.rows.iter().find(|other| other.is_reference && !other.result.is_accepted())
    {
        let verdict = reference.result.verdict.code();
        return open(format!(
            "the reference is {verdict} on {place}, so {name} has nothing to be held to"
        ));
    }
    let Some(difference) = row.difference else {
        return open(format!(
            "{name} or its reference has no {measure} above 0 in every run on {place}"
        ));
    };
    match (difference.side(share), difference.bounds()) {
        (Side::Within, _) => (Side::Within, None),
        (Side::Beyond, bounds) => {
            let amount = bounds
                .map(|bounds| format!("at least {:.1}% ", 100.0 * (bounds.low - 1.0)))
                .unwrap_or_default();
            let excess = if measures.ranking.is_time() {
                "longer".into()
            } else {
                format!("more {measure}")
            };
            (
                Side::Beyond,
                Some(format!(
                    "too slow: {name} takes {amount}{excess} than the reference on {place}"
                )),
            )
        }
        (Side::Open, None) => {
            open(format!("a share of a negative count means nothing, as for {name} on {place}"))
        }
        (Side::Open, Some(_)) => {
            let rounds = counted(row.result.samples.len(), "round");
            let bounds =
                if matches!(difference, Difference::Paired(_)) { "interval" } else { "range" };
            open(format!(
                "after {rounds} the limit still lies inside the {bounds} of {name} on {place}"
            ))
        }
    }
}

impl Gate {
    pub(super) fn new(rankings: &[&Ranking], share: f64, measures: &Measures) -> Self {
        let limit = format!(
            "at most {}% more {} than the reference",
            spell_number(100.0 * share),
            measures.title(measures.ranking)
        );
        let mut gate = Self { limit, side: Side::Within, findings: Vec::new() };
        for ranking in rankings {
            for row in ranking.rows.iter().filter(|row| !row.is_reference) {
                let (side, finding) = match row.result.verdict {
                    verdict if verdict.is_failure() => (Side::Beyond, None),
                    _ if !row.result.is_accepted() => (Side::Open, None),
                    _ => judge(row, ranking, share, measures),
                };
                gate.side = gate.side.max(side);
                gate.findings.extend(finding);
            }
        }
        gate
    }

    pub fn has_failed(&self) -> bool {
        self.side == Side::Beyond
    }

    pub fn is_open(&self) -> bool {
        self.side == Side::Open
    }

    pub(super) fn to_markdown(&self) -> String {
        let result = match self.side {
            Side::Within => "passed",
            Side::Open => "cannot tell",
            Side::Beyond => "failed",
        };
        let mut text =
            format!("**The gate {result}.** Its limit is {}.\n", markdown_text(&self.limit));
        for finding in &self.findings {
            text += &format!("\n{}\n", markdown_text(finding));
        }
        text
    }
}
