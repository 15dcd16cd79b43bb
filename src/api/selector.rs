//! The choices of `filter` that depend on other scenarios: by number, by likeness, by cost, and
//! the order by depth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use ahash::AHashSet;

use crate::puzzle::Identity;
use crate::tasks::Facts;

/// A scenario that is to be written.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chosen {
    pub text: Vec<u8>,
    pub grid_size: Option<(usize, usize)>,
}

/// A scenario that waits for the end of the input. The greatest is the first to be dropped: the
/// cheapest, and among equals the latest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Held {
    cost: Reverse<u64>,
    place: u64,
    /// An unsolvable scenario counts as the deepest.
    depth: usize,
    chosen: Chosen,
}

#[derive(Default)]
pub(crate) struct Selector {
    /// The numbers to keep in each input. With none, all are kept.
    numbers: Vec<RangeInclusive<usize>>,
    /// `None` if repeats are kept.
    seen: Option<AHashSet<Identity>>,
    sorts: bool,
    costliest: Option<u64>,
    held: BinaryHeap<Held>,
    places: u64,
}

impl Selector {
    pub fn new(
        numbers: &[RangeInclusive<usize>],
        drops_repeats: bool,
        sorts: bool,
        costliest: Option<u64>,
    ) -> Self {
        let seen = drops_repeats.then(AHashSet::new);
        Self { numbers: numbers.into(), seen, sorts, costliest, ..Self::default() }
    }

    /// No scenario after the one with this number is wanted.
    pub fn last_wanted(&self) -> u64 {
        self.numbers.iter().map(|range| *range.end() as u64).max().unwrap_or(u64::MAX)
    }

    /// Returns the scenario if it can be written at once. The error says why it has no text.
    pub fn offer(&mut self, number: u64, facts: Facts) -> Result<Option<Chosen>, String> {
        let is_listed = self.numbers.iter().any(|range| range.contains(&(number as usize)));
        if !self.numbers.is_empty() && !is_listed {
            return Ok(None);
        }
        if self.seen.as_mut().is_some_and(|seen| !seen.insert(facts.identity)) {
            return Ok(None);
        }
        let chosen = Chosen { text: facts.text?, grid_size: facts.grid_size };
        if !self.sorts && self.costliest.is_none() {
            return Ok(Some(chosen));
        }
        self.places += 1;
        let depth = if self.sorts { facts.depth.unwrap_or(usize::MAX) } else { 0 };
        self.held.push(Held { cost: Reverse(facts.cost), place: self.places, depth, chosen });
        if self.costliest.is_some_and(|count| self.places > count) {
            self.held.pop();
        }
        Ok(None)
    }

    /// The scenarios that had to wait for the end, in order.
    pub fn finish(self) -> impl Iterator<Item = Chosen> {
        let mut held = self.held.into_vec();
        held.sort_unstable_by_key(|scenario| (scenario.depth, scenario.place));
        held.into_iter().map(|scenario| scenario.chosen)
    }
}
