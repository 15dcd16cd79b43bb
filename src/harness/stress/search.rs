//! Plays the rounds of a stress test in parallel, until one fails or the time is up.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::rounds::Rounds;
use super::trial::{Allowance, Find, Tester};
use crate::harness::run::verdict::Verdict;
use crate::puzzle::StressTest;
use crate::text::Lines;

/// With no `--duration`, random rounds go on until the test has lasted this long.
const USUAL_DURATION: Duration = Duration::from_secs(10);
/// With no `--duration`, this many random rounds are played however long the traps took.
const MIN_RANDOM_ROUNDS: usize = 14;
/// With no `--duration`, a large trap is left out if it would take longer than this.
const MAX_TRAP_TIME: Duration = Duration::from_secs(120);

/// A batch of this many scenarios gets its time from the program's pace on a sample: one scenario in `SAMPLE_STEP`.
const LARGE_BATCH: usize = 100;
const SAMPLE_STEP: u32 = 32;
/// Such a batch gets this many times what that pace predicts, beyond the time limit.
const PACE_MARGIN: u32 = 3;

/// Once a program has proved slow, its runs get this many times the limit, until time-outs have taken so long in all.
const PATIENCE: u32 = 5;
const MAX_TIMED_OUT: Duration = Duration::from_secs(60);
/// A trap is long from this many lines on.
const LONG_TRAP_LINES: usize = 10_000;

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
    is_patient: bool,
    /// Whether that time-out was on a long trap, so that the traps after it were not tried.
    pub has_left_long_traps: bool,
}

enum Paced<S> {
    Ran(Box<Find<S>>),
    /// It was not run, because it would take this long.
    TooLong(Duration),
}

/// What a round is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Started,
    /// It has outlasted the time limit, as a large trap may.
    Waiting,
}

/// A round's number, and its failure.
type Failed<S> = (usize, Find<S>);

