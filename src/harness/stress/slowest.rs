//! `stress --slowest`: looks for the scenarios on which a program takes the most CPU time.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::climb::{Climb, Costed, Niche};
use super::search::Stress;
use super::trial::Find;
use crate::api::depth_of;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::puzzle::{Rng, StressTest};

/// This share of the time goes to traps and random scenarios, and the rest to climbing.
const SURVEY_SHARE: f64 = 0.3;
const STARTS_PER_TRAP: usize = 4;
/// A fast scenario is repeated within one run, until it takes about this many seconds beyond the start-up.
const LEAST_SECONDS: f64 = 0.01;
/// A repeated scenario that takes this many times as long as that was misjudged, and is timed alone.
const MISJUDGED: f64 = 20.0;
const MAX_COPIES: usize = 2_000;
const MAX_REPEATED_BYTES: usize = 1 << 20;
const START_UP_RUNS: usize = 12;
const SAVED: usize = 3;

pub(crate) struct Slowest<S> {
    /// The slowest first. A cost is CPU seconds without the start-up.
    pub found: Vec<Costed<S>>,
    /// The costs of the random scenarios, in order.
    pub random: Vec<f64>,
    pub start_up: f64,
    pub timed: usize,
}

/// Why a measurement has no result.
pub(crate) enum Interruption<S> {
    Failure(Box<Find<S>>),
    Trouble(io::Error),
}

type Measured<T, S> = Result<T, Interruption<S>>;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Hunt<'a, P: StressTest> {
    stress: &'a Stress<P>,
    started: Instant,
    duration: Duration,
    start_up: f64,
    trap_starts: Vec<P::Scenario>,
    climb: Mutex<Climb<P::Scenario>>,
    random: Mutex<Vec<f64>>,
    next_step: AtomicUsize,
    is_over: AtomicBool,
}

impl<P: StressTest> Stress<P> {
    /// The CPU seconds of one run, or `None` if it reaches `limit`, which does not grow with the batch.
    fn time_of(
        &self,
        batch: &[P::Scenario],
        limit: Duration,
    ) -> Measured<Option<f64>, P::Scenario> {
        let limits = RunLimits { cpu: limit.min(self.tester.limits.cpu), ..self.tester.limits };
        let text = self.tester.exchange.text(batch);
        let find = self
            .tester
            .run_within(batch, text, limits, &|| false)
            .map_err(Interruption::Trouble)?;
        match find.run.verdict {
            Verdict::Accepted => Ok(Some(find.run.usage.cpu.as_secs_f64())),
            Verdict::TimeLimit => Ok(None),
            verdict if self.skipped_verdicts.contains(&verdict) => Ok(Some(0.0)),
            _ => Err(Interruption::Failure(find.into())),
        }
    }

    /// It ends early once a scenario reaches the time limit, since nothing can be seen to be slower.
    pub fn find_slowest(&self, duration: Duration) -> Measured<Slowest<P::Scenario>, P::Scenario> {
        let started = Instant::now();
        let exchange = &*self.tester.exchange;
        // The last traps are the large ones.
        let spread = |batch: &[P::Scenario]| {
            batch.iter().step_by(batch.len().div_ceil(STARTS_PER_TRAP)).cloned().collect::<Vec<_>>()
        };
        let trap_starts =
            self.rounds.traps.iter().rev().flat_map(|input| spread(input.batch())).collect();
        let easy = (0..)
            .take(64)
            .find_map(|round| self.rounds.batch(round, exchange).ok()?.first().cloned());
        let mut start_up = f64::INFINITY;
        for scenario in easy.iter().cycle().take(START_UP_RUNS) {
            start_up = start_up
                .min(self.time_of(std::slice::from_ref(scenario), Duration::MAX)?.unwrap_or(0.0));
            if started.elapsed() > duration.mul_f64(SURVEY_SHARE) {
                break;
            }
        }
        let hunt = Hunt {
            stress: self,
            started,
            duration,
            start_up: if start_up.is_finite() { start_up } else { 0.0 },
            trap_starts,
            climb: Mutex::new(Climb::new(LEAST_SECONDS)),
            random: Mutex::default(),
            next_step: AtomicUsize::new(0),
            is_over: AtomicBool::new(false),
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(|| hunt.work())).collect();
            let panicked = |_| Err(Interruption::Trouble(io::Error::other("a worker panicked")));
            threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(panicked))
        })?;
        hunt.finish()
    }
}

