//! The cheapest known arrival at each state, in open addressing.
//!
//! It is written by hand so that a slot can be prefetched, which hides most cache misses. Keys are
//! whole states.

use super::space::ARRIVAL;
use crate::sys::{prefer_huge_pages, prefetch};

const MIN_SLOTS: usize = 512;

/// Records of `W` words. A first word of 0 marks an empty slot.
#[derive(Default)]
pub(crate) struct Table {
    words: Vec<u64>,
    slots: usize,
    pub len: usize,
}

impl Table {
    /// The slots to grow to, if `more` records would not fit.
    #[inline]
    pub fn slots_needed(&self, more: usize) -> Option<usize> {
        let least = (self.len + more) * 3 / 2;
        (least >= self.slots).then(|| {
            (if least < 1 << 20 { 2 * least } else { least + 1 }).next_power_of_two().max(MIN_SLOTS)
        })
    }

    pub fn grow<const W: usize>(&mut self, slots: usize) {
        let old = std::mem::replace(self, Self { words: vec![0; slots * W], slots, len: 0 });
        prefer_huge_pages(&mut self.words);
        for record in old.words.as_chunks::<W>().0.iter().filter(|record| record[0] != 0) {
            self.improve(record, self.prefetch(record));
        }
    }

    /// The slot where the search for a state starts.
    #[inline(always)]
    pub fn prefetch<const W: usize>(&self, record: &[u64; W]) -> usize {
        let mix =
            |hash: u64, word: u64| (hash ^ (hash >> 32) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = record[1..]
            .iter()
            .fold(mix(0, record[0] / (ARRIVAL + 1)), |hash, &word| mix(hash, word));
        let slot = (mix(hash, 0) >> (self.slots.leading_zeros() + 1)) as usize;
        prefetch(self.words.as_ptr().wrapping_add(slot * W));
        slot
    }

    /// The slot of a record's state, or the empty one where it belongs.
    #[inline(always)]
    pub fn find<const W: usize>(&mut self, record: &[u64; W], mut slot: usize) -> &mut [u64; W] {
        let slots = self.words.as_chunks_mut::<W>().0;
        loop {
            let held = &slots[slot];
            let difference = (1..W).fold((held[0] ^ record[0]) & !ARRIVAL, |all, word| {
                all | (held[word] ^ record[word])
            });
            if difference.min(held[0]) == 0 {
                return &mut slots[slot];
            }
            slot = (slot + 1) & (self.slots - 1);
        }
    }

    /// Stores the record if its state is new or was reached at a higher cost, and says whether it
    /// did.
    #[inline(always)]
    pub fn improve<const W: usize>(&mut self, record: &[u64; W], slot: usize) -> bool {
        let held = self.find(record, slot);
        let is_new = held[0] == 0;
        let cost = |word: u64| (word & ARRIVAL) >> 11;
        let is_better = is_new | (cost(record[0]) < cost(held[0]));
        *held = *std::hint::select_unpredictable(is_better, record, held);
        self.len += usize::from(is_new);
        is_better
    }
}
