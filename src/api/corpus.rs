//! Generates a corpus in parallel, and delivers it in order.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use ahash::AHashSet;

use super::registry::{Options, PuzzleKind, Registered, with_puzzle};
use super::shard::Shard;

use crate::error::Error;
use crate::parallel::{Cancel, JOBS_PER_THREAD, Pool, SolveError, Weighed, map_in_order};
use crate::plan::Undecided;
use crate::puzzle::{
    GenJob, GenJobs, Generate, Identity, Likeness, Profile, Puzzle, Request, Sink, Size,
};

use crate::traffic::{Format, Metric};

/// The options of a generated corpus, for [`Solver::generate`](crate::Solver::generate).
///
/// The same options give the same bytes as `throughway gen`, on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub(crate) kind: PuzzleKind,
    pub(crate) count: u64,
    pub(crate) request: Request<Options>,
    pub(crate) shard: Shard,
}

impl Corpus {
    /// `count` scenarios of the random profile.
    pub fn new(puzzle: PuzzleKind, seed: u64, count: u64) -> Self {
        Self {
            kind: puzzle,
            count,
            request: Request { seed, ..Request::default() },
            shard: Shard::WHOLE,
        }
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

    /// Makes no two scenarios of one [group](crate::Record::group).
    #[must_use]
    pub fn one_per_group(mut self, is_one_per_group: bool) -> Self {
        self.request.is_one_per_group = is_one_per_group;
        self
    }

    /// Makes only part `index` of `count`, from 1. The parts, one after another, are the whole
    /// corpus.
    pub fn shard(self, index: u64, count: u64) -> Result<Self, Error> {
        if !(1..=count).contains(&index) {
            return Err(Error::Invalid(format!(
                "‹shard› has no part {index} of {count}; the parts count from 1"
            )));
        }
        Ok(Self { shard: Shard { index, count }, ..self })
    }

    /// The number, from 1, that the shard's first scenario has in the whole corpus.
    pub fn first_number(&self) -> u64 {
        self.shard.of(self.count).start + 1
    }

    /// Makes boards of this size, as bare grids, or as exit grids if they are 6 wide.
    #[must_use]
    pub fn board_size(mut self, rows: usize, columns: usize) -> Self {
        self.request.options.traffic.size = Some((rows, columns));
        self
    }

    /// Sets what [`Size::Moves`] counts.
    #[must_use]
    pub fn metric(mut self, metric: Metric) -> Self {
        self.request.options.traffic.metric = metric;
        self
    }

    /// Puts the own car in this row, which counts from 0.
    #[must_use]
    pub fn own_row(mut self, row: usize) -> Self {
        self.request.options.traffic.own_row = Some(row);
        self
    }

    /// Makes only boards whose cost falls if any other vehicle, or any wall, is taken off.
    #[must_use]
    pub fn minimal(mut self, is_minimal: bool) -> Self {
        self.request.options.traffic.is_minimal = is_minimal;
        self
    }

    /// Writes the boards in this format.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.request.options.traffic.format = Some(format);
        self
    }

