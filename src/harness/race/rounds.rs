//! Times programs against each other on one input.

use std::io;

use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::program::Program;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::sys::release_freed_memory;
use crate::text::printable;

/// A program with the name that it is listed under.
#[derive(Clone)]
pub(crate) struct Entrant {
    pub label: String,
    pub program: Program,
}

pub(crate) struct Race {
    pub warmups: u32,
    pub runs: u32,
    pub limits: RunLimits,
    /// Whether the first entrant is a reference, without which the race is pointless.
    pub has_reference: bool,
}

/// How one program did on one input.
pub(crate) struct RaceResult {
    pub label: String,
    /// Its first failure, or else its last run.
    pub attempt: Attempt,
    /// The timed runs, by round.
    pub samples: Vec<Attempt>,
}

impl Race {
    /// `on_round` is called after each round.
    pub fn run(&self, entrants: &[Entrant], case: &Case, on_round: &dyn Fn()) -> io::Result<Vec<RaceResult>> {
        let unraced = |entrant: &Entrant| RaceResult {
            label: entrant.label.clone(),
            attempt: Attempt::new(Verdict::Accepted, String::new()),
            samples: Vec::new(),
        };
        let mut results: Vec<_> = entrants.iter().map(unraced).collect();
        // Round 0 checks the answers. Each round starts one entrant further on, so that none always runs first.
        for round in 0..=self.warmups as usize + self.runs as usize {
            for index in (round..round + entrants.len()).map(|index| index % entrants.len()) {
                let result = &mut results[index];
                if result.attempt.verdict == Verdict::Accepted {
                    release_freed_memory();
                    result.attempt = case.run(&entrants[index].program, self.limits)?;
                    result.samples.extend((round > self.warmups as usize).then(|| result.attempt.clone()));
                }
            }
            on_round();
            if let RaceResult { label, attempt, .. } = &results[0]
                && self.has_reference
                && attempt.verdict != Verdict::Accepted
            {
                let (label, verdict) = (printable(label), attempt.verdict.code());
                return Err(io::Error::other(format!(
                    "the reference must be AC, but {label} is {verdict} on {}: {}",
                    case.name, attempt.detail
                )));
            }
        }
        Ok(results)
    }
}
