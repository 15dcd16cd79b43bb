//! Plays the rounds of a stress test in parallel, until one fails or the time is up.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::rounds::Rounds;
use super::trial::{Allowance, Find, LARGE_BATCH, Tester};
use crate::harness::run::verdict::Verdict;
use crate::puzzle::StressTest;

/// With no `--duration`, random rounds go on until the test has lasted this long.
const USUAL_DURATION: Duration = Duration::from_secs(10);
/// With no `--duration`, this many random rounds are played however long the traps took.
const MIN_RANDOM_ROUNDS: usize = 14;
/// With no `--duration`, a large trap is left out if it would take longer than this.
const MAX_TRAP_TIME: Duration = Duration::from_secs(120);

/// Once a program has proved slow, its runs get this many times the limit, until time-outs have taken so long in all.
const PATIENCE: u32 = 5;
const MAX_TIMED_OUT: Duration = Duration::from_secs(60);

pub(crate) struct Stress<P: StressTest> {
    pub tester: Tester<P>,
    pub rounds: Rounds<P>,
    pub duration: Option<Duration>,
    pub skipped_verdicts: Vec<Verdict>,
    pub threads: usize,
}

/// What a round has shown, short of a failure that is reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RoundResult {
    /// It has this many scenarios.
    Passed(usize),
    SkippedVerdict(Verdict),
    /// It was not run, because it would take this long.
    TooLong(Duration),
}

/// How far a stress test has come.
#[derive(Default)]
pub(crate) struct Coverage {
    pub results: BTreeMap<usize, RoundResult>,
    pub next_round: usize,
    /// The time spent on rounds, which leaves out shrinking.
    elapsed: Duration,
    /// Whether a time-out has been put aside, to look for worse. Later ones are then passed over.
    pub is_patient: bool,
}

/// A round's number, and its failure.
type Failed<S> = (usize, Find<S>);

impl<P: StressTest> Stress<P> {
    /// Plays on from `coverage`, and returns the earliest round that fails. Rounds depend on the seed alone,
    /// so a seed finds the same batch on any number of threads. `on_round` hears of each round that starts.
    pub fn find_failure(
        &self,
        coverage: &mut Coverage,
        on_round: &(dyn Fn(usize) + Sync),
    ) -> io::Result<Option<Failed<P::Scenario>>> {
        let started = Instant::now();
        let elapsed_before = coverage.elapsed;
        let is_patient = coverage.is_patient;
        let next_round = AtomicUsize::new(coverage.next_round);
        let earliest_failure = AtomicUsize::new(usize::MAX);
        let timed_out = Mutex::new(Duration::ZERO);
        let timed_out = || timed_out.lock().unwrap_or_else(PoisonError::into_inner);
        let results = Mutex::new(&mut coverage.results);
        let play = || loop {
            let time_left =
                self.duration.unwrap_or(USUAL_DURATION).saturating_sub(elapsed_before + started.elapsed());
            let required =
                if self.duration.is_some() { 1 } else { self.rounds.traps.len() + MIN_RANDOM_ROUNDS };
            let claim = |round| {
                (round < earliest_failure.load(Relaxed) && (round < required || !time_left.is_zero()))
                    .then_some(round + 1)
            };
            if *timed_out() >= MAX_TIMED_OUT {
                return Ok(None);
            }
            let Ok(round) = next_round.fetch_update(Relaxed, Relaxed, claim) else { return Ok(None) };
            on_round(round);
            let is_unwanted = || earliest_failure.load(Relaxed) < round;
            let round_started = Instant::now();
            let played = self.play(
                round,
                self.duration.map_or(MAX_TRAP_TIME, |_| time_left),
                is_patient,
                &is_unwanted,
            );
            if is_patient
                && matches!(
                    played,
                    Ok(ControlFlow::Continue(RoundResult::SkippedVerdict(Verdict::TimeLimit)))
                )
            {
                *timed_out() += round_started.elapsed();
            }
            match played {
                _ if is_unwanted() => return Ok(None),
                Ok(ControlFlow::Continue(result)) => {
                    _ = results.lock().unwrap_or_else(PoisonError::into_inner).insert(round, result);
                }
                failed => {
                    earliest_failure.fetch_min(round, Relaxed);
                    return failed.map(|flow| flow.break_value().map(|find| (round, find)));
                }
            }
        };
        // Plain threads, since they spend their time waiting for processes.
        let finds = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(play)).collect();
            let panicked = |_| Err(io::Error::other("a worker panicked"));
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(panicked))
                .collect::<io::Result<Vec<_>>>()
        })?;
        let failed = finds.into_iter().flatten().min_by_key(|(round, _)| *round);
        coverage.next_round = failed.as_ref().map_or(next_round.into_inner(), |(round, _)| round + 1);
        coverage.elapsed += started.elapsed();
        Ok(failed)
    }

    fn play(
        &self,
        round: usize,
        max_time: Duration,
        is_patient: bool,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        let factor = self.rounds.trap(round).map_or(1, |trap| trap.time_factor)
            + if is_patient { PATIENCE - 1 } else { 0 };
        let allowance =
            Allowance { extra_time: self.tester.limits.cpu.saturating_mul(factor - 1), is_unwanted };
        self.try_batch(&self.rounds.batch(round, &*self.tester.exchange), max_time, is_patient, allowance)
    }

    /// Runs the program on the user's own input.
    pub fn try_input(
        &self,
        batch: &[P::Scenario],
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        self.try_batch(batch, Duration::MAX, false, Allowance::NONE)
    }

    fn try_batch(
        &self,
        batch: &[P::Scenario],
        max_time: Duration,
        is_patient: bool,
        mut allowance: Allowance,
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        if batch.is_empty() {
            return Ok(ControlFlow::Continue(RoundResult::Passed(0)));
        }
        if batch.len() > LARGE_BATCH {
            let estimate = self.tester.estimate(batch, allowance)?;
            if estimate > max_time {
                return Ok(ControlFlow::Continue(RoundResult::TooLong(estimate)));
            }
            allowance.extra_time += 3 * Duration::from_secs(estimate.as_secs());
        }
        let mut find = self.tester.run(batch, allowance)?;
        let is_skipped =
            |verdict| self.skipped_verdicts.contains(&verdict) || is_patient && verdict == Verdict::TimeLimit;
        if find.run.verdict == Verdict::TimeLimit && !is_skipped(Verdict::TimeLimit) {
            find = self.tester.confirm_timeout(find, allowance)?;
        }
        Ok(match find.run.verdict {
            Verdict::Accepted => ControlFlow::Continue(RoundResult::Passed(batch.len())),
            verdict if is_skipped(verdict) => ControlFlow::Continue(RoundResult::SkippedVerdict(verdict)),
            _ => ControlFlow::Break(find),
        })
    }
}
