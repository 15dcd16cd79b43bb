//! Plays the rounds of a stress test in parallel, until one fails or the time is up.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::rounds::Rounds;
use super::shrink::shrink;
use super::trial::{Allowance, Find, LARGE_BATCH, Tester};
use crate::harness::run::verdict::Verdict;
use crate::puzzle::StressTest;

/// With no `--duration`, random rounds go on until the test has lasted this long.
const USUAL_DURATION: Duration = Duration::from_secs(10);
/// With no `--duration`, this many random rounds are played however long the traps took.
const MIN_RANDOM_ROUNDS: usize = 14;
/// With no `--duration`, a large trap is left out if it would take longer than this.
const MAX_TRAP_TIME: Duration = Duration::from_secs(120);

/// A find is run again this many times, as far as this time allows.
const REPLAYS: u32 = 20;
const REPLAY_TIME: Duration = Duration::from_secs(2);

/// How often a find failed when it was run again.
#[derive(Clone, Copy)]
pub(crate) struct Replays {
    pub runs: u32,
    pub failed: u32,
}

pub(crate) struct Stress<P: StressTest> {
    pub tester: Tester,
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
        let (started, elapsed_before) = (Instant::now(), coverage.elapsed);
        let (next_round, earliest_failure) =
            (AtomicUsize::new(coverage.next_round), AtomicUsize::new(usize::MAX));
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
            let Ok(round) = next_round.fetch_update(Relaxed, Relaxed, claim) else { return Ok(None) };
            on_round(round);
            let is_unwanted = || earliest_failure.load(Relaxed) < round;
            let played = self.play(round, self.duration.map_or(MAX_TRAP_TIME, |_| time_left), &is_unwanted);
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
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        let factor = self.rounds.trap(round).map_or(1, |trap| trap.time_factor);
        let allowance =
            Allowance { extra_time: self.tester.limits.cpu.saturating_mul(factor - 1), is_unwanted };
        self.try_batch(&self.rounds.batch(round), max_time, allowance)
    }

    /// Runs the program on the user's own input.
    pub fn try_input(
        &self,
        batch: &[P::Scenario],
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        self.try_batch(batch, Duration::MAX, Allowance { extra_time: Duration::ZERO, is_unwanted: &|| false })
    }

    fn try_batch(
        &self,
        batch: &[P::Scenario],
        max_time: Duration,
        mut allowance: Allowance,
    ) -> io::Result<ControlFlow<Find<P::Scenario>, RoundResult>> {
        if batch.is_empty() {
            return Ok(ControlFlow::Continue(RoundResult::Passed(0)));
        }
        if batch.len() > LARGE_BATCH {
            let estimate = self.tester.estimate::<P>(batch, allowance)?;
            if estimate > max_time {
                return Ok(ControlFlow::Continue(RoundResult::TooLong(estimate)));
            }
            allowance.extra_time += 3 * Duration::from_secs(estimate.as_secs());
        }
        let mut find = self.tester.run::<P>(batch, allowance)?;
        if find.run.verdict == Verdict::TimeLimit && !self.skipped_verdicts.contains(&Verdict::TimeLimit) {
            find = self.tester.confirm_timeout::<P>(find, allowance)?;
        }
        Ok(match find.run.verdict {
            Verdict::Accepted => ControlFlow::Continue(RoundResult::Passed(batch.len())),
            verdict if self.skipped_verdicts.contains(&verdict) => {
                ControlFlow::Continue(RoundResult::SkippedVerdict(verdict))
            }
            _ => ControlFlow::Break(find),
        })
    }

    /// Shrinks a find, and runs it again to see how steadily it fails.
    ///
    /// Shrinking an unsteady failure can end on an input that hardly ever fails. The whole find is then kept.
    pub fn shrink_and_replay(
        &self,
        find: Find<P::Scenario>,
        time: Duration,
    ) -> io::Result<(Find<P::Scenario>, Replays)> {
        let shrunk = self.shrink(find.clone(), time)?;
        let replays = self.replay(&shrunk)?;
        if replays.failed < replays.runs && shrunk.text.input != find.text.input {
            let whole = self.replay(&find)?;
            if 2 * whole.failed * replays.runs > 3 * replays.failed * whole.runs {
                return Ok((find, whole));
            }
        }
        Ok((shrunk, replays))
    }

    fn replay(&self, find: &Find<P::Scenario>) -> io::Result<Replays> {
        let (started, mut replays) = (Instant::now(), Replays { runs: 0, failed: 0 });
        // A slow run is repeated only a few times, unless it has proved unsteady.
        let time = |replays: &Replays| REPLAY_TIME * if replays.failed < replays.runs { 5 } else { 1 };
        while replays.runs == 0 || replays.runs < REPLAYS && started.elapsed() < time(&replays) {
            replays.failed += u32::from(self.tester.replay::<P>(find)? != Verdict::Accepted);
            replays.runs += 1;
        }
        Ok(replays)
    }

    /// The smallest batch found within `time` that fails in the same way.
    fn shrink(&self, mut smallest: Find<P::Scenario>, time: Duration) -> io::Result<Find<P::Scenario>> {
        // A run that times out costs its whole limit, so shrinking stops once such runs have taken this long.
        const MAX_TIMED_OUT: Duration = Duration::from_secs(8);
        let is_timeout = smallest.run.verdict == Verdict::TimeLimit;
        if is_timeout && smallest.batch.len() == 1 && smallest.run.usage.cpu <= smallest.limits.cpu {
            // The program only waits, so a smaller input would show nothing new.
            return Ok(smallest);
        }
        let (mut batch, suspect) =
            (smallest.batch.clone(), smallest.mismatch.as_ref().map(|(index, _)| *index));
        let (started, mut timed_out) = (Instant::now(), Duration::ZERO);
        let is_over = || started.elapsed() > time;
        // A smaller batch must not count as too slow only because it gets less time.
        let extra_time =
            if is_timeout { smallest.limits.cpu - self.tester.limits.cpu } else { self.tester.limits.cpu };
        shrink::<P>(&mut batch, suspect, &mut |candidate| {
            if is_over() || timed_out >= MAX_TIMED_OUT {
                return Ok(None);
            }
            if !candidate.iter().all(|scenario| self.rounds.has_wanted_features(scenario)) {
                return Ok(Some(false));
            }
            let find = self.tester.run::<P>(candidate, Allowance { extra_time, is_unwanted: &is_over })?;
            if find.run.verdict == Verdict::TimeLimit {
                timed_out += find.run.usage.wall;
            }
            let still_fails = find.run.verdict == smallest.run.verdict && !is_over();
            if still_fails {
                smallest = find;
            }
            Ok(Some(still_fails))
        })?;
        Ok(smallest)
    }
}
