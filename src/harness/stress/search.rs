//! Plays the rounds of a stress test in parallel, until one fails or the time is up.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::rounds::Rounds;
use super::trial::{Allowance, Find, Tester};
use crate::harness::run::verdict::Verdict;
use crate::puzzle::StressTest;
use crate::sys::locked;
use crate::text::Lines;

/// With no `--duration`, random rounds go on until the test has lasted this long.
const USUAL_DURATION: Duration = Duration::from_secs(10);
/// With no `--duration`, this many random rounds are played however long the traps took.
const MIN_RANDOM_ROUNDS: usize = 14;
/// With no `--duration`, a large trap is left out if it would take longer than this.
const MAX_TRAP_TIME: Duration = Duration::from_secs(120);

/// A batch of at least this many scenarios gets more time, by the program's pace on a sample of it.
const LARGE_BATCH: usize = 100;
/// The sample has one scenario in this many.
const SAMPLE_STEP: u32 = 32;
/// The batch gets this many times what the pace predicts, on top of the time limit.
const PACE_MARGIN: u32 = 3;

/// Once a program has proved slow, its runs get this many times the limit.
const PATIENCE: u32 = 5;
/// The search then ends when time-outs have taken this long in all.
const MAX_TIMED_OUT: Duration = Duration::from_secs(60);
/// Traps with at least this many lines count as long.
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
    /// It was not run, because it would take too long.
    TooLong,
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

/// What a round is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Started,
    /// It has outlasted the time limit, as a large trap may.
    Waiting,
}

/// A round's number, and its failure.
type Failed<S> = (usize, Find<S>);

/// A failure, or what the round has shown otherwise.
type Played<S> = ControlFlow<Find<S>, RoundResult>;

/// Runs `work` on several threads, and returns their results. They are plain threads, since they
/// spend their time waiting for processes.
pub(super) fn on_threads<T: Send>(
    threads: usize,
    work: impl Fn() -> T + Sync,
) -> io::Result<Vec<T>> {
    std::thread::scope(|scope| {
        let handles: Vec<_> = (0..threads).map(|_| scope.spawn(&work)).collect();
        let results: Vec<_> =
            handles.into_iter().map(std::thread::ScopedJoinHandle::join).collect();
        results
            .into_iter()
            .map(|result| result.map_err(|_| io::Error::other("a worker panicked")))
            .collect()
    })
}

/// What the threads of one search share.
struct Search<'a, P: StressTest> {
    stress: &'a Stress<P>,
    on_round: &'a (dyn Fn(usize, Progress) + Sync),
    started: Instant,
    /// The time that was left at the start.
    time: Duration,
    is_patient: bool,
    next_round: AtomicUsize,
    earliest_failure: AtomicUsize,
    timed_out: Mutex<Duration>,
    results: Mutex<&'a mut BTreeMap<usize, RoundResult>>,
}

impl<P: StressTest> Search<'_, P> {
    fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.started.elapsed())
    }

    /// The next round to play, unless the search is over.
    fn claim_round(&self) -> Option<usize> {
        if *locked(&self.timed_out) >= MAX_TIMED_OUT {
            return None;
        }
        let required_rounds = match self.stress.duration {
            Some(_) => 1,
            None => self.stress.rounds.traps.len() + MIN_RANDOM_ROUNDS,
        };
        let has_time = !self.time_left().is_zero();
        let advance = |round| {
            let is_wanted = round < self.earliest_failure.load(Relaxed)
                && (has_time || round < required_rounds);
            is_wanted.then_some(round + 1)
        };
        self.next_round.fetch_update(Relaxed, Relaxed, advance).ok()
    }

    /// Plays rounds until one fails, and returns its number and its failure or our own error.
    fn play_rounds(&self) -> Option<(usize, io::Result<Find<P::Scenario>>)> {
        loop {
            let round = self.claim_round()?;
            let played = self.play(round);
            if self.earliest_failure.load(Relaxed) < round {
                return None;
            }
            let failure = match played {
                Ok(ControlFlow::Continue(result)) => {
                    locked(&self.results).insert(round, result);
                    continue;
                }
                Ok(ControlFlow::Break(find)) => Ok(find),
                Err(error) => Err(error),
            };
            self.earliest_failure.fetch_min(round, Relaxed);
            return Some((round, failure));
        }
    }

    fn play(&self, round: usize) -> io::Result<Played<P::Scenario>> {
        let Stress { tester, rounds, duration, .. } = self.stress;
        (self.on_round)(round, Progress::Started);
        let started = Instant::now();
        let has_said_so = Cell::new(false);
        // A running program is watched through this, every few milliseconds.
        let is_unwanted = &|| {
            if started.elapsed() > tester.limits.cpu && !has_said_so.replace(true) {
                (self.on_round)(round, Progress::Waiting);
            }
            self.earliest_failure.load(Relaxed) < round
        };
        let mut extra_limits = rounds.trap(round).map_or(0, |trap| trap.time_factor - 1);
        if self.is_patient {
            extra_limits += PATIENCE - 1;
        }
        let allowance =
            Allowance { extra_time: tester.limits.cpu.saturating_mul(extra_limits), is_unwanted };
        let max_time = if duration.is_some() { self.time_left() } else { MAX_TRAP_TIME };
        let scenarios = rounds.batch(round, &*tester.exchange, is_unwanted)?;
        let played = self.stress.try_batch(&scenarios, max_time, self.is_patient, allowance)?;
        let has_timed_out = matches!(
            played,
            ControlFlow::Continue(RoundResult::SkippedVerdict(Verdict::TimeLimit))
        );
        if self.is_patient && has_timed_out {
            *locked(&self.timed_out) += started.elapsed();
        }
        Ok(played)
    }
}

