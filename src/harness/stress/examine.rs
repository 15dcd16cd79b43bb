//! What happens to a find before it is reported: it is shrunk, run again, and held against its trap.

use std::io;
use std::time::{Duration, Instant};

use super::search::Stress;
use super::shrink::shrink;
use super::trial::{Allowance, Find};
use crate::harness::run::verdict::Verdict;
use crate::puzzle::{Profile, Request, StressTest, Trap};

/// A find is run again this many times, as far as this time allows.
const REPLAYS: u32 = 20;
const REPLAY_TIME: Duration = Duration::from_secs(2);
/// A run that times out costs its whole limit, so shrinking stops once such runs have taken this long.
const MAX_TIMED_OUT: Duration = Duration::from_secs(4);

/// How often a find failed when it was run again.
#[derive(Clone, Copy)]
pub(crate) struct Replays {
    pub runs: u32,
    pub failed: u32,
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

impl<P: StressTest> Stress<P> {
    /// Shrinks a find for at most `time`, and runs it again to see how steadily it fails.
    pub fn examine(
        &self,
        find: Find<P::Scenario>,
        time: Duration,
    ) -> io::Result<Examined<P::Scenario>> {
        let (shrunk, stop) = self.shrink(find.clone(), time)?;
        let has_shrunk = shrunk.text.input != find.text.input;
        let replays = self.replay(&shrunk)?;
        if replays.failed < replays.runs && has_shrunk {
            let whole = self.replay(&find)?;
            if 2 * whole.failed * replays.runs > 3 * replays.failed * whole.runs {
                return Ok(Examined {
                    find,
                    has_shrunk: false,
                    stop: Stop::Unsteady,
                    replays: whole,
                });
            }
        }
        Ok(Examined { find: shrunk, has_shrunk, stop, replays })
    }

    /// The trap's feature, if it explains a find: the input still has it, and the program is right on scenarios that lack
    /// it. Shrinking alone cannot tell, since no edit takes away a feature such as the own car's row.
    pub fn cause(
        &self,
        trap: &Trap<P::Scenario>,
        find: &Find<P::Scenario>,
    ) -> io::Result<Option<&'static str>> {
        const BATCHED_CONTROLS: usize = 120;
        const SINGLE_CONTROLS: usize = 24;
        let Some(feature) = trap.feature.as_ref().filter(|it| find.batch.iter().any(&it.is_in))
        else {
            return Ok(None);
        };
        let exchange = &*self.tester.exchange;
        let drawn = (0..4 * BATCHED_CONTROLS as u64).filter_map(|index| {
            let profile = if index % 2 == 0 { Profile::Edge } else { Profile::Random };
            self.rounds.admit(
                P::nth(&Request { profile, seed: 0, ..self.rounds.request.clone() }, index)?,
                exchange,
            )
        });
        let count = if exchange.is_batched() { BATCHED_CONTROLS } else { SINGLE_CONTROLS };
        let controls: Vec<_> =
            drawn.filter(|scenario| !(feature.is_in)(scenario)).take(count).collect();
        for batch in controls.chunks(if exchange.is_batched() { count } else { 1 }) {
            if self.tester.run(batch, Allowance::NONE)?.run.verdict != Verdict::Accepted {
                return Ok(None);
            }
        }
        Ok((!controls.is_empty()).then_some(feature.name))
    }

    /// The index of the scenario at which a program failed, as far as its output shows.
    pub fn suspect(&self, find: &Find<P::Scenario>) -> Option<usize> {
        let mismatch = find
            .mismatch
            .clone()
            .or_else(|| self.tester.exchange.first_mismatch(&find.batch, &find.run));
        mismatch.map(|(index, _)| index)
    }

    fn replay(&self, find: &Find<P::Scenario>) -> io::Result<Replays> {
        let started = Instant::now();
        let mut replays = Replays { runs: 0, failed: 0 };
        // A slow run is repeated only a few times, unless it has proved unsteady.
        let time =
            |replays: &Replays| REPLAY_TIME * if replays.failed < replays.runs { 5 } else { 1 };
        while replays.runs == 0 || replays.runs < REPLAYS && started.elapsed() < time(&replays) {
            replays.failed += u32::from(self.tester.replay(find)? != Verdict::Accepted);
            replays.runs += 1;
        }
        Ok(replays)
    }

    /// The smallest batch found within `time` that fails in the same way.
    fn shrink(
        &self,
        mut smallest: Find<P::Scenario>,
        time: Duration,
    ) -> io::Result<(Find<P::Scenario>, Stop)> {
        let is_timeout = smallest.run.verdict == Verdict::TimeLimit;
        if is_timeout && smallest.batch.len() == 1 && smallest.run.usage.cpu <= smallest.limits.cpu
        {
            return Ok((smallest, Stop::ProgramOnlyWaits));
        }
        let mut batch = smallest.batch.clone();
        let suspect = self.suspect(&smallest);
        let started = Instant::now();
        let is_over = || started.elapsed() > time;
        let mut timed_out = Duration::ZERO;
        let mut stop = Stop::Smallest;
        // A smaller batch must not count as too slow only because it gets less time.
        let extra_time = if is_timeout {
            smallest.limits.cpu - self.tester.limits.cpu
        } else {
            smallest.limits.cpu
        };
        shrink::<P>(&mut batch, suspect, &mut |candidate| {
            if is_over() || timed_out >= MAX_TIMED_OUT {
                stop = if is_over() { Stop::TimeIsUp } else { Stop::TooManyTimeOuts };
                return Ok(None);
            }
            let admit = |scenario: &P::Scenario| {
                self.rounds.admit(scenario.clone(), &*self.tester.exchange)
            };
            let Some(candidate) = candidate.iter().map(admit).collect::<Option<Vec<_>>>() else {
                return Ok(Some(false));
            };
            let find =
                self.tester.run(&candidate, Allowance { extra_time, is_unwanted: &is_over })?;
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
