//! The states that a search has met, as one bit for every way to place its vehicles.
//!
//! A state's *rank* is a number with one digit for each vehicle: which of its placements it has. A slide
//! changes one digit. So there is no hash, no probing and no growing, which makes deep boards a sixth faster.

use super::placements::Placements;
use super::seen::{Side, Visit};
use crate::sys::bits;

/// Ten vehicles always fit. The bits of more would not stay in the cache.
const MAX_RANKS: usize = 1 << 23;
const WORDS: usize = MAX_RANKS / 32;
const MAX_PLACEMENTS: usize = 5;
/// Clearing one word at random costs about as much as sweeping this many.
const SWEEP_RATIO: usize = 32;

pub(crate) struct Ranked {
    /// What each placement adds to a rank.
    digits: [u32; 64 + MAX_PLACEMENTS],
    ranks: usize,
    /// The words of each side. Pages that are never used cost nothing.
    words: Vec<u32>,
}

impl Default for Ranked {
    fn default() -> Self {
        Self { digits: [0; _], ranks: 0, words: vec![0; 2 * WORDS] }
    }
}

/// One side's view, borrowed for a hot loop.
pub(crate) struct RankedSide<'a> {
    digits: &'a [u32; 64 + MAX_PLACEMENTS],
    own: &'a mut [u32; WORDS],
    other: &'a [u32; WORDS],
}

impl Ranked {
    /// Prepares an empty set for the vehicles of `root`. Returns false if they have too many states.
    #[inline]
    pub fn load(&mut self, placements: &Placements, root: u64) -> bool {
        let mut ranks = 1u64;
        for vehicle in bits(root).map(|bit| placements[bit].vehicle) {
            // Always five, which avoids a branch; the next vehicle overwrites the surplus.
            let digits = &mut self.digits[vehicle.trailing_zeros() as usize..][..MAX_PLACEMENTS];
            digits.iter_mut().zip(0..).for_each(|(digit, position)| *digit = (position * ranks) as u32);
            ranks *= u64::from(vehicle.count_ones());
        }
        self.ranks = ranks as usize;
        ranks <= MAX_RANKS as u64
    }

    #[inline]
    pub fn side(&mut self, side: Side) -> RankedSide<'_> {
        let [forward, backward] = self.words.as_chunks_mut().0 else { unreachable!("two sides") };
        let (own, other) = if side == Side::Forward { (forward, backward) } else { (backward, forward) };
        RankedSide { digits: &self.digits, own, other }
    }

    /// Empties a side, given all the ranks that it holds.
    #[inline]
    pub fn clear(&mut self, side: Side, held: impl ExactSizeIterator<Item = u32>) {
        let (used, words) = (self.ranks.div_ceil(32), self.side(side).own);
        if held.len() * SWEEP_RATIO > used {
            words[..used].fill(0);
        } else {
            held.for_each(|rank| words[rank as usize / 32 % WORDS] = 0);
        }
    }
}

impl Visit for RankedSide<'_> {
    #[inline]
    fn add_root(&mut self, state: u64) -> u32 {
        let rank: u32 = bits(state).map(|bit| self.digits[bit as usize]).sum();
        self.own[rank as usize / 32 % WORDS] |= 1 << (rank % 32);
        rank
    }

    #[inline(always)]
    fn add<const TWO_SIDED: bool>(&mut self, _: u64, parent: u32, from: u32, to: u32) -> Option<(u32, bool)> {
        let rank = parent - self.digits[from as usize] + self.digits[to as usize];
        let (word, bit) = (rank as usize / 32 % WORDS, 1 << (rank % 32));
        if TWO_SIDED && self.other[word] & bit != 0 {
            return None;
        }
        let held = self.own[word];
        self.own[word] = held | bit;
        Some((rank, held & bit == 0))
    }
}
