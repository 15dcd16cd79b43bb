//! `stress --slowest`: looks for the scenarios that cost a program the most, in CPU time or in a
//! counter of its own.
//!
//! It first measures traps and random scenarios, and then climbs from the costliest of them.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use super::climb::{Climb, Costed, Leaders, Niche};
use super::search::{Stress, on_threads};
use super::trial::Find;
use crate::api::depth_of;
use crate::harness::run::counters::Counters;
use crate::harness::run::execution::Execution;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::puzzle::{Rng, StressTest};
use crate::sys::locked;

/// This share of the time goes to traps and random scenarios, and the rest to climbing.
const SURVEY_SHARE: f64 = 0.3;
const STARTS_PER_TRAP: usize = 4;
/// The changes that are tried on a scenario, to find one that the options allow.
const MUTATION_TRIES: usize = 50;
/// A fast scenario is repeated within one run, until it takes about this many seconds beyond the
/// start-up.
const LEAST_SECONDS: f64 = 0.01;
/// A run of copies that takes this many times as long as intended is given up, and one copy is
/// timed.
const MISJUDGED: f64 = 20.0;
const MAX_COPIES: usize = 2_000;
const MAX_REPEATED_BYTES: usize = 1 << 20;
const START_UP_RUNS: usize = 12;
/// A time must be this many times another to count as higher than it, beyond the noise.
const TIME_MARGIN: f64 = 1.03;

pub(crate) struct SlowestRequest {
    pub duration: Duration,
    /// The most scenarios to return.
    pub keep: usize,
    /// The counter to climb on, in place of CPU time.
    pub counter: Option<String>,
}

/// A cost is a count, or CPU seconds without the start-up. It is infinite past the time limit.
pub(crate) struct Slowest<S> {
    /// The costliest first. Each is of another group, and costs more than the median.
    pub found: Vec<Costed<S>>,
    pub random_count: usize,
    /// The median and the greatest cost of the random scenarios, if there were any.
    pub random_costs: Option<[f64; 2]>,
    pub start_up: f64,
    pub measured: usize,
}

/// Why a measurement has no result.
pub(crate) enum Interruption<S> {
    Failure(Box<Find<S>>),
    Trouble(io::Error),
}

impl<S> From<io::Error> for Interruption<S> {
    fn from(error: io::Error) -> Self {
        Self::Trouble(error)
    }
}

type Measured<T, S> = Result<T, Interruption<S>>;

struct SlowestSearch<'a, P: StressTest> {
    stress: &'a Stress<P>,
    request: &'a SlowestRequest,
    /// `None` if the cost is CPU time.
    counter: Option<Counters>,
    started: Instant,
    start_up: f64,
    trap_starts: Vec<P::Scenario>,
    climb: Mutex<Climb<P::Scenario>>,
    leaders: Mutex<Leaders<P::Scenario>>,
    /// The cost and the step of each random scenario.
    random: Mutex<Vec<(f64, usize)>>,
    next_step: AtomicUsize,
    is_over: AtomicBool,
}

impl<P: StressTest> Stress<P> {
    /// It ends early once a scenario reaches the time limit, since nothing can be seen to be
    /// slower.
    pub fn find_slowest(
        &self,
        request: &SlowestRequest,
    ) -> Measured<Slowest<P::Scenario>, P::Scenario> {
        // The last traps are the large ones, so they come first.
        let mut trap_starts = Vec::new();
        for input in self.rounds.traps.iter().rev() {
            let step = input.batch().len().div_ceil(STARTS_PER_TRAP);
            trap_starts.extend(input.batch().iter().step_by(step).cloned());
        }
        let is_timed = request.counter.is_none();
        let mut search = SlowestSearch {
            stress: self,
            request,
            counter: request.counter.clone().map(|name| Counters::new(vec![name])),
            started: Instant::now(),
            start_up: 0.0,
            trap_starts,
            climb: Mutex::new(Climb::new(if is_timed { TIME_MARGIN } else { 1.0 })),
            // Some leaders owe their place to noise, and lose it when they are timed again.
            leaders: Mutex::new(Leaders::new(request.keep.saturating_mul(2))),
            random: Mutex::default(),
            next_step: AtomicUsize::new(0),
            is_over: AtomicBool::new(false),
        };
        if is_timed {
            search.start_up = search.time_start_up()?;
        }
        for ending in on_threads(self.threads, || search.work())? {
            ending?;
        }
        search.finish()
    }
}