impl<P: StressTest> Hunt<'_, P> {
    fn limit(&self) -> f64 {
        self.stress.tester.limits.cpu.as_secs_f64()
    }

    fn work(&self) -> Measured<(), P::Scenario> {
        loop {
            let progress = self.started.elapsed().as_secs_f64() / self.duration.as_secs_f64();
            let step = self.next_step.fetch_add(1, Relaxed);
            if self.is_over.load(Relaxed) || progress >= 1.0 && step > 0 {
                return Ok(());
            }
            let rng = &mut Rng::new(self.stress.rounds.request.seed, u64::MAX - step as u64);
            let climbed = (progress - SURVEY_SHARE) / (1.0 - SURVEY_SHARE);
            let parent =
                (climbed > 0.0).then(|| locked(&self.climb).parent(climbed, rng)).flatten();
            let ending = match parent {
                Some(parent) => self.climb_from(&parent, rng),
                None => self.survey(step, rng),
            };
            ending.inspect_err(|_| self.is_over.store(true, Relaxed))?;
        }
    }

    /// Times a scenario of a trap and a random one by turns.
    fn survey(&self, step: usize, rng: &mut Rng) -> Measured<(), P::Scenario> {
        if let Some(scenario) = self.trap_starts.get(step / 2).filter(|_| step % 2 == 1) {
            return self.try_scenario(scenario, step, f64::INFINITY).map(drop);
        }
        let rounds = &self.stress.rounds;
        let batch = rounds
            .batch(rounds.traps.len() + step, &*self.stress.tester.exchange)
            .map_err(Interruption::Trouble)?;
        if let Some(scenario) = batch.get(rng.below(batch.len())) {
            let cost = self.try_scenario(scenario, step, f64::INFINITY)?;
            locked(&self.random).push(cost);
        }
        Ok(())
    }

    fn climb_from(&self, parent: &Costed<P::Scenario>, rng: &mut Rng) -> Measured<(), P::Scenario> {
        let rounds = &self.stress.rounds;
        let child = (0..50).take_while(|_| self.started.elapsed() < self.duration).find_map(|_| {
            let mut child = P::mutated(&parent.scenario, &rounds.request, rng)?;
            rounds.allows(&mut child).then(|| rounds.admit(child, &*self.stress.tester.exchange))?
        });
        child
            .map_or(Ok(()), |child| self.try_scenario(&child, parent.family, parent.cost).map(drop))
    }

    /// Times a scenario, and offers it to the climb. A record is the lower of two times.
    fn try_scenario(
        &self,
        scenario: &P::Scenario,
        family: usize,
        guess: f64,
    ) -> Measured<f64, P::Scenario> {
        let niche = Niche::of(depth_of::<P>(scenario));
        let mut found = Costed {
            scenario: scenario.clone(),
            cost: self.cost_of(scenario, guess)?,
            niche,
            family,
        };
        let has_time = self.started.elapsed() < self.duration && found.cost < self.limit();
        if has_time && locked(&self.climb).is_record(&found) {
            found.cost = found.cost.min(self.cost_of(scenario, found.cost)?);
        }
        let cost = found.cost;
        locked(&self.climb).offer(found);
        self.is_over.fetch_or(cost >= self.limit(), Relaxed);
        Ok(cost)
    }

    /// The CPU seconds of a scenario without the start-up, up to the limit. A `guess` at them decides how often it is repeated.
    fn cost_of(&self, scenario: &P::Scenario, guess: f64) -> Measured<f64, P::Scenario> {
        let exchange = &self.stress.tester.exchange;
        let wanted = LEAST_SECONDS.max(self.start_up);
        let bytes = exchange.text(std::slice::from_ref(scenario)).input.len();
        let mut most = if exchange.is_batched() {
            (MAX_REPEATED_BYTES / bytes).clamp(1, MAX_COPIES)
        } else {
            1
        };
        let mut copies = ((wanted / guess) as usize).clamp(1, most);
        loop {
            let limit = if copies == 1 {
                Duration::MAX
            } else {
                Duration::from_secs_f64(MISJUDGED * wanted)
            };
            let Some(seconds) = self.stress.time_of(&vec![scenario.clone(); copies], limit)? else {
                if copies == 1 {
                    return Ok(self.limit());
                }
                copies = 1;
                most = 1;
                continue;
            };
            let seconds = (seconds - self.start_up).max(0.0);
            // A child that is far faster than its parent is of no interest, so a rough time will do.
            if seconds >= wanted / 2.0 || copies == most || guess.is_finite() {
                return Ok(seconds / copies as f64);
            }
            copies = ((copies as f64 * (wanted / seconds).min(30.0)) as usize).min(most);
        }
    }

    /// Times the winners once more, since each was chosen for a time that may have been lucky.
    fn finish(self) -> Measured<Slowest<P::Scenario>, P::Scenario> {
        let mut found = std::mem::take(&mut locked(&self.climb).best);
        found.truncate(SAVED);
        for it in found.iter_mut().filter(|it| it.cost < self.limit()) {
            if self.started.elapsed() < self.duration.saturating_add(self.stress.tester.limits.cpu)
            {
                it.cost = self.cost_of(&it.scenario, it.cost)?;
            }
        }
        found.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        let mut random = std::mem::take(&mut *locked(&self.random));
        random.sort_by(f64::total_cmp);
        Ok(Slowest { found, random, start_up: self.start_up, timed: self.next_step.into_inner() })
    }
}
