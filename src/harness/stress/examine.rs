//! What happens to a find before it is reported: it is shrunk, run again, and compared with its
//! trap.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::search::Stress;
use super::shrink::shrink;
use super::trial::{Allowance, Find};
use crate::harness::report::excerpt::{error_summary, wording};
use crate::harness::run::verdict::Verdict;
use crate::puzzle::{Profile, Request, StressTest, Trap};

/// A find is run again this many times, as far as `REPLAY_TIME` allows.
const REPLAYS: u32 = 20;
const REPLAY_TIME: Duration = Duration::from_secs(2);
/// A run that times out costs its whole limit, so shrinking stops once such runs have taken this
/// long.
const MAX_TIMED_OUT: Duration = Duration::from_secs(4);

/// How often a find failed when it was run again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Replays {
    pub runs: u32,
    pub failed: u32,
}

impl Replays {
    pub fn is_unsteady(self) -> bool {
        self.failed < self.runs
    }

    fn failure_rate(self) -> f64 {
        f64::from(self.failed) / f64::from(self.runs)
    }
}

/// Why shrinking ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// No edit keeps the failure.
    Smallest,
    TimeIsUp,
    TooManyTimeOuts,
    ProgramOnlyWaits,
    /// The shrunk input failed far less often, so the whole one was kept.
    Unsteady,
}

pub(crate) struct Examined<S> {
    pub find: Find<S>,
    pub has_shrunk: bool,
    pub stop: Stop,
    pub replays: Replays,
}

/// Shrunk finds count as one failure if they agree in all of this. They then differ only in
/// details such as a coordinate.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    verdict: Verdict,
    /// The words of what went wrong, without the numbers.
    words: Vec<String>,
    /// The size of each scenario.
    sizes: Vec<Option<usize>>,
    /// The names of the traps' features that the scenarios have.
    features: Vec<&'static str>,
}

impl<P: StressTest> Stress<P> {
    /// Shrinks a find for at most `time`, and runs it again to see how steadily it fails.
    pub fn examine(
        &self,
        find: Find<P::Scenario>,
        time: Duration,
    ) -> io::Result<Examined<P::Scenario>> {
        let (shrunk, stop) = self.shrink(find.clone(), time)?;
        let has_shrunk = shrunk.batch.input != find.batch.input;
        let replays = self.replay(&shrunk)?;
        if replays.is_unsteady() && has_shrunk {
            let of_whole = self.replay(&find)?;
            if of_whole.failure_rate() > 1.5 * replays.failure_rate() {
                return Ok(Examined {
                    find,
                    has_shrunk: false,
                    stop: Stop::Unsteady,
                    replays: of_whole,
                });
            }
        }
        Ok(Examined { find: shrunk, has_shrunk, stop, replays })
    }

    pub fn signature(&self, find: &Find<P::Scenario>) -> Signature {
        let run = &find.run;
        let message = match &run.judgement {
            // The words of an answer matter, as in `can` and `cannot`, so they lose their quotes.
            Some(judgement) if run.has_ended_well() && P::IS_BATCHED => {
                judgement.to_string().replace('`', " ")
            }
            Some(judgement) if run.has_ended_well() => judgement.to_string(),
            _ => format!("{}{}", run.detail, error_summary(&run.errors)),
        };
        let features = self
            .rounds
            .features
            .iter()
            .filter(|feature| find.scenarios().iter().any(&feature.is_in));
        Signature {
            verdict: run.verdict,
            words: wording(&message).into_iter().map(String::from).collect(),
            sizes: find
                .scenarios()
                .iter()
                .map(|scenario| P::measure(scenario, P::MAIN_SIZE))
                .collect(),
            features: features.map(|feature| feature.name).collect(),
        }
    }

