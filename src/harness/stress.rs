//! Feeds a program generated input until it fails, and then finds the smallest input that it fails on.

use std::io::{self, Seek, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::program::{Limits, Program, Verdict};
use super::shrink::shrink;
use crate::corpus::CorpusPart;
use crate::parallel::Budget;
use crate::puzzle::{Judge, Mismatch, Profile, Request, Transcript};

/// The order of the rounds. The costly profile comes late, so that plain bugs show before slowness does.
const ROTATION: [Profile; 7] = [
    Profile::Edge,
    Profile::Random,
    Profile::Edge,
    Profile::Hard,
    Profile::Random,
    Profile::Random,
    Profile::Adversarial,
];
/// Each round draws from a stretch of indices of its own.
const INDICES_PER_ROUND: u64 = 32;
const SHRINKING_TIME: Duration = Duration::from_secs(30);
/// Time-outs that shrinking may sit through, since each costs the whole limit.
const SHRINKING_TIMEOUTS: u32 = 4;

pub(crate) struct Stress {
    pub program: Program,
    pub seed: u64,
    pub duration: Duration,
    pub limits: Limits,
    pub threads: usize,
}

/// A batch that a program fails on.
pub(crate) struct Find<S> {
    pub batch: Vec<S>,
    pub verdict: Verdict,
    pub detail: String,
    /// The index of the first wrong answer, and what is wrong with it.
    pub mismatch: Option<(usize, Mismatch)>,
    pub input: Vec<u8>,
    pub answers: Vec<u8>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// What a hunt came to.
pub(crate) struct Hunt<S> {
    pub runs: u64,
    pub scenarios: u64,
    /// The first failing round, and its profile.
    pub find: Option<(u64, Profile, Find<S>)>,
}

impl Stress {
    /// Plays rounds in parallel until one fails or the time is up. Rounds depend on the seed alone, and
    /// the earliest failing one wins, so a seed finds the same batch on any number of threads.
    pub fn hunt<P: Judge>(&self) -> io::Result<Hunt<P::Scenario>> {
        let (next_round, scenarios, is_over) = (AtomicU64::new(0), AtomicU64::new(0), AtomicBool::new(false));
        let (started, machine) = (Instant::now(), RwLock::new(()));
        let earliest_failure = AtomicU64::new(u64::MAX);
        let play = || {
            while !is_over.load(Relaxed)
                && (started.elapsed() < self.duration || next_round.load(Relaxed) == 0)
            {
                let round = next_round.fetch_add(1, Relaxed);
                let (profile, batch) = self.batch::<P>(round);
                scenarios.fetch_add(batch.len() as u64, Relaxed);
                let outcome = {
                    let _shared = machine.read().unwrap_or_else(PoisonError::into_inner);
                    self.try_batch::<P>(&batch, self.limits.time)
                };
                let (outcome, _alone) = match outcome {
                    Ok(Some(find)) if find.verdict == Verdict::TimeLimit => {
                        let alone = machine.write().unwrap_or_else(PoisonError::into_inner);
                        let is_moot = earliest_failure.load(Relaxed) < round;
                        (if is_moot { Ok(None) } else { self.confirm_timeout::<P>(batch) }, Some(alone))
                    }
                    other => (other, None),
                };
                if !matches!(outcome, Ok(None)) {
                    earliest_failure.fetch_min(round, Relaxed);
                    is_over.store(true, Relaxed);
                    return Ok(outcome?.map(|find| (round, profile, find)));
                }
            }
            Ok(None)
        };
        // Plain threads, since they spend their time waiting for processes.
        let finds = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(play)).collect();
            let join = |thread: std::thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|_| Err(io::Error::other("a worker panicked")))
            };
            threads.into_iter().map(join).collect::<io::Result<Vec<_>>>()
        })?;
        let find = finds.into_iter().flatten().min_by_key(|(round, ..)| *round);
        Ok(Hunt { runs: next_round.into_inner(), scenarios: scenarios.into_inner(), find })
    }

    fn batch<P: Judge>(&self, round: u64) -> (Profile, Vec<P::Scenario>) {
        let profile = ROTATION[round as usize % ROTATION.len()];
        let request = Request { seed: self.seed, profile, ..Request::default() };
        // A program that cannot do anything at all shows it soonest on one scenario.
        let size = if round == 0 { 1 } else { P::batch_size(profile) as usize };
        (
            profile,
            (round * INDICES_PER_ROUND..).filter_map(|index| P::nth(&request, index)).take(size).collect(),
        )
    }

    /// Runs the program on a batch. `None` means that it passed.
    fn try_batch<P: Judge>(
        &self,
        batch: &[P::Scenario],
        time: Duration,
    ) -> io::Result<Option<Find<P::Scenario>>> {
        let mut text = CorpusPart::default();
        (0..).zip(batch).for_each(|(index, scenario)| text.push::<P>(scenario.clone(), index, true));
        text.input.extend_from_slice(P::terminator());
        let mut input = tempfile::tempfile()?;
        input.write_all(&text.input)?;
        input.rewind()?;

        let run = self.program.run(input, Limits { time, ..self.limits })?;
        let output = run.output_bytes(self.limits.output_bytes)?;
        let is_judged = matches!(run.verdict, Verdict::Accepted | Verdict::WrongAnswer);
        let mismatch = if is_judged { first_mismatch::<P>(batch, &output) } else { None };
        let verdict = if mismatch.is_some() { Verdict::WrongAnswer } else { run.verdict };
        Ok((verdict != Verdict::Accepted).then(|| Find {
            batch: batch.to_vec(),
            verdict,
            detail: run.detail,
            mismatch,
            input: text.input,
            answers: text.answers,
            output,
            errors: run.errors,
        }))
    }

    /// Runs a batch that timed out again, with nothing else running, and in parts. How many scenarios
    /// share a run is our choice, so a program that is in time on both halves gets longer for the whole.
    fn confirm_timeout<P: Judge>(
        &self,
        mut batch: Vec<P::Scenario>,
    ) -> io::Result<Option<Find<P::Scenario>>> {
        'narrowing: while batch.len() > 1 {
            // The halves overlap, so that no two neighbours are parted.
            let middle = batch.len() / 2;
            for half in [0..middle + usize::from(batch.len() > 2), middle..batch.len()] {
                match self.try_batch::<P>(&batch[half.clone()], self.limits.time)? {
                    Some(find) if find.verdict == Verdict::TimeLimit && half.len() > 1 => {
                        batch = find.batch;
                        continue 'narrowing;
                    }
                    Some(find) => return Ok(Some(find)),
                    None => {}
                }
            }
            break;
        }
        self.try_batch::<P>(&batch, self.time_for(batch.len()))
    }

    fn time_for(&self, scenarios: usize) -> Duration {
        self.limits.time.saturating_mul(if scenarios > 1 { 3 } else { 1 })
    }

    /// The smallest batch found that fails in the same way.
    pub fn shrink<P: Judge>(&self, mut smallest: Find<P::Scenario>) -> io::Result<Find<P::Scenario>> {
        let (mut batch, suspect) =
            (smallest.batch.clone(), smallest.mismatch.as_ref().map(|(index, _)| *index));
        let (started, mut timeouts) = (Instant::now(), 0);
        let timeout =
            (Duration::from_secs(8).div_duration_f64(self.limits.time) as u32).max(SHRINKING_TIMEOUTS);
        shrink::<P>(&mut batch, suspect, &mut |candidate| {
            if started.elapsed() > SHRINKING_TIME || timeouts >= timeout {
                return Ok(None);
            }
            let find = self.try_batch::<P>(candidate, self.time_for(candidate.len()))?;
            timeouts += u32::from(find.as_ref().is_some_and(|find| find.verdict == Verdict::TimeLimit));
            Ok(Some(
                find.filter(|find| find.verdict == smallest.verdict).map(|find| smallest = find).is_some(),
            ))
        })?;
        Ok(smallest)
    }
}

fn first_mismatch<P: Judge>(batch: &[P::Scenario], output: &[u8]) -> Option<(usize, Mismatch)> {
    let mut transcript = Transcript::new(output);
    for (index, scenario) in batch.iter().enumerate() {
        let expected = Budget::unlimited(|budget| P::expect(&mut scenario.clone(), budget));
        if let Err(mismatch) = P::judge(&expected, index as u64 + 1, &mut transcript) {
            return Some((index, mismatch));
        }
    }
    transcript.expect_end().err().map(|mismatch| (batch.len() - 1, mismatch))
}
