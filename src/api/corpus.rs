//! Generates a corpus in parallel, and delivers it in order.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use ahash::AHashSet;

use super::registry::{Options, PuzzleKind, Registered, with_puzzle};
use crate::engine::Task;
use crate::error::Error;
use crate::parallel::{Cancel, JOBS_PER_THREAD, Pool, SolveError, map_in_order};
use crate::puzzle::{Generate, Identity, Job, Jobs, Profile, Request, Sink, Size, WriteText};
use crate::tasks::JudgeText;

/// The options of a generated corpus, for [`Solver::generate`](crate::Solver::generate).
///
/// The same options give the same bytes as `throughway gen`, on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub(crate) kind: PuzzleKind,
    pub(crate) count: u64,
    pub(crate) request: Request<Options>,
}

impl Corpus {
    /// `count` scenarios of the random profile.
    pub fn new(puzzle: PuzzleKind, seed: u64, count: u64) -> Self {
        Self { kind: puzzle, count, request: Request { seed, ..Request::default() } }
    }

    /// Sets the kind of scenario.
    #[must_use]
    pub fn profile(mut self, profile: Profile) -> Self {
        self.request.profile = profile;
        self
    }

    /// Keeps one measure of the scenarios within a range.
    #[must_use]
    pub fn size(mut self, size: Size, range: RangeInclusive<usize>) -> Self {
        self.request.sizes.retain(|(other, _)| *other != size);
        self.request.sizes.push((size, range));
        self
    }

    /// Makes only scenarios that can be solved, or only those that cannot.
    #[must_use]
    pub fn solvable(mut self, solvable: bool) -> Self {
        self.request.solvable = Some(solvable);
        self
    }

    /// Makes no two scenarios alike, even under other letters or with their lists in another order.
    #[must_use]
    pub fn distinct(mut self, is_distinct: bool) -> Self {
        self.request.is_distinct = is_distinct;
        self
    }

    /// Refuses options that cannot be met, as far as that is known without generating.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.request.options.check_for(self.kind).map_err(Error::Invalid)?;
        with_puzzle!(self.kind, P => P::check_request(&self.request_for::<P>(), self.count))
    }

    pub(crate) fn terminator(&self) -> &'static [u8] {
        with_puzzle!(self.kind, P => P::terminator(&P::writing_options(&self.request_for::<P>())))
    }

    fn request_for<P: Registered>(&self) -> Request<P::Options> {
        let request = self.request.with_options(P::options(&self.request.options).clone());
        Request { cancel: [self.request.cancel[0].clone(), Cancel::new()], ..request }
    }

    /// Makes a selection of the scenarios, and gives their text to `sink` in order.
    pub(crate) fn stream(
        &self,
        selection: Selection,
        pool: &Arc<Pool>,
        sink: &mut TextSink,
    ) -> Result<(), Error> {
        self.check()?;
        if selection.indices.is_empty() {
            return Ok(());
        }
        with_puzzle!(self.kind, P => stream::<P>(&self.request_for::<P>(), selection, pool, sink))
    }
}

/// Which scenarios of a corpus to make, and how to deliver them.
pub(crate) struct Selection<'a> {
    pub indices: Range<u64>,
    pub with_answers: bool,
    /// Answers are numbered from 1 again after this many scenarios.
    pub per_file: u64,
    /// Told how many of the selected scenarios have been made.
    pub progress: &'a dyn Fn(u64),
}

/// Takes a piece of input, its answers, and whether a file ends with it.
pub(crate) type TextSink<'a> = dyn FnMut(&[u8], &[u8], bool) -> Result<(), Error> + 'a;

/// A distinct corpus gives up after this many repeats in a row.
const MAX_REPEATS: u64 = 20_000;

/// What is known about one generated scenario, beside its text.
struct Made<A> {
    text_end: usize,
    /// Why the format cannot hold it.
    refusal: Option<String>,
    identity: Option<Identity>,
    answer: Option<Result<A, SolveError>>,
}

/// Jobs that draw each scenario from a random stream of its own.
fn independent_jobs<P: Generate>(
    request: &Request<P::Options>,
    indices: Range<u64>,
    threads: usize,
) -> Jobs<P::Scenario> {
    let step = P::job_size(request).min((indices.end - indices.start).div_ceil(4 * threads as u64));
    let (request, end) = (Arc::new(request.clone()), indices.end);
    Box::new(indices.step_by(step as usize).map(move |first| {
        let request = Arc::clone(&request);
        Box::new(move |sink: &mut Sink<_>| {
            for scenario in (first..first.saturating_add(step).min(end))
                .map(|index| request.budget().check().ok().and_then(|()| P::nth(&request, index)))
            {
                let has_failed = scenario.is_none();
                sink(scenario);
                if has_failed {
                    break;
                }
            }
        }) as Job<_>
    }))
}

