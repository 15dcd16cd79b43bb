//! Times programs against each other on one input.

use std::io;

use super::case::{Attempt, Case};
use super::program::Program;
use super::verdict::{Limits, Verdict};
use crate::sys::{Usage, release_freed_memory};

/// A program with the name that it is listed under.
pub(crate) struct Entrant {
    pub label: String,
    pub program: Program,
}

pub(crate) struct Race {
    pub warmups: u32,
    pub runs: u32,
    pub limits: Limits,
}

/// How one program did on one input.
pub(crate) struct RaceResult {
    pub label: String,
    /// Its first failure, or else its last run.
    pub attempt: Attempt,
    pub samples: Vec<Usage>,
}

impl Race {
    pub fn run(&self, entrants: &[Entrant], case: &Case) -> io::Result<Vec<RaceResult>> {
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
                    result.samples.extend((round > self.warmups as usize).then_some(result.attempt.usage));
                }
            }
        }
        Ok(results)
    }
}
