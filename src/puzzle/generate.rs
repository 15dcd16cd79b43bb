//! The trait behind `gen`.

use std::ops::Range;

use super::measure::Measure;
use super::request::{Profile, Request};
use super::rng::Rng;
use crate::error::Error;

/// Takes the scenarios of a job in order. `None` stands for one that could not be made.
pub(crate) type Sink<'a, S> = dyn FnMut(Option<S>) + 'a;
/// Makes some consecutive scenarios of a corpus.
pub(crate) type GenJob<S> = Box<dyn FnOnce(&mut Sink<S>) + Send>;
pub(crate) type GenJobs<S> = Box<dyn Iterator<Item = GenJob<S>> + Send>;

/// Makes scenarios.
pub(crate) trait Generate: Measure {
    /// Scenarios to make in one job. It does not affect the bytes.
    fn job_size(request: &Request<Self::Options>) -> u64;

    /// Draws one scenario, or gives up after a fixed number of attempts.
    ///
    /// Users store seeds, so the result for a given `rng` must never change. It may depend on a
    /// scenario's answer, but not on how a solver finds that answer.
    fn generate(request: &Request<Self::Options>, rng: &mut Rng) -> Option<Self::Scenario>;

    /// The scenario with this index, from 0. It depends on nothing else but the request.
    fn nth(request: &Request<Self::Options>, index: u64) -> Option<Self::Scenario> {
        Self::generate(request, &mut request.rng(index))
    }

    /// What to loosen when no scenario is found, if the puzzle knows.
    fn advice(_: &Request<Self::Options>) -> Option<&'static str> {
        None
    }

    /// The jobs for these indices, if the request is met by a plan and not by [`Generate::nth`]. A
    /// plan honours [`Request::likeness`] by itself.
    fn planned_jobs(
        _: &Request<Self::Options>,
        _indices: Range<u64>,
    ) -> Option<GenJobs<Self::Scenario>> {
        None
    }

    /// How a corpus of `count` scenarios will fall short of the request, if that is known without
    /// generating.
    fn shortfall(_: &Request<Self::Options>, _count: u64) -> Option<String> {
        None
    }

    /// Refuses a request for `count` scenarios, if it is known without generating that it cannot be
    /// met.
    fn check_request(request: &Request<Self::Options>, _count: u64) -> Result<(), Error> {
        Self::check_options(request)
    }

    /// Refuses sizes that the puzzle does not have, and options that rule each other out.
    fn check_options(request: &Request<Self::Options>) -> Result<(), Error> {
        if request.range(Self::DEPTH).is_some()
            && (request.solvable == Some(false) || request.profile != Profile::Random)
        {
            let option = Self::DEPTH.option();
            return Err(Error::Invalid(format!(
                "{option} does not go with ‹unsolvable› or ‹profile›"
            )));
        }
        Self::check_sizes(&request.sizes, Self::SIZES)
    }

    /// The options to write the request's scenarios with.
    fn writing_options(request: &Request<Self::Options>) -> Self::Options {
        request.options.clone()
    }
}