fn stream<P: Generate>(
    request: &Request<P::Options>,
    selection: Selection,
    pool: &Arc<Pool>,
    sink: &mut TextSink,
) -> Result<(), Error> {
    let Selection { indices, with_answers, per_file, progress } = selection;
    let mut planned = P::planned_jobs(request, indices.clone());
    // Which scenarios are repeats depends on all earlier ones, so then even a shard starts at the beginning.
    let drops_repeats = request.is_distinct && planned.is_none();
    // A job of one scenario may be a very large one, so few of those are held at once.
    let jobs_per_thread = if P::job_size(request) == 1 { 2 } else { JOBS_PER_THREAD };
    let (options, shared) = (P::writing_options(request), request.clone());
    let work = move |job: Job<P::Scenario>| {
        let (mut text, mut made) = (Vec::new(), Vec::new());
        job(&mut |scenario| {
            made.push(scenario.map(|mut scenario| {
                let refusal = P::write(&scenario, &options, &mut text).err();
                let identity = drops_repeats.then(|| P::identity(&scenario));
                let answer = with_answers.then(|| P::solve(&mut scenario, &mut shared.budget()));
                Made { text_end: text.len(), refusal, identity, answer }
            }));
        });
        (text, made)
    };

    let first = if drops_repeats { 0 } else { indices.start };
    let (mut index, mut seen, mut repeats) = (first, AHashSet::new(), 0);
    let mut deliver = |text: Vec<u8>, made: Vec<Option<Made<P::Answer>>>| {
        let (mut pending, mut answers) = (0..0, Vec::new());
        for made in made {
            if index == indices.end {
                break;
            }
            let Some(made) = made.filter(|_| repeats < MAX_REPEATS && !request.cancel[0].is_cancelled())
            else {
                return sink(&text[pending], &answers, false).and(Err(not_found::<P>(
                    request,
                    index,
                    repeats >= MAX_REPEATS,
                )));
            };
            repeats =
                if made.identity.is_none_or(|identity| seen.insert(identity)) { 0 } else { repeats + 1 };
            let (is_wanted, number) = (repeats == 0 && indices.contains(&index), index % per_file + 1);
            index += u64::from(repeats == 0);
            if is_wanted {
                if let Some(reason) = made.refusal {
                    let error = Error::Invalid(format!("cannot write scenario {index}: {reason}"));
                    return sink(&text[pending], &answers, false).and(Err(error));
                }
                pending.end = made.text_end;
                if let Some(answer) = made.answer {
                    let answer = answer.map_err(|error| {
                        Error::Unsolved(format!("scenario {index}: {}", error.describe(None)))
                    })?;
                    Task::<P>::emit(&JudgeText, answer, number, number > 1, &mut answers);
                }
            }
            if !is_wanted || number == per_file {
                if !pending.is_empty() {
                    sink(&text[pending], &std::mem::take(&mut answers), is_wanted)?;
                }
                pending = made.text_end..made.text_end;
            }
        }
        if !pending.is_empty() {
            sink(&text[pending], &answers, false)?;
        }
        progress(index.saturating_sub(indices.start));
        Ok(index)
    };
    let (mut drawn, mut reached) = (first, first);
    while reached < indices.end {
        // Each batch draws just what is missing, and a little more for each repeat so far, so little work is unwanted.
        let batch = drawn..drawn.saturating_add(indices.end - reached).saturating_add((drawn - reached) / 4);
        drawn = batch.end;
        let jobs = planned.take().unwrap_or_else(|| independent_jobs::<P>(request, batch, pool.threads()));
        let ended = map_in_order(pool, jobs_per_thread, jobs, work.clone(), |(text, made)| {
            match deliver(text, made) {
                Ok(index) if index < indices.end => {
                    reached = index;
                    ControlFlow::Continue(())
                }
                result => {
                    request.cancel[1].cancel();
                    ControlFlow::Break(result)
                }
            }
        })?;
        reached = ended.unwrap_or(Ok(if drops_repeats { reached } else { indices.end }))?;
    }
    Ok(())
}

fn not_found<P: Generate>(request: &Request<P::Options>, index: u64, is_repeat: bool) -> Error {
    if request.cancel[0].is_cancelled() {
        return Error::Unsolved(SolveError::Cancelled.describe(None));
    }
    Error::Invalid(if is_repeat {
        format!("found no more than {index} distinct scenarios with these options")
    } else {
        let advice = P::advice(request)
            .unwrap_or("they may rule each other out, so try other sizes or another profile");
        format!("found no scenario {} that meets these options: {advice}", index + 1)
    })
}
