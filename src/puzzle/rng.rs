//! Random choices that are the same on every machine and in every release.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// ChaCha8's output is fixed by its definition. The way from its bits to a choice is written here,
/// because libraries change theirs between versions.
pub(crate) struct Rng(ChaCha8Rng);

impl Rng {
    /// Each stream of a seed is independent, so any scenario can be drawn without those before it.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(stream);
        Self(rng)
    }

    /// A number below `bound`, which is at most 2³².
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn within(&mut self, range: &RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the set bits, as a mask; 0 if there is none.
    pub fn pick_bit(&mut self, set: u64) -> u64 {
        crate::bits::bits(set).nth(self.below(set.count_ones() as usize)).map_or(0, |bit| 1 << bit)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The size of a property test's sample. `THROUGHWAY_TEST_SCALE` multiplies it, for a long run.
#[cfg(test)]
pub(crate) fn sample_size(quick: u64) -> u64 {
    quick * std::env::var("THROUGHWAY_TEST_SCALE").map_or(1, |scale| scale.parse().expect("a whole number"))
}
