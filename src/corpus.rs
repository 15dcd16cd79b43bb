//! Generates a corpus in parallel, and delivers it in order.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use crate::engine::Task;
use crate::error::Error;
use crate::parallel::{Budget, JOBS_PER_THREAD, Pool, map_in_order};
use crate::puzzle::{Generate, Profile, Request, Size};
use crate::registry::{PuzzleKind, with_puzzle};
use crate::tasks::JudgeText;

/// The options of a generated corpus, for [`Solver::generate`](crate::Solver::generate).
///
/// The same options give the same bytes as `throughway gen`, on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Corpus {
    pub(crate) kind: PuzzleKind,
    pub(crate) count: u64,
    pub(crate) request: Request,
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

    /// Refuses options that cannot be met, as far as that is known without generating.
    pub(crate) fn check(&self) -> Result<(), Error> {
        with_puzzle!(self.kind, P => P::check_sizes(&self.request))
    }

    pub(crate) fn terminator(&self) -> &'static [u8] {
        with_puzzle!(self.kind, P => P::terminator())
    }

    /// Makes the scenarios with these indices, and gives them to `sink` in order.
    pub(crate) fn stream(
        &self,
        indices: Range<u64>,
        with_answers: bool,
        pool: &Arc<Pool>,
        sink: &mut dyn FnMut(&CorpusPart) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.check()?;
        let (request, end) = (self.request.clone(), indices.end);
        let (step, make) = with_puzzle!(self.kind, P => {
            (P::job_size(&request), make_part::<P> as fn(&Request, Range<u64>, bool) -> (CorpusPart, Option<u64>))
        });
        // A job of one scenario may be a very large one, so few of those are held at once.
        let jobs_per_thread = if step == 1 { 2 } else { JOBS_PER_THREAD };
        let work = move |first: u64| make(&request, first..first.saturating_add(step).min(end), with_answers);
        let error = map_in_order(
            pool,
            jobs_per_thread,
            indices.step_by(step as usize),
            work,
            |(part, failed_at)| {
                let result = sink(&part).and(failed_at.map_or(Ok(()), |index| Err(not_found(index))));
                result.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            },
        )?;
        error.map_or(Ok(()), Err)
    }
}

fn not_found(index: u64) -> Error {
    let advice = "they may rule each other out, so try other sizes or another profile";
    Error::Invalid(format!("found no scenario {} that meets these options: {advice}", index + 1))
}

/// The scenarios with these indices, up to the first index at which the request cannot be met.
fn make_part<P: Generate>(
    request: &Request,
    mut indices: Range<u64>,
    with_answers: bool,
) -> (CorpusPart, Option<u64>) {
    let mut part = CorpusPart::default();
    let failed_at = indices.find(|&index| {
        P::nth(request, index).map(|scenario| part.push::<P>(scenario, index, with_answers)).is_none()
    });
    (part, failed_at)
}

/// Consecutive scenarios as text.
#[derive(Default)]
pub(crate) struct CorpusPart {
    pub input: Vec<u8>,
    pub answers: Vec<u8>,
}

impl CorpusPart {
    /// Adds a scenario with this index, and its answer if that is wanted.
    pub fn push<P: Generate>(&mut self, mut scenario: P::Scenario, index: u64, with_answer: bool) {
        P::write_scenario(&scenario, &mut self.input);
        if with_answer {
            let answer = Budget::unlimited(|budget| P::solve(&mut scenario, budget));
            Task::<P>::emit(&JudgeText, answer, index + 1, index > 0, &mut self.answers);
        }
    }
}
