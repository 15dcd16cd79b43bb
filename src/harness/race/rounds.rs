//! Times programs against each other on one input.

use std::io;

use super::statistics::more_rounds;
use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::program::Program;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::sys::release_freed_memory;
use crate::text::printable;

/// A program with the name that it is listed under.
#[derive(Clone)]
pub(crate) struct Entrant {
    pub name: String,
    pub command: String,
    pub program: Program,
}

/// The time that ranks programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Clock {
    #[default]
    Wall,
    Cpu,
}

impl Clock {
    pub const ALL: &[Self] = &[Self::Wall, Self::Cpu];

    pub fn name(self) -> &'static str {
        ["wall", "cpu"][self as usize]
    }

    /// The seconds of each run. None is 0, since their logarithms are taken.
    pub(super) fn times(self, samples: &[Attempt]) -> Vec<f64> {
        let time = |it: &Attempt| if self == Self::Wall { it.usage.wall } else { it.usage.cpu };
        samples.iter().map(|it| time(it).as_secs_f64().max(1e-6)).collect()
    }
}

pub(crate) struct Race {
    pub clock: Clock,
    /// A share by which a program may be slower than the reference. Rounds are added while that is open.
    pub gate: Option<f64>,
    pub warmups: u32,
    pub runs: u32,
    pub limits: RunLimits,
    /// Whether the first entrant is a reference, without which the race is pointless.
    pub has_reference: bool,
}

/// How one program did on one input.
pub(crate) struct RaceResult {
    pub name: String,
    pub command: String,
    /// Its first failure, or else its last run.
    pub attempt: Attempt,
    /// The timed runs, by round.
    pub samples: Vec<Attempt>,
}

impl Race {
    /// `on_round` is called after each round, with the number of rounds that are planned by then.
    pub fn run(
        &self,
        entrants: &[Entrant],
        case: &Case,
        on_round: &dyn Fn(u64),
    ) -> io::Result<Vec<RaceResult>> {
        let unraced = |entrant: &Entrant| RaceResult {
            name: entrant.name.clone(),
            command: entrant.command.clone(),
            attempt: Attempt::new(Verdict::Accepted, String::new()),
            samples: Vec::new(),
        };
        let mut results: Vec<_> = entrants.iter().map(unraced).collect();
        // Round 0 checks the answers. Each round starts one entrant further on, so that none always runs first.
        let mut runs = self.runs as usize;
        for round in 0.. {
            for index in (round..round + entrants.len()).map(|index| index % entrants.len()) {
                let result = &mut results[index];
                if result.attempt.verdict == Verdict::Accepted {
                    release_freed_memory();
                    result.attempt = case.run(&entrants[index].program, self.limits)?;
                    result.samples.extend((round > self.warmups as usize).then(|| result.attempt.clone()));
                }
            }
            on_round((1 + self.warmups as usize + runs) as u64);
            if let RaceResult { name, attempt, .. } = &results[0]
                && self.has_reference
                && attempt.verdict != Verdict::Accepted
            {
                let label = printable(name);
                let verdict = attempt.verdict.code();
                return Err(io::Error::other(format!(
                    "the reference must be AC, but {label} is {verdict} on {}: {}",
                    case.name, attempt.detail
                )));
            }
            if round == self.warmups as usize + runs {
                let accepted = results.iter().filter(|it| it.attempt.verdict == Verdict::Accepted);
                let times: Vec<_> = accepted.map(|it| self.clock.times(&it.samples)).collect();
                match self.gate.and_then(|share| more_rounds(&times[1..], &times[0], share)) {
                    Some(more) => runs = more,
                    None => break,
                }
            }
        }
        Ok(results)
    }
}
