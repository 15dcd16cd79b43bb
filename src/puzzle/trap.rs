//! Fixed inputs, each made to catch one kind of bug.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::generate::Generate;
use super::request::{Profile, Request, Size};

use super::solve::Puzzle;

/// The seed of the scenarios that traps take from the generators.
const TRAP_SEED: u64 = 0x7472_6170;

/// What makes a scenario one of a trap's kind.
pub(crate) struct Feature<S> {
    /// Such as "an own car that is a truck".
    pub name: &'static str,
    pub is_in: Box<dyn Fn(&S) -> bool + Send + Sync>,
}

pub(crate) struct Trap<S> {
    pub name: String,
    /// The bug, worded to follow "catches".
    pub catches: String,
    /// One input or, where an input holds one scenario, one input each.
    pub scenarios: Vec<S>,
    /// A user who skips the trap gets no scenario with this at all.
    pub feature: Option<Arc<Feature<S>>>,
    /// How many times the usual time limit a plain search needs, beyond what the input's size
    /// explains.
    pub time_factor: u32,
}

impl<S: 'static> Trap<S> {
    pub fn new(
        name: impl Into<String>,
        catches: impl Into<String>,
        scenarios: impl IntoIterator<Item = S>,
    ) -> Self {
        let scenarios = scenarios.into_iter().collect();
        Self {
            name: name.into(),
            catches: catches.into(),
            scenarios,
            feature: None,
            time_factor: 1,
        }
    }

    pub fn with_feature(
        self,
        name: &'static str,
        is_in: impl Fn(&S) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { feature: Some(Arc::new(Feature { name, is_in: Box::new(is_in) })), ..self }
    }
}

/// A fixed, endless series of generated scenarios.
pub(crate) fn samples<P: Generate>(
    profile: Profile,
    sizes: &[(Size, RangeInclusive<usize>)],
) -> impl Iterator<Item = P::Scenario> + use<P> {
    let request = Request { seed: TRAP_SEED, profile, sizes: sizes.to_vec(), ..Request::default() };
    (0..).filter_map(move |index| P::nth(&request, index))
}

/// The sizes that a program's input buffer is likely to have, in rising order.
const BUFFER_SIZES: [usize; 11] = [
    1 << 12,
    1 << 13,
    1 << 14,
    1 << 15,
    1 << 16,
    100_000,
    1 << 17,
    1 << 18,
    1 << 19,
    1_000_000,
    1 << 20,
];

/// An input in which a buffer of any usual size ends in the middle of `token`, a word of two bytes
/// in the text of `probe`.
///
/// The fillers stand between the copies of the probe. Their lengths must have no common factor, so
/// that they can fill any gap. The first is used wherever it can be.
pub(crate) fn across_buffer_ends<P: Puzzle>(
    probe: &P::Scenario,
    token: &str,
    fillers: [P::Scenario; 2],
) -> Vec<P::Scenario> {
    let text = P::judge_text(probe);
    let before_end = memchr::memmem::find(&text, token.as_bytes()).expect("a tested probe") + 1;
    let [usual, other] = fillers.each_ref().map(|filler| P::judge_text(filler).len());
    let mut scenarios = Vec::new();
    let mut length = 0;
    for size in BUFFER_SIZES {
        let mut gap = size - before_end - length;
        while !gap.is_multiple_of(usual) {
            scenarios.push(fillers[1].clone());
            gap -= other;
        }
        scenarios.extend(std::iter::repeat_n(fillers[0].clone(), gap / usual));
        scenarios.push(probe.clone());
        length = size - before_end + text.len();
    }
    // A misread that swallows the next scenario needs one to swallow.
    scenarios.push(probe.clone());
    scenarios
}

/// A long input for counters and stamps that wrap after about `period` scenarios.
///
/// The two scenarios of each pair stand `period - 1`, `period` or `period + 1` apart, so that a
/// stale mark of the first meets the second. Only `filler` stands between them, and it must leave
/// those marks alone.
pub(crate) fn wrapping_input<S: Clone>(period: usize, pairs: &[[S; 2]], filler: &S) -> Vec<S> {
    let mut scenarios = vec![filler.clone(); period + 3 * pairs.len() + 3];
    for (index, [first, second]) in pairs.iter().enumerate() {
        scenarios[3 * index + 1] = first.clone();
        scenarios[3 * index + period + index % 3] = second.clone();
    }
    scenarios
}
