//! The trait behind `gen` and `validate`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::{Range, RangeInclusive};

use super::boards::TextFormat;
use super::request::{Profile, Request, Size};
use super::rng::Rng;
use super::solve::Puzzle;
use crate::error::Error;
use crate::parallel::{Budget, SolveError};

/// Takes the scenarios of a job in order. `None` stands for one that could not be made.
pub(crate) type Sink<'a, S> = dyn FnMut(Option<S>) + 'a;
/// Makes some consecutive scenarios of a corpus.
pub(crate) type Job<S> = Box<dyn FnOnce(&mut Sink<S>) + Send>;
pub(crate) type Jobs<S> = Box<dyn Iterator<Item = Job<S>> + Send>;

/// A digest that is equal for scenarios that differ only in names or in order.
pub(crate) type Identity = [u64; 2];

/// Makes scenarios, and checks them against the statement.
pub(crate) trait Generate: Puzzle {
    /// Whether the judge's input has many scenarios and a final 0, and not just one scenario.
    const IS_BATCHED: bool;
    /// The size options that apply, and their limits.
    const SIZES: &[(Size, RangeInclusive<usize>)];

    /// The measure that is meant by a scenario's size.
    const MAIN_SIZE: Size;
    /// The measure that is meant by its depth.
    const DEPTH: Size;

    /// Scenarios to make in one job. It does not affect the bytes.
    fn job_size(request: &Request) -> u64;

    /// Draws one scenario, or gives up after a fixed number of attempts.
    ///
    /// Users store seeds, so the result for a given `rng` must never change. It may depend on a
    /// scenario's answer, but not on how a solver finds that answer.
    fn generate(request: &Request, rng: &mut Rng) -> Option<Self::Scenario>;

    /// The scenario with this index, from 0. It depends on nothing else but the request.
    fn nth(request: &Request, index: u64) -> Option<Self::Scenario> {
        // Repeats catch state that a program carries from one scenario into the next.
        let stream = match (request.profile, index % 8) {
            (Profile::Adversarial, 3) => index - 1,
            (Profile::Adversarial, 7) => index - 3,
            _ => index,
        };
        Self::generate(request, &mut Rng::new(request.seed, stream))
    }

    /// The jobs for these indices, if the request is met by a plan and not by [`Generate::nth`]. A plan honours
    /// [`Request::is_distinct`] by itself.
    fn planned_jobs(_: &Request, _indices: Range<u64>) -> Option<Jobs<Self::Scenario>> {
        None
    }

    /// Refuses a request for `count` scenarios, if it is known without generating that it cannot be met.
    fn check_request(request: &Request, _count: u64) -> Result<(), Error> {
        Self::check_options(request)
    }

    /// Appends the scenario in the format that suits the request.
    fn write_requested(_: &Request, scenario: &Self::Scenario, out: &mut Vec<u8>) {
        Self::write_scenario(scenario, out);
    }

    /// The line that ends an input in that format.
    fn terminator_for(_: &Request) -> &'static [u8] {
        Self::terminator()
    }

    /// Appends the scenario under the user's own names, in a format that can hold it.
    fn write_own_text(scenario: &Self::Scenario, out: &mut Vec<u8>) {
        Self::write_scenario(scenario, out);
    }

    /// Appends bytes that are equal exactly for scenarios that are alike.
    fn write_identity(scenario: &Self::Scenario, out: &mut Vec<u8>);

    /// 128 bits of SipHash, so that a large scenario need not be kept. A collision is too unlikely to matter.
    fn identity(scenario: &Self::Scenario) -> Identity {
        let mut bytes = Vec::with_capacity(64);
        Self::write_identity(scenario, &mut bytes);
        [0u8, 1].map(|half| BuildHasherDefault::<DefaultHasher>::new().hash_one((half, &bytes)))
    }

    /// Refuses sizes that the puzzle does not have, and options that rule each other out.
    fn check_options(request: &Request) -> Result<(), Error> {
        if request.range(Self::DEPTH).is_some()
            && (request.solvable == Some(false) || request.profile != Profile::Random)
        {
            return Err(Error::Invalid(format!(
                "{} does not go with --unsolvable or --profile",
                Self::DEPTH.flag()
            )));
        }
        for (size, range) in &request.sizes {
            let message = match Self::SIZES.iter().find(|(known, _)| known == size) {
                None => format!("{} does not apply to {}", size.flag(), Self::NAME),
                Some(_) if range.is_empty() => format!("the range of {} is empty", size.flag()),
                Some((_, limits)) if limits.contains(range.start()) && limits.contains(range.end()) => {
                    continue;
                }
                Some((_, limits)) if *limits.end() == usize::MAX => {
                    format!("{} must be at least {}", size.flag(), limits.start())
                }
                Some((_, limits)) => {
                    format!("{} must be from {} to {}", size.flag(), limits.start(), limits.end())
                }
            };
            return Err(Error::Invalid(message));
        }
        Ok(())
    }

    /// The line that ends an input.
    fn terminator() -> &'static [u8] {
        if Self::IS_BATCHED { b"0\n" } else { b"" }
    }

    /// A measure that takes no solving. `None` for any other.
    fn measure(scenario: &Self::Scenario, size: Size) -> Option<usize>;

    /// Appends the scenario with the names that a format uses, or says why the format cannot hold it.
    fn write_as(
        scenario: &Self::Scenario,
        format: TextFormat,
        out: &mut Vec<u8>,
    ) -> Result<(), &'static str> {
        (format == TextFormat::Judge)
            .then(|| Self::write_scenario(scenario, out))
            .ok_or("it is a format for boards")
    }

    /// The depth of an answer, in the unit of [`Generate::DEPTH`]. `None` if there is no solution.
    fn depth(scenario: &mut Self::Scenario, budget: &mut Budget) -> Result<Option<usize>, SolveError>;

    fn text_of(scenario: &Self::Scenario) -> Vec<u8> {
        let mut text = Vec::new();
        Self::write_scenario(scenario, &mut text);
        text
    }

    /// Whether a scenario has the sizes, the depth and the solvability that a request asks for.
    fn meets(
        request: &Request,
        scenario: &mut Self::Scenario,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        let fits = |(size, range): &(Size, RangeInclusive<usize>)| {
            Self::measure(scenario, *size).is_none_or(|it| range.contains(&it))
        };
        let (has_sizes, depths) = (request.sizes.iter().all(fits), request.range(Self::DEPTH));
        if !has_sizes || depths.is_none() && request.solvable.is_none() {
            return Ok(has_sizes);
        }
        let depth = Self::depth(scenario, budget)?;
        Ok(request.accepts(depth.is_some())
            && depths.is_none_or(|range| depth.is_some_and(|it| range.contains(&it))))
    }

    /// Appends the scenario in the judge's format.
    fn write_scenario(scenario: &Self::Scenario, out: &mut Vec<u8>);

    /// Refuses a scenario that breaks a promise of the statement which no parser can check.
    fn validate(_: &Self::Scenario, _: &mut Budget) -> Result<(), SolveError> {
        Ok(())
    }
}
