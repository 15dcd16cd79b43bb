//! Connectivity of a giant maze: union-find, in memory that follows the number of points.
//!
//! The cost here is cache misses, so paths go through in batches, and each pass prefetches for the next.

use super::model::Path;
use super::point::{Point, hash, hash_multiplier};
use crate::sys::{Pages, prefetch};

/// A slot holds a compact point above its number. Numbers start at 1, so 0 is an empty slot.
const NUMBER_BITS: u32 = 30;
const NUMBER_MASK: u64 = (1 << NUMBER_BITS) - 1;
const BATCH: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Components {
    slots: Pages<u64>,
    multiplier: u64,
    /// By number: a point's parent, which has a number no higher than its own.
    parents: Pages<u32>,
    points: u32,
    /// Whether there were more points than numbers.
    pub is_overfull: bool,
    pub paths_seen: u64,
}

impl Default for Components {
    fn default() -> Self {
        Self::with_slots(1 << 16)
    }
}

impl Components {
    pub const MOST_POINTS: u32 = 1_000_000_000;

    fn with_slots(slots: usize) -> Self {
        let (slots, parents) = (Pages::zeroed(slots), Pages::zeroed(slots / 2 + 1));
        Self { slots, multiplier: hash_multiplier(), parents, points: 0, is_overfull: false, paths_seen: 0 }
    }

    pub fn connect(&mut self, paths: &[Path]) {
        self.paths_seen += paths.len() as u64;
        for batch in paths.chunks(BATCH) {
            let ends = batch.as_flattened();
            self.is_overfull |= self.points > Self::MOST_POINTS;
            if self.is_overfull {
                return;
            }
            if self.points as usize + ends.len() > self.slots.len() / 2 {
                self.grow();
            }
            let (slots, parents) = (&mut *self.slots, &mut *self.parents);

            let mut keys = [(0, 0); 2 * BATCH];
            for (key, point) in keys.iter_mut().zip(ends) {
                *key = (point.compact(), home(point.compact(), self.multiplier, slots.len()));
                prefetch(&slots[key.1]);
            }
            let mut numbers = [0; 2 * BATCH];
            for (number, &(key, home)) in numbers.iter_mut().zip(&keys[..ends.len()]) {
                let (slot, fresh) = (probe(slots, key, home), self.points + 1);
                let is_new = slots[slot] == 0;
                *number = std::hint::select_unpredictable(is_new, fresh, (slots[slot] & NUMBER_MASK) as u32);
                slots[slot] = key << NUMBER_BITS | u64::from(*number);
                parents[fresh as usize] = fresh;
                self.points += u32::from(is_new);
                prefetch(&parents[*number as usize]);
            }
            for &number in &numbers[..ends.len()] {
                prefetch(&parents[parents[number as usize] as usize]);
            }
            for pair in numbers[..ends.len()].as_chunks::<2>().0 {
                let [a, b] = pair.map(|number| root(parents, number));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
    }

    pub fn are_connected(&mut self, a: Point, b: Point) -> bool {
        let [a, b] = [a, b].map(|point| {
            let slot =
                probe(&self.slots, point.compact(), home(point.compact(), self.multiplier, self.slots.len()));
            root(&mut self.parents, (self.slots[slot] & NUMBER_MASK) as u32)
        });
        a == b && a != 0
    }

    /// Slots are in the order of the hash's high bits, so moving them is one sequential sweep.
    fn grow(&mut self) {
        let factor = if self.slots.len() < 1 << 22 { 4 } else { 2 };
        let mut larger = Self::with_slots(self.slots.len() * factor);
        let slots = &mut *larger.slots;
        for group in self.slots.chunks(256) {
            // Gathering first turns a coin-toss branch on each slot into none.
            let (mut entries, mut count) = ([0; 256], 0);
            for &entry in group {
                entries[count % 256] = entry;
                count += usize::from(entry != 0);
            }
            for &entry in &entries[..count] {
                let key = entry >> NUMBER_BITS;
                slots[probe(slots, key, home(key, self.multiplier, slots.len()))] = entry;
            }
        }
        larger.parents[..self.parents.len()].copy_from_slice(&self.parents);
        (self.slots, self.parents) = (larger.slots, larger.parents);
    }
}

#[inline]
fn home(key: u64, multiplier: u64, slots: usize) -> usize {
    (hash(key, multiplier) >> (64 - slots.trailing_zeros())) as usize
}

/// The slot that holds `key`, or the empty one where it belongs.
#[inline]
fn probe(slots: &[u64], key: u64, mut slot: usize) -> usize {
    while slots[slot].min(slots[slot] >> NUMBER_BITS ^ key) != 0 {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}

/// Path halving, which alone keeps a find at logarithmic amortised cost.
#[inline]
fn root(parents: &mut [u32], mut number: u32) -> u32 {
    loop {
        let grandparent = parents[parents[number as usize] as usize];
        parents[number as usize] = grandparent;
        if parents[grandparent as usize] == grandparent {
            return grandparent;
        }
        number = grandparent;
    }
}
