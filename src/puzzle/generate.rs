//! The trait behind `gen` and `validate`.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::request::{Profile, Request, Size};
use super::rng::Rng;
use super::solve::Puzzle;
use crate::error::Error;
use crate::parallel::{Budget, SolveError};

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

    /// Refuses sizes that the puzzle does not have.
    fn check_sizes(request: &Request) -> Result<(), Error> {
        for (size, range) in &request.sizes {
            let message = match Self::SIZES.iter().find(|(known, _)| known == size) {
                None => format!("{} does not apply to {}", size.flag(), Self::NAME),
                Some(_) if range.is_empty() => format!("the range of {} is empty", size.flag()),
                Some((_, limits)) if limits.contains(range.start()) && limits.contains(range.end()) => {
                    continue;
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

    /// The scenario with the names that the judge's format uses, if that format can hold it.
    fn judge_form(scenario: &Self::Scenario) -> Option<Cow<'_, Self::Scenario>> {
        Some(Cow::Borrowed(scenario))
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