    /// Refuses options that cannot be met, as far as that is known without generating.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.request.options.check_for(self.kind).map_err(Error::Invalid)?;
        with_puzzle!(self.kind, P => P::check_request(&self.request_for::<P>(), self.count))
    }

    /// How the whole corpus will fall short of its options, which must have passed
    /// [`Corpus::check`].
    pub(super) fn shortfall(&self) -> Option<String> {
        with_puzzle!(self.kind, P => P::shortfall(&self.request_for::<P>(), self.count))
    }

    pub(crate) fn terminator(&self) -> &'static [u8] {
        with_puzzle!(self.kind, P => P::terminator(&P::writing_options(&self.request_for::<P>())))
    }

    fn request_for<P: Registered>(&self) -> Request<P::Options> {
        let request = self.request.with_options(P::options(&self.request.options).clone());
        Request { cancel: [self.request.cancel[0].clone(), Cancel::new()], ..request }
    }

    /// Makes a selection of the scenarios, and gives their text to `sink` in order.
    pub(super) fn stream(
        &self,
        selection: Selection,
        pool: &Arc<Pool>,
        sink: &mut TextSink,
    ) -> Result<(), Error> {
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
) -> GenJobs<P::Scenario> {
    // Even a small corpus gives each thread a few jobs.
    let share = (indices.end - indices.start).div_ceil(4 * threads as u64);
    let step = P::job_size(request).min(share);
    let request = Arc::new(request.clone());
    let end = indices.end;
    Box::new(indices.step_by(step as usize).map(move |first| {
        let request = Arc::clone(&request);
        Box::new(move |sink: &mut Sink<_>| {
            for index in first..first.saturating_add(step).min(end) {
                let is_cancelled = request.budget().check().is_err();
                let scenario = if is_cancelled { None } else { P::nth(&request, index) };
                let has_failed = scenario.is_none();
                sink(scenario);
                if has_failed {
                    break;
                }
            }
        }) as GenJob<_>
    }))
}

/// What one job has made.
struct Batch<A> {
    text: Vec<u8>,
    /// `None` stands for a scenario that could not be made.
    made: Vec<Option<Made<A>>>,
}

/// Runs a job, and writes its scenarios. `likeness` says which are repeats, if those are dropped.
fn make<P: Generate>(
    job: GenJob<P::Scenario>,
    request: &Request<P::Options>,
    likeness: Option<Likeness>,
    with_answers: bool,
) -> Weighed<Batch<P::Answer>> {
    let options = P::writing_options(request);
    let mut text = Vec::new();
    let mut made = Vec::new();
    job(&mut |scenario| {
        made.push(scenario.map(|mut scenario| {
            let refusal = P::write(&scenario, &options, &mut text).err();
            let identity = likeness.map(|likeness| P::identity(&scenario, likeness));
            let answer = with_answers.then(|| P::solve(&mut scenario, &mut request.budget()));
            Made { text_end: text.len(), refusal, identity, answer }
        }));
    });
    Weighed { bytes: text.capacity() + size_of_val(&made[..]), result: Batch { text, made } }
}

/// Numbers the scenarios as they arrive in order, drops repeats, and passes the selected ones on.
struct Delivery<'a, 's, P: Generate> {
    request: &'a Request<P::Options>,
    selection: Selection<'a>,
    sink: &'a mut TextSink<'s>,
    /// The index that the next new scenario gets.
    index: u64,
    seen: AHashSet<Identity>,
    repeats_in_a_row: u64,
}

impl<P: Generate> Delivery<'_, '_, P> {
    fn deliver(&mut self, Batch { text, made }: Batch<P::Answer>) -> Result<(), Error> {
        // Scenarios that follow each other go to the sink as one piece.
        let mut piece = 0..0;
        let mut answers = Vec::new();
        for made in made {
            if self.index == self.selection.indices.end {
                break;
            }
            let text_end = made.as_ref().map_or(0, |made| made.text_end);
            let is_wanted = match self.admit(made, &mut answers) {
                Ok(is_wanted) => is_wanted,
                Err(error) => {
                    self.report_progress();
                    return (self.sink)(&text[piece], &answers, false).and(Err(error));
                }
            };
            if is_wanted {
                piece.end = text_end;
            }
            let ends_file = is_wanted && self.index.is_multiple_of(self.selection.per_file);
            if ends_file || !is_wanted {
                if !piece.is_empty() {
                    (self.sink)(&text[piece], &std::mem::take(&mut answers), ends_file)?;
                }
                piece = text_end..text_end;
            }
        }
        if !piece.is_empty() {
            (self.sink)(&text[piece], &answers, false)?;
        }
        self.report_progress();
        Ok(())
    }

    fn report_progress(&self) {
        (self.selection.progress)(self.index.saturating_sub(self.selection.indices.start));
    }

