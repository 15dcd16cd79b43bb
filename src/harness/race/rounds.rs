//! Times programs against each other on one input.

use std::io;

use super::measure::{Figures, Measure, Measures};
use super::statistics::{Looks, is_steady, more_rounds};
use crate::harness::run::attempt::Attempt;
use crate::harness::run::case::Case;
use crate::harness::run::entrant::Entrant;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::sys::release_freed_memory;
use crate::text::printable;

#[derive(Clone)]
pub(crate) struct Race {
    pub measures: Measures,
    /// A share by which a program may be slower than the reference. Rounds are added while that is open.
    pub gate: Option<f64>,
    /// The rounds at the start whose figures are not kept.
    pub untimed: usize,
    pub runs: usize,
    /// Whether two rounds are enough if they give every program the same count.
    pub stops_when_steady: bool,
    pub limits: RunLimits,
    /// Whether the first entrant is a reference, without which the race is pointless.
    pub has_reference: bool,
}

/// How one program did on one input.
pub(crate) struct RaceResult {
    pub name: String,
    pub command: String,
    /// Its last run. A scenario that has once been over a limit stays so.
    pub attempt: Attempt,
    /// The timed runs, by round.
    pub samples: Vec<Attempt>,
    /// Its wall seconds on an input that takes no search, if each scenario has a process.
    pub start_up: Option<f64>,
}

impl RaceResult {
    /// Whether it has been right so far. With a process for each scenario, it may have been out of time or memory on some.
    pub(super) fn is_running(&self) -> bool {
        let Attempt { verdict, parts, .. } = &self.attempt;
        *verdict == Verdict::Accepted
            || !parts.is_empty()
                && parts
                    .iter()
                    .all(|it| it.verdict == Verdict::Accepted || it.verdict.is_over_limit())
    }

    /// What the scenarios that it has solved took in each round.
    pub(super) fn figures(&self, race: &Race) -> Vec<Figures> {
        let of_round = |run: &Attempt| {
            if run.parts.is_empty() {
                return Figures::new(&run.usage, &run.counts);
            }
            let solved = run
                .parts
                .iter()
                .zip(&self.attempt.parts)
                .filter(|(_, last)| last.verdict == Verdict::Accepted);
            let solved: Vec<_> =
                solved.map(|(part, _)| Figures::new(&part.usage, &part.counts)).collect();
            Figures::total(&solved, race.measures.counters.len())
        };
        self.samples.iter().filter(|_| self.is_running()).map(of_round).collect()
    }

    /// A measure in each round, or nothing if any round lacks it. A time is PAR-2: an unsolved scenario costs twice the limit.
    pub(super) fn scores(&self, measure: Measure, race: &Race) -> Vec<f64> {
        let unsolved =
            self.attempt.parts.iter().filter(|it| it.verdict != Verdict::Accepted).count();
        let penalty = if let Measure::Counter(_) = measure {
            0.0
        } else {
            2.0 * race.limits.cpu.as_secs_f64() * unsolved as f64
        };
        self.figures(race)
            .iter()
            .map(|it| Some(it.get(measure)? + penalty))
            .collect::<Option<_>>()
            .unwrap_or_default()
    }
}

impl Race {
    pub(super) fn looks(&self) -> Looks {
        if self.gate.is_some() { Looks::Five } else { Looks::One }
    }

    /// `on_round` is called after each round, with the results so far and the number of rounds that are planned by then.
    pub fn run(
        &self,
        entrants: &[Entrant],
        case: &Case,
        on_round: &mut dyn FnMut(&[RaceResult], usize),
    ) -> io::Result<()> {
        let mut results = Vec::new();
        for Entrant { name, command, program, .. } in entrants {
            results.push(RaceResult {
                name: name.clone(),
                command: command.clone(),
                attempt: Attempt::new(Verdict::Accepted, String::new()),
                samples: Vec::new(),
                start_up: case.start_up(program, self.limits)?,
            });
        }
        let mut runs = self.runs;
        for round in 0.. {
            // Each round starts one entrant further on, so that none always runs first.
            for index in (round..round + entrants.len()).map(|index| index % entrants.len()) {
                let result = &mut results[index];
                if result.is_running() {
                    release_freed_memory();
                    result.attempt =
                        case.run_after(&result.attempt, &entrants[index].program, self.limits)?;
                    result.samples.extend((round >= self.untimed).then(|| result.attempt.clone()));
                }
            }
            self.check_reference(&results[0], case)?;
            on_round(&results, self.untimed + runs);

            let scores: Vec<_> =
                results.iter().map(|it| it.scores(self.measures.ranking, self)).collect();
            if self.stops_when_steady
                && round > self.untimed
                && scores.iter().all(|it| it.is_empty() || is_steady(it))
            {
                break;
            } else if round + 1 == self.untimed + runs {
                let Some(more) =
                    self.gate.and_then(|share| more_rounds(&scores[1..], &scores[0], share))
                else {
                    break;
                };
                runs = more;
            }
        }
        Ok(())
    }

    fn check_reference(&self, reference: &RaceResult, case: &Case) -> io::Result<()> {
        if !self.has_reference || reference.is_running() {
            return Ok(());
        }
        let Attempt { verdict, detail, .. } = &reference.attempt;
        let label = printable(&reference.name);
        Err(io::Error::other(format!(
            "the reference must be AC, but {label} is {} on {}: {detail}",
            verdict.code(),
            case.name
        )))
    }
}
