//! The trait behind `filter` and `stats`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

use super::request::{Request, Size};
use super::solve::Puzzle;
use crate::error::Error;
use crate::parallel::{Budget, SolveError};

/// A digest that is equal for scenarios that differ only in names or in order.
pub(crate) type Identity = [u64; 2];

/// Measures scenarios, and tells which are alike.
pub(crate) trait Measure: Puzzle {
    /// The measures that apply, and the values that a scenario can have.
    const SIZES: &[(Size, RangeInclusive<usize>)];
    /// The measure that is meant by a scenario's size.
    const MAIN_SIZE: Size;
    /// The measure that is meant by its depth.
    const DEPTH: Size;

    /// A measure that takes no solving. `None` for any other.
    fn measure(scenario: &Self::Scenario, size: Size) -> Option<usize>;

    /// The depth of an answer, in the unit of [`Measure::DEPTH`]. `None` if there is no solution.
    fn depth(scenario: &mut Self::Scenario, budget: &mut Budget) -> Result<Option<usize>, SolveError>;

    /// What the depth counts under these options, in the plural.
    fn depth_name(_: &Self::Options) -> &'static str {
        Self::DEPTH.name()
    }

    /// What the depth counts, in the singular.
    fn depth_unit(_: &Self::Options) -> &'static str {
        Self::DEPTH.unit()
    }

    /// Whether a scenario meets the conditions among the puzzle's own options.
    fn meets_options(
        _: &Self::Scenario,
        _depth: Option<usize>,
        _: &Self::Options,
        _: &mut Budget,
    ) -> Result<bool, SolveError> {
        Ok(true)
    }

    /// The rows and the columns with the exit in the east, if the puzzle has several sizes of grid.
    fn grid_size(_: &Self::Scenario) -> Option<(usize, usize)> {
        None
    }

    /// A name for what no move changes, if the puzzle has one.
    fn fleet(_: &Self::Scenario) -> Option<String> {
        None
    }

    /// Appends bytes that are equal exactly for scenarios that are alike.
    fn write_identity(scenario: &Self::Scenario, out: &mut Vec<u8>);

    /// 128 bits of SipHash, so that a large scenario need not be kept. A collision is too unlikely to matter.
    fn identity(scenario: &Self::Scenario) -> Identity {
        let mut bytes = Vec::with_capacity(64);
        Self::write_identity(scenario, &mut bytes);
        [0u8, 1].map(|half| BuildHasherDefault::<DefaultHasher>::new().hash_one((half, &bytes)))
    }

    /// Refuses measures that the puzzle does not have, and ranges that pass `limits`.
    fn check_sizes(
        sizes: &[(Size, RangeInclusive<usize>)],
        limits: &[(Size, RangeInclusive<usize>)],
    ) -> Result<(), Error> {
        for (size, range) in sizes {
            let message = match limits.iter().find(|(known, _)| known == size) {
                None => format!("{} does not apply to {}", size.option(), Self::NAME),
                Some(_) if range.is_empty() => format!("the range of {} is empty", size.option()),
                Some((_, limits)) if limits.contains(range.start()) && limits.contains(range.end()) => {
                    continue;
                }
                Some((_, limits)) if *limits.end() == usize::MAX => {
                    format!("{} must be at least {}", size.option(), limits.start())
                }
                Some((_, limits)) => {
                    format!("{} must be from {} to {}", size.option(), limits.start(), limits.end())
                }
            };
            return Err(Error::Invalid(message));
        }
        Ok(())
    }

    /// Like [`Measure::check_sizes`], for choosing among scenarios. A range may pass the limits, so `5..1000` is "at least 5".
    fn check_conditions(sizes: &[(Size, RangeInclusive<usize>)]) -> Result<(), Error> {
        let cut = |(size, range): &(Size, RangeInclusive<usize>)| {
            let limit = Self::SIZES.iter().find(|(known, _)| known == size).map_or(range, |(_, limit)| limit);
            let shared = *range.start().max(limit.start())..=*range.end().min(limit.end());
            (*size, if shared.is_empty() { range.clone() } else { shared })
        };
        Self::check_sizes(&sizes.iter().map(cut).collect::<Vec<_>>(), Self::SIZES)
    }

    /// Whether a scenario has the sizes that a request asks for. This takes no solving.
    fn has_sizes<O>(request: &Request<O>, scenario: &Self::Scenario) -> bool {
        let fits = |(size, range): &(Size, RangeInclusive<usize>)| {
            Self::measure(scenario, *size).is_none_or(|it| range.contains(&it))
        };
        request.sizes.iter().all(fits)
    }

    /// Whether a scenario has the sizes, the depth and the solvability that a request asks for.
    fn meets<O>(
        request: &Request<O>,
        scenario: &mut Self::Scenario,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        Ok(Self::has_sizes(request, scenario)
            && (!request.needs_depth(Self::DEPTH)
                || request.accepts_depth(Self::DEPTH, Self::depth(scenario, budget)?)))
    }
}