    /// Counts a scenario. If it is one of those selected, appends its answer and returns true.
    fn admit(
        &mut self,
        made: Option<Made<P::Answer>>,
        answers: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        let is_exhausted = self.repeats_in_a_row >= MAX_REPEATS;
        let made = match made {
            Some(made) if !is_exhausted && !self.request.cancel[0].is_cancelled() => made,
            _ => return Err(not_found::<P>(self.request, self.index, is_exhausted)),
        };
        if made.identity.is_some_and(|identity| !self.seen.insert(identity)) {
            self.repeats_in_a_row += 1;
            return Ok(false);
        }
        self.repeats_in_a_row = 0;
        let is_wanted = self.selection.indices.contains(&self.index);
        let number_in_file = self.index % self.selection.per_file + 1;
        self.index += 1;
        if !is_wanted {
            return Ok(false);
        }
        if let Some(reason) = made.refusal {
            return Err(Error::Invalid(format!("cannot write scenario {}: {reason}", self.index)));
        }
        if let Some(answer) = made.answer {
            let answer = answer.map_err(|error| Undecided {
                message: format!("scenario {}: {}", self.index, error.describe(None)),
                ..error.undecided(None)
            })?;
            P::append_answer(&answer, number_in_file, answers);
        }
        Ok(true)
    }
}

fn stream<P: Generate>(
    request: &Request<P::Options>,
    selection: Selection,
    pool: &Arc<Pool>,
    sink: &mut TextSink,
) -> Result<(), Error> {
    let end = selection.indices.end;
    let mut planned = P::planned_jobs(request, selection.indices.clone());
    // Which scenarios are repeats depends on all earlier ones, so then even a shard starts at the
    // beginning.
    let likeness = if planned.is_some() { None } else { request.likeness() };
    let drops_repeats = likeness.is_some();
    let first = if drops_repeats { 0 } else { selection.indices.start };
    // A job of one scenario may be a very large one, so few of those are held at once.
    let jobs_per_thread = if P::job_size(request) == 1 { 2 } else { JOBS_PER_THREAD };
    let shared = request.clone();
    let with_answers = selection.with_answers;
    let work = move |job| make::<P>(job, &shared, likeness, with_answers);

    let mut delivery = Delivery::<P> {
        request,
        selection,
        sink,
        index: first,
        seen: AHashSet::new(),
        repeats_in_a_row: 0,
    };
    let mut drawn = first;
    loop {
        // Each round draws what is missing, and a little more for each repeat so far, so that
        // little work is wasted.
        let surplus = (drawn - delivery.index) / 4;
        let round = drawn..drawn.saturating_add(end - delivery.index).saturating_add(surplus);
        drawn = round.end;
        let jobs =
            planned.take().unwrap_or_else(|| independent_jobs::<P>(request, round, pool.threads()));
        let ending =
            map_in_order(pool, jobs_per_thread, jobs, work.clone(), |batch| {
                match delivery.deliver(batch) {
                    Ok(()) if delivery.index < end => ControlFlow::Continue(()),
                    ending => {
                        request.cancel[1].cancel();
                        ControlFlow::Break(ending)
                    }
                }
            })?;
        if ending.is_some() || !drops_repeats {
            return ending.unwrap_or(Ok(()));
        }
    }
}

fn not_found<P: Generate>(request: &Request<P::Options>, index: u64, is_repeat: bool) -> Error {
    if request.cancel[0].is_cancelled() {
        return SolveError::Cancelled.undecided(None).into();
    }
    Error::Invalid(if is_repeat {
        let kind = if request.is_one_per_group { "groups" } else { "distinct scenarios" };
        format!("found no more than {index} {kind} with these options")
    } else {
        let advice = P::advice(request)
            .unwrap_or("they may rule each other out, so try other sizes or another profile");
        format!("found no scenario {} that meets these options: {advice}", index + 1)
    })
}