    /// The trap's feature, if it explains a find: the input still has it, and the program is right
    /// on scenarios that lack it. Shrinking alone cannot tell, since no edit takes away a feature
    /// such as the own car's row.
    pub fn cause(
        &self,
        trap: &Trap<P::Scenario>,
        find: &Find<P::Scenario>,
    ) -> io::Result<Option<&'static str>> {
        const BATCHED_CONTROLS: usize = 120;
        const SINGLE_CONTROLS: usize = 24;
        let Some(feature) = &trap.feature else { return Ok(None) };
        if !find.scenarios().iter().any(&feature.is_in) {
            return Ok(None);
        }
        let exchange = &*self.tester.exchange;
        let drawn = (0..4 * BATCHED_CONTROLS as u64).filter_map(|index| {
            let profile = if index % 2 == 0 { Profile::Edge } else { Profile::Random };
            let request = Request { profile, seed: 0, ..self.rounds.request.clone() };
            self.rounds.admit(P::nth(&request, index)?, exchange)
        });
        let count = if exchange.is_batched() { BATCHED_CONTROLS } else { SINGLE_CONTROLS };
        let controls: Vec<_> =
            drawn.filter(|scenario| !(feature.is_in)(scenario)).take(count).collect();
        for batch in controls.chunks(if exchange.is_batched() { count } else { 1 }) {
            if self.tester.run_on(batch, Allowance::NONE)?.run.verdict != Verdict::Accepted {
                return Ok(None);
            }
        }
        Ok((!controls.is_empty()).then_some(feature.name))
    }

    fn replay(&self, find: &Find<P::Scenario>) -> io::Result<Replays> {
        let started = Instant::now();
        let mut replays = Replays::default();
        loop {
            let again = self.tester.run_within(Arc::clone(&find.batch), find.limits, &|| false)?;
            replays.runs += 1;
            replays.failed += u32::from(again.run.verdict != Verdict::Accepted);
            // A slow run is repeated only a few times, unless it has proved unsteady.
            let time = if replays.is_unsteady() { 5 * REPLAY_TIME } else { REPLAY_TIME };
            if replays.runs == REPLAYS || started.elapsed() >= time {
                return Ok(replays);
            }
        }
    }

    /// The smallest batch found within `time` that fails in the same way.
    fn shrink(
        &self,
        mut smallest: Find<P::Scenario>,
        time: Duration,
    ) -> io::Result<(Find<P::Scenario>, Stop)> {
        let is_timeout = smallest.run.verdict == Verdict::TimeLimit;
        if is_timeout
            && smallest.scenarios().len() == 1
            && smallest.run.usage.cpu <= smallest.limits.cpu
        {
            return Ok((smallest, Stop::ProgramOnlyWaits));
        }
        // A smaller batch must not count as too slow only because it gets less time.
        let extra_time = if is_timeout {
            smallest.limits.cpu - self.tester.limits.cpu
        } else {
            smallest.limits.cpu
        };
        let started = Instant::now();
        let is_over = || started.elapsed() > time;
        let mut timed_out = Duration::ZERO;
        let mut stop = Stop::Smallest;
        shrink::<P>(smallest.scenarios().to_vec(), smallest.suspect(), &mut |candidate| {
            if is_over() || timed_out >= MAX_TIMED_OUT {
                stop = if is_over() { Stop::TimeIsUp } else { Stop::TooManyTimeOuts };
                return Ok(None);
            }
            let admit = |scenario: &P::Scenario| {
                self.rounds.admit(scenario.clone(), &*self.tester.exchange)
            };
            let Some(admitted) = candidate.iter().map(admit).collect::<Option<Vec<_>>>() else {
                return Ok(Some(false));
            };
            let find = self.tester.run(
                self.tester.batch(admitted),
                Allowance { extra_time, is_unwanted: &is_over },
            )?;
            if find.run.verdict == Verdict::TimeLimit {
                timed_out += find.run.usage.wall;
            }
            let still_fails = find.run.verdict == smallest.run.verdict && !is_over();
            if still_fails {
                smallest = find;
            }
            Ok(Some(still_fails))
        })?;
        Ok((smallest, stop))
    }
}
