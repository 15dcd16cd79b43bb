//! The trait behind `stress` and `suite`.

use std::ops::Range;

use super::check::Check;
use super::generate::Generate;
use super::request::{Profile, Request};
use super::rng::Rng;
use super::select::Select;
use super::trap::Trap;

/// The texts of a problem package.
pub(crate) struct Problem {
    pub title: &'static str,
    /// In LaTeX.
    pub statement: &'static str,
    /// A right solution in C.
    pub solution: &'static str,
    /// A text of that solution, and what to put in its place to make it wrong.
    pub wrong: [&'static str; 2],
    /// The same, to make it right but far too slow.
    pub slow: [&'static str; 2],
    pub sample: &'static str,
}

/// Why a stress test would not give a scenario to a program.
pub(crate) enum OutOfScope {
    /// It has more of something than the statement or the options allow. The text follows "it has".
    Excess(String),
    /// The statement does not settle its answer. The text follows "it has".
    HouseRule(&'static str),
}

/// Sets traps for another program, and simplifies the scenarios that it gets wrong.
pub(crate) trait StressTest: Generate + Check + Select {
    const PROBLEM: Problem;

    /// Whether the statement's answer is a play, which `Explain::draw_play` can draw.
    const ANSWER_IS_PLAY: bool = false;

    /// One way to make a scenario smaller.
    type Edit;

    /// The most scenarios to give a program at once, so that a plain, right one stays quick.
    fn batch_size(profile: Profile) -> u64;

    /// The traps, small ones first. The first has one scenario.
    fn traps() -> Vec<Trap<Self::Scenario>>;

    /// What keeps a scenario out of a test under this request, apart from the sizes that the
    /// request names. The scenario must be small, or known to be decided.
    fn out_of_scope(
        scenario: &Self::Scenario,
        request: &Request<Self::Options>,
    ) -> Option<OutOfScope>;

    /// The edits that remove the most come first.
    fn edits(scenario: &Self::Scenario) -> Vec<Self::Edit>;

    /// The edited scenario, if it is still within the statement. It must be smaller, so that
    /// shrinking ends.
    fn apply(scenario: &Self::Scenario, edit: &Self::Edit) -> Option<Self::Scenario>;

    /// The scenario after a small random change, if that is within the statement. It may be larger.
    fn mutated(
        scenario: &Self::Scenario,
        request: &Request<Self::Options>,
        rng: &mut Rng,
    ) -> Option<Self::Scenario>;
}

/// All of `0..length`, then its halves, its quarters and so on down to single items.
pub(crate) fn halving_ranges(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length).filter(|&size| size > 0), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        (0..length).step_by(size).map(move |start| start..length.min(start + size))
    })
}
