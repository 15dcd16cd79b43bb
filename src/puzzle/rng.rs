//! Random choices that are the same on every machine and in every release.

use std::ops::RangeInclusive;

use super::chacha::ChaCha8;

/// ChaCha8's output is fixed by its definition. The way from its bits to a choice is written here,
/// because libraries change theirs between versions.
pub(crate) struct Rng(ChaCha8);

impl Rng {
    /// Each stream of a seed is independent, so any scenario can be drawn without those before it.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(ChaCha8::new(seed, stream))
    }

    /// A number below `bound`, which is at most 2³².
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        self.below_if(true, bound)
    }

    /// The same as `if is_drawn { self.below(bound) } else { otherwise }`, with no branch to
    /// mispredict.
    #[inline(always)]
    pub fn below_or(&mut self, is_drawn: bool, bound: usize, otherwise: usize) -> usize {
        std::hint::select_unpredictable(is_drawn, self.below_if(is_drawn, bound), otherwise)
    }

    #[inline(always)]
    fn below_if(&mut self, is_taken: bool, bound: usize) -> usize {
        ((u64::from(self.0.next_if(is_taken)) * bound as u64) >> 32) as usize
    }

    pub fn within(&mut self, range: &RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    #[inline(always)]
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    #[inline(always)]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the set bits, as a mask; 0 if there is none.
    pub fn pick_bit(&mut self, set: u64) -> u64 {
        crate::sys::bits(set).nth(self.below(set.count_ones() as usize)).map_or(0, |bit| 1 << bit)
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The size of a property test's sample. `THROUGHWAY_TEST_SCALE` multiplies it, for a long run.
#[cfg(test)]
pub(crate) fn sample_size(quick: u64) -> u64 {
    quick
        * std::env::var("THROUGHWAY_TEST_SCALE")
            .map_or(1, |scale| scale.parse().expect("a whole number"))
}
