//! The trait for the sizes that can be asked for, and for which scenarios are alike.

use std::hash::{DefaultHasher, Hasher};
use std::ops::RangeInclusive;

use super::request::{Likeness, Size};
use super::solve::Puzzle;
use crate::error::Error;

/// A digest that is equal for scenarios that differ only in names or in order.
pub(crate) type Identity = [u64; 2];

/// Lists the measures of scenarios, and tells which are alike.
pub(crate) trait Measure: Puzzle {
    /// The measures that apply, and the values that a scenario can have.
    const SIZES: &[(Size, RangeInclusive<usize>)];
    /// The measure that is meant by a scenario's size.
    const MAIN_SIZE: Size;
    /// The measure that is meant by its depth.
    const DEPTH: Size;

    /// The digest in the name of a scenario's group; see `Pose::write_group`.
    fn group(scenario: &Self::Scenario) -> u64;

    /// Appends bytes that are equal exactly for scenarios that are alike.
    fn write_identity(scenario: &Self::Scenario, out: &mut Vec<u8>);

    /// The digest of a scenario's group, or else 128 bits of SipHash, so that a large scenario need
    /// not be kept. A collision is too unlikely to matter.
    fn identity(scenario: &Self::Scenario, likeness: Likeness) -> Identity {
        if likeness == Likeness::Group {
            return [Self::group(scenario), 0];
        }
        let mut bytes = Vec::with_capacity(64);
        Self::write_identity(scenario, &mut bytes);
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        let first = hasher.finish();
        hasher.write_u8(1);
        [first, hasher.finish()]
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
                Some((_, limits))
                    if limits.contains(range.start()) && limits.contains(range.end()) =>
                {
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
}