impl<P: StressTest> Stress<P> {
    /// Plays on from `coverage`, and returns the earliest round that fails. Rounds depend on the
    /// seed alone, so a seed finds the same batch on any number of threads. `on_round` is told how
    /// each round goes.
    pub fn find_failure(
        &self,
        coverage: &mut Coverage,
        on_round: &(dyn Fn(usize, Progress) + Sync),
    ) -> io::Result<Option<Failed<P::Scenario>>> {
        let search = Search {
            stress: self,
            on_round,
            started: Instant::now(),
            time: self.duration.unwrap_or(USUAL_DURATION).saturating_sub(coverage.elapsed),
            is_patient: coverage.is_patient,
            next_round: AtomicUsize::new(coverage.next_round),
            earliest_failure: AtomicUsize::new(usize::MAX),
            timed_out: Mutex::default(),
            results: Mutex::new(&mut coverage.results),
        };
        let failures = on_threads(self.threads, || search.play_rounds())?;
        coverage.elapsed += search.started.elapsed();
        coverage.next_round = search.next_round.into_inner();
        let Some((round, failure)) = failures.into_iter().flatten().min_by_key(|(round, _)| *round)
        else {
            return Ok(None);
        };
        coverage.next_round = round + 1;
        Ok(Some((round, failure?)))
    }

    /// Lets the search go on after a time-out, with more time. The traps after a long one are long
    /// too, and each would only time out again, so the random rounds come next.
    pub fn put_aside(&self, round: usize, find: &Find<P::Scenario>, coverage: &mut Coverage) {
        coverage.is_patient = true;
        coverage.next_round = round;
        let is_trap = (self.rounds.saved..self.rounds.traps.len()).contains(&round);
        if is_trap && Lines::new(&find.batch.input).count() >= LONG_TRAP_LINES {
            coverage.results.insert(round, RoundResult::SkippedVerdict(Verdict::TimeLimit));
            coverage.has_left_long_traps = true;
            coverage.next_round = self.rounds.traps.len();
        }
    }

    /// Runs the program on the user's own input, and returns its failure.
    pub fn try_input(&self, scenarios: &[P::Scenario]) -> io::Result<Option<Find<P::Scenario>>> {
        Ok(self.try_batch(scenarios, Duration::MAX, false, Allowance::NONE)?.break_value())
    }

    /// Runs a batch, and adds the time that its length earns to `allowance`. A sample that fails
    /// takes the batch's place. `None` if the batch would take longer than `max_time`.
    fn run_at_pace(
        &self,
        scenarios: &[P::Scenario],
        max_time: Duration,
        allowance: &mut Allowance,
    ) -> io::Result<Option<Find<P::Scenario>>> {
        if scenarios.len() >= LARGE_BATCH {
            let sample: Vec<_> = scenarios.iter().step_by(SAMPLE_STEP as usize).cloned().collect();
            let mut for_sample = *allowance;
            let estimate = match self.run_at_pace(&sample, max_time, &mut for_sample)? {
                Some(find) if find.run.verdict == Verdict::Accepted => {
                    find.run.usage.cpu * SAMPLE_STEP
                }
                failed => {
                    *allowance = for_sample;
                    return Ok(failed);
                }
            };
            if estimate > max_time.max(self.tester.limits.cpu) {
                return Ok(None);
            }
            allowance.extra_time += Duration::from_secs((estimate * PACE_MARGIN).as_secs());
        }
        self.tester.run_on(scenarios, *allowance).map(Some)
    }

    fn try_batch(
        &self,
        scenarios: &[P::Scenario],
        max_time: Duration,
        is_patient: bool,
        mut allowance: Allowance,
    ) -> io::Result<Played<P::Scenario>> {
        if scenarios.is_empty() {
            return Ok(ControlFlow::Continue(RoundResult::Passed(0)));
        }
        let Some(mut find) = self.run_at_pace(scenarios, max_time, &mut allowance)? else {
            return Ok(ControlFlow::Continue(RoundResult::TooLong));
        };
        let is_skipped = |verdict| {
            self.skipped_verdicts.contains(&verdict) || is_patient && verdict == Verdict::TimeLimit
        };
        if find.run.verdict == Verdict::TimeLimit && !is_skipped(Verdict::TimeLimit) {
            find = self.tester.confirm_timeout(find, allowance)?;
        }
        Ok(match find.run.verdict {
            Verdict::Accepted => ControlFlow::Continue(RoundResult::Passed(scenarios.len())),
            verdict if is_skipped(verdict) => {
                ControlFlow::Continue(RoundResult::SkippedVerdict(verdict))
            }
            _ => ControlFlow::Break(find),
        })
    }
}