impl<P: StressTest> SlowestSearch<'_, P> {
    fn has_time(&self) -> bool {
        self.started.elapsed() < self.request.duration
    }

    /// One run under a limit that does not grow with the batch. It may have timed out, or failed
    /// in a way that the user skips.
    fn run(
        &self,
        scenarios: Vec<P::Scenario>,
        limit: Duration,
    ) -> Measured<Execution, P::Scenario> {
        let tester = &self.stress.tester;
        let limits = RunLimits { cpu: limit.min(tester.limits.cpu), ..tester.limits };
        let find = tester.run_within(tester.batch(scenarios), limits, &|| false)?;
        match find.run.verdict {
            Verdict::Accepted | Verdict::TimeLimit => Ok(find.run),
            verdict if self.stress.skipped_verdicts.contains(&verdict) => Ok(find.run),
            _ => Err(Interruption::Failure(find.into())),
        }
    }

    /// The least CPU seconds of some runs on the first scenario of the test, which is an easy one.
    fn time_start_up(&self) -> Measured<f64, P::Scenario> {
        const ROUNDS_SEARCHED: usize = 64;
        let Stress { rounds, tester, .. } = self.stress;
        let first_of =
            |round| rounds.batch(round, &*tester.exchange, &|| false).ok()?.first().cloned();
        let Some(easy) = (0..ROUNDS_SEARCHED).find_map(first_of) else { return Ok(0.0) };
        let mut least = f64::INFINITY;
        for _ in 0..START_UP_RUNS {
            let run = self.run(vec![easy.clone()], Duration::MAX)?;
            least = least.min(if run.verdict == Verdict::Accepted {
                run.usage.cpu.as_secs_f64()
            } else {
                0.0
            });
            if self.started.elapsed() > self.request.duration.mul_f64(SURVEY_SHARE) {
                break;
            }
        }
        Ok(least)
    }

    fn rng(&self, step: usize) -> Rng {
        Rng::new(self.stress.rounds.request.seed, u64::MAX - step as u64)
    }

    fn work(&self) -> Measured<(), P::Scenario> {
        loop {
            let step = self.next_step.fetch_add(1, Relaxed);
            if self.is_over.load(Relaxed) || step > 0 && !self.has_time() {
                return Ok(());
            }
            let rng = &mut self.rng(step);
            let progress = self.started.elapsed().div_duration_f64(self.request.duration);
            let climbed = (progress - SURVEY_SHARE) / (1.0 - SURVEY_SHARE);
            let parent =
                if climbed > 0.0 { locked(&self.climb).parent(climbed, rng) } else { None };
            let ending = match parent {
                Some(parent) => self.climb_from(&parent, rng),
                None => self.survey(step),
            };
            ending.inspect_err(|_| self.is_over.store(true, Relaxed))?;
        }
    }

    fn random_scenario(&self, step: usize) -> io::Result<Option<P::Scenario>> {
        let Stress { rounds, tester, .. } = self.stress;
        let batch = rounds.batch(rounds.traps.len() + step, &*tester.exchange, &|| false)?;
        Ok(batch.get(self.rng(step).below(batch.len())).cloned())
    }

    /// Measures a scenario of a trap and a random one by turns.
    fn survey(&self, step: usize) -> Measured<(), P::Scenario> {
        if step % 2 == 1
            && let Some(scenario) = self.trap_starts.get(step / 2)
        {
            self.try_scenario(scenario.clone(), step, None)?;
        } else if let Some(scenario) = self.random_scenario(step)? {
            let cost = self.try_scenario(scenario, step, None)?;
            locked(&self.random).push((cost, step));
        }
        Ok(())
    }

    fn climb_from(&self, parent: &Costed<P::Scenario>, rng: &mut Rng) -> Measured<(), P::Scenario> {
        let Stress { rounds, tester, .. } = self.stress;
        for _ in 0..MUTATION_TRIES {
            if !self.has_time() {
                break;
            }
            if let Some(child) = P::mutated(&parent.scenario, &rounds.request, rng)
                && rounds.allows(&child)
                && let Some(child) = rounds.admit(child, &*tester.exchange)
            {
                self.try_scenario(child, parent.family, Some(parent.cost))?;
                break;
            }
        }
        Ok(())
    }

    /// Measures a scenario, offers it to the climb, and returns its cost.
    fn try_scenario(
        &self,
        scenario: P::Scenario,
        family: usize,
        guess: Option<f64>,
    ) -> Measured<f64, P::Scenario> {
        let niche = Niche::of(depth_of::<P>(&scenario));
        let mut found = Costed { scenario, cost: 0.0, seconds: 0.0, niche, family };
        if let Some(counter) = &self.counter {
            (found.cost, found.seconds) = self.count(&found.scenario, counter)?;
        } else {
            found.cost = self.time(&found.scenario, guess)?;
            // A record may be noise, so it gets the lower of two times.
            if self.has_time() && found.cost.is_finite() && locked(&self.climb).is_record(&found) {
                found.cost = found.cost.min(self.time(&found.scenario, Some(found.cost))?);
            }
            found.seconds = found.cost.max(LEAST_SECONDS);
        }
        let cost = found.cost;
        locked(&self.leaders).offer(P::group(&found.scenario), &found);
        locked(&self.climb).offer(found);
        self.is_over.fetch_or(cost == f64::INFINITY, Relaxed);
        Ok(cost)
    }

    /// The count that the program reports on a scenario, and the wall seconds of that run.
    fn count(
        &self,
        scenario: &P::Scenario,
        counter: &Counters,
    ) -> Measured<(f64, f64), P::Scenario> {
        let run = self.run(vec![scenario.clone()], Duration::MAX)?;
        let count = match run.verdict {
            Verdict::TimeLimit => f64::INFINITY,
            Verdict::Accepted => counter.read(&run)?[0].ok_or_else(|| {
                let name = &counter.names[0];
                io::Error::other(format!(
                    "the program must report `{name}=NUMBER` on its standard error in every run"
                ))
            })?,
            _ => 0.0,
        };
        Ok((count, run.usage.wall.as_secs_f64()))
    }

    /// The CPU seconds of a scenario without the start-up. A `guess` at them decides how often it
    /// is repeated within the run.
    fn time(&self, scenario: &P::Scenario, guess: Option<f64>) -> Measured<f64, P::Scenario> {
        const MOST_GROWTH: f64 = 30.0;
        let exchange = &self.stress.tester.exchange;
        let wanted = LEAST_SECONDS.max(self.start_up);
        let mut most_copies = 1;
        if exchange.is_batched() {
            let bytes = exchange.input(std::slice::from_ref(scenario)).len();
            most_copies = (MAX_REPEATED_BYTES / bytes).clamp(1, MAX_COPIES);
        }
        let mut copies = guess.map_or(1, |guess| (wanted / guess) as usize).clamp(1, most_copies);
        loop {
            let limit = if copies == 1 {
                Duration::MAX
            } else {
                Duration::from_secs_f64(MISJUDGED * wanted)
            };
            let run = self.run(vec![scenario.clone(); copies], limit)?;
            match run.verdict {
                Verdict::Accepted => {}
                Verdict::TimeLimit if copies == 1 => return Ok(f64::INFINITY),
                Verdict::TimeLimit => {
                    most_copies = 1;
                    copies = 1;
                    continue;
                }
                _ => return Ok(0.0),
            }
            let seconds = (run.usage.cpu.as_secs_f64() - self.start_up).max(0.0);
            // A scenario that is far faster than the guess is of no interest, so a rough time will
            // do.
            if seconds >= wanted / 2.0 || copies == most_copies || guess.is_some() {
                return Ok(seconds / copies as f64);
            }
            let growth = (wanted / seconds).min(MOST_GROWTH);
            copies = ((copies as f64 * growth) as usize).min(most_copies);
        }
    }

    /// Times a scenario once more, since it was chosen for a time that may have been noise. It
    /// keeps that time once the search is well past its end.
    fn final_cost(&self, scenario: &P::Scenario, cost: f64) -> Measured<f64, P::Scenario> {
        let deadline = self.request.duration.saturating_add(self.stress.tester.limits.cpu);
        if self.counter.is_some() || cost == f64::INFINITY || self.started.elapsed() >= deadline {
            return Ok(cost);
        }
        self.time(scenario, Some(cost))
    }

    fn finish(self) -> Measured<Slowest<P::Scenario>, P::Scenario> {
        let mut random = std::mem::take(&mut *locked(&self.random));
        random.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut random_costs = None;
        // The median is timed again too, so that it is measured as the leaders are.
        if let Some(&(cost, step)) = random.get(random.len() / 2)
            && let Some(scenario) = self.random_scenario(step)?
        {
            let median = self.final_cost(&scenario, cost)?;
            random_costs = Some([median, random[random.len() - 1].0.max(median)]);
        }
        let mut found = locked(&self.leaders).take();
        for leader in &mut found {
            leader.cost = self.final_cost(&leader.scenario, leader.cost)?;
        }
        if let Some([median, _]) = random_costs {
            found.retain(|leader| leader.cost > median || leader.cost == f64::INFINITY);
        }
        found.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        found.truncate(self.request.keep);
        let measured = locked(&self.leaders).offered;
        Ok(Slowest {
            found,
            random_count: random.len(),
            random_costs,
            start_up: self.start_up,
            measured,
        })
    }
}
