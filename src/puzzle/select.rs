//! The trait behind `filter` and `stats`.

use std::ops::RangeInclusive;

use super::measure::Measure;
use super::request::{Request, Size};
use crate::error::Error;
use crate::parallel::{Budget, SolveError};

/// Measures a scenario, and tells whether it is one that was asked for.
pub(crate) trait Select: Measure {
    /// A measure that takes no solving. `None` for any other.
    fn measure(scenario: &Self::Scenario, size: Size) -> Option<usize>;

    /// The depth of an answer, in the unit of [`Measure::DEPTH`]. `None` if there is no solution.
    fn depth(
        scenario: &mut Self::Scenario,
        budget: &mut Budget,
    ) -> Result<Option<usize>, SolveError>;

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

    /// Whether those conditions need the scenario's answer.
    fn options_need_answer(_: &Self::Options) -> bool {
        false
    }

    /// The rows and the columns with the exit in the east, if the puzzle has several sizes of grid.
    fn grid_size(_: &Self::Scenario) -> Option<(usize, usize)> {
        None
    }

    /// A name for what no move changes, if the puzzle has one.
    fn fleet(_: &Self::Scenario) -> Option<String> {
        None
    }

    /// Like [`Measure::check_sizes`], for choosing among scenarios. A range may pass the limits, so
    /// `5..1000` is "at least 5".
    fn check_conditions(sizes: &[(Size, RangeInclusive<usize>)]) -> Result<(), Error> {
        let cut = |(size, range): &(Size, RangeInclusive<usize>)| {
            let limit = Self::SIZES
                .iter()
                .find(|(known, _)| known == size)
                .map_or(range, |(_, limit)| limit);
            let shared = *range.start().max(limit.start())..=*range.end().min(limit.end());
            (*size, if shared.is_empty() { range.clone() } else { shared })
        };
        Self::check_sizes(&sizes.iter().map(cut).collect::<Vec<_>>(), Self::SIZES)
    }

    /// Whether a scenario has the sizes that a request asks for. This takes no solving.
    fn has_sizes<O>(request: &Request<O>, scenario: &Self::Scenario) -> bool {
        let fits = |(size, range): &(Size, RangeInclusive<usize>)| {
            Self::measure(scenario, *size).is_none_or(|value| range.contains(&value))
        };
        request.sizes.iter().all(fits)
    }
}