impl<P: StressTest> Stress<P> {
    /// Plays on from `coverage`, and returns the earliest round that fails. Rounds depend on the seed alone,
    /// so a seed finds the same batch on any number of threads. `on_round` hears how each round goes.
    pub fn find_failure(
        &self,
        coverage: &mut Coverage,
        on_round: &(dyn Fn(usize, Progress) + Sync),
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
            let time_left = self
                .duration
                .unwrap_or(USUAL_DURATION)
                .saturating_sub(elapsed_before + started.elapsed());
            let required = if self.duration.is_some() {
                1
            } else {
                self.rounds.traps.len() + MIN_RANDOM_ROUNDS
            };
            let claim = |round| {
                (round < earliest_failure.load(Relaxed)
                    && (round < required || !time_left.is_zero()))
                .then_some(round + 1)
            };
            if *timed_out() >= MAX_TIMED_OUT {
                return None;
            }
            let Ok(round) = next_round.fetch_update(Relaxed, Relaxed, claim) else { return None };
            on_round(round, Progress::Started);
            let is_unwanted = || earliest_failure.load(Relaxed) < round;
            let round_started = Instant::now();
            let has_spoken = Cell::new(false);
            // A running program is watched through this, every few milliseconds.
            let watch = || {
                if round_started.elapsed() > self.tester.limits.cpu && !has_spoken.replace(true) {
                    on_round(round, Progress::Waiting);
                }
                is_unwanted()
            };
            let played = self.play(
                round,
                self.duration.map_or(MAX_TRAP_TIME, |_| time_left),
                is_patient,
                &watch,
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
                _ if is_unwanted() => return None,
                Ok(ControlFlow::Continue(result)) => {
                    _ = results
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .insert(round, result);
                }
                failed => {
                    earliest_failure.fetch_min(round, Relaxed);
                    return failed
                        .map(ControlFlow::break_value)
                        .transpose()
                        .map(|failure| (round, failure));
                }
            }
        };
        // Plain threads, since they spend their time waiting for processes.
        let earliest = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(play)).collect();
            let panicked = |_| Some((0, Err(io::Error::other("a worker panicked"))));
            threads
                .into_iter()
                .filter_map(|thread| thread.join().unwrap_or_else(panicked))
                .min_by_key(|(round, _)| *round)
        });
        let failed =
            earliest.map(|(round, failure)| failure.map(|find| (round, find))).transpose()?;
        coverage.next_round =
            failed.as_ref().map_or(next_round.into_inner(), |(round, _)| round + 1);
        coverage.elapsed += started.elapsed();
        Ok(failed)
    }

    /// Lets the search go on after a time-out, with more time. The traps after a long one are long too, and each would only time
    /// out again, so the random rounds come next.
    pub fn put_aside(&self, round: usize, find: &Find<P::Scenario>, coverage: &mut Coverage) {
        coverage.is_patient = true;
        coverage.next_round = round;
        let is_trap = (self.rounds.saved..self.rounds.traps.len()).contains(&round);
        if is_trap && Lines::new(&find.text.input).count() >= LONG_TRAP_LINES {
            coverage.results.insert(round, RoundResult::SkippedVerdict(Verdict::TimeLimit));
            coverage.has_left_long_traps = true;
            coverage.next_round = self.rounds.traps.len();
        }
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
        let allowance = Allowance {
            extra_time: self.tester.limits.cpu.saturating_mul(factor - 1),
            is_unwanted,
        };
        self.try_batch(
            &self.rounds.batch(round, &*self.tester.exchange)?,
            max_time,
            is_patient,
            allowance,
        )
    }

    /// Runs the program on the user's own input.
    pub fn try_input(
        &self,
        batch: &[P::Scenario],
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        self.try_batch(batch, Duration::MAX, false, Allowance::NONE)
    }

    /// Runs a batch, and adds the time that its length earns to `allowance`. A sample that fails takes the batch's place.
    fn run_at_pace(
        &self,
        batch: &[P::Scenario],
        max_time: Duration,
        allowance: &mut Allowance,
    ) -> io::Result<Paced<P::Scenario>> {
        if batch.len() >= LARGE_BATCH {
            let sample: Vec<_> = batch.iter().step_by(SAMPLE_STEP as usize).cloned().collect();
            let mut for_sample = *allowance;
            let estimate = match self.run_at_pace(&sample, max_time, &mut for_sample)? {
                Paced::Ran(find) if find.run.verdict == Verdict::Accepted => {
                    find.run.usage.cpu * SAMPLE_STEP
                }
                failed => {
                    *allowance = for_sample;
                    return Ok(failed);
                }
            };
            if estimate > max_time.max(self.tester.limits.cpu) {
                return Ok(Paced::TooLong(estimate));
            }
            allowance.extra_time += Duration::from_secs((estimate * PACE_MARGIN).as_secs());
        }
        Ok(Paced::Ran(self.tester.run(batch, *allowance)?.into()))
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
        let mut find = match self.run_at_pace(batch, max_time, &mut allowance)? {
            Paced::Ran(find) => *find,
            Paced::TooLong(estimate) => {
                return Ok(ControlFlow::Continue(RoundResult::TooLong(estimate)));
            }
        };
        let is_skipped = |verdict| {
            self.skipped_verdicts.contains(&verdict) || is_patient && verdict == Verdict::TimeLimit
        };
        if find.run.verdict == Verdict::TimeLimit && !is_skipped(Verdict::TimeLimit) {
            find = self.tester.confirm_timeout(find, allowance)?;
        }
        Ok(match find.run.verdict {
            Verdict::Accepted => ControlFlow::Continue(RoundResult::Passed(batch.len())),
            verdict if is_skipped(verdict) => {
                ControlFlow::Continue(RoundResult::SkippedVerdict(verdict))
            }
            _ => ControlFlow::Break(find),
        })
    }
}
