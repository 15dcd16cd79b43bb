//! Connectivity of a giant maze: a lock-free union-find, in memory that follows the number of
//! points.
//!
//! Threads share one hash table, which numbers the points, and one array of parents. Both only ever
//! gain information, so the result does not depend on who gets where first. The cost is cache
//! misses, so paths go through in small batches, and each pass over a batch prefetches for the
//! next.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::maze::point::{Path, Point, hash, hash_multiplier};
use crate::parallel::{Budget, SolveError};
use crate::sys::{Pages, prefetch};

/// A slot holds a compact point above its number. Numbers start at 1, so 0 is an empty slot.
const NUMBER_BITS: u32 = 30;
const NUMBER_MASK: u64 = (1 << NUMBER_BITS) - 1;
/// The parent of a root.
const NONE: u32 = 0;

const BATCH: usize = 128;
const PATHS_PER_JOB: usize = 32 * BATCH;
/// The table grows only between rounds, each time enough for a round whose points are all new.
pub(crate) const PATHS_PER_ROUND: usize = 64 * PATHS_PER_JOB;
/// A thread takes this many numbers at a time.
const NUMBERS_PER_BLOCK: u32 = 32;

#[derive(Debug)]
pub(crate) struct Components {
    slots: Pages<AtomicU64>,
    /// By number. A parent's number is always the lower, so there can be no cycle.
    parents: Pages<AtomicU32>,
    multiplier: u64,
    next_number: AtomicU32,
    pub paths_seen: u64,
}

impl Components {
    const MAX_POINTS: u32 = 1_000_000_000;

    pub fn new() -> Result<Self, SolveError> {
        Self::with_slots(2, hash_multiplier(), 1)
    }

    fn with_slots(slots: usize, multiplier: u64, next_number: u32) -> Result<Self, SolveError> {
        let (slots, parents) =
            Pages::zeroed(slots).zip(Pages::zeroed(slots)).ok_or(SolveError::OutOfMemory)?;
        Ok(Self { slots, parents, multiplier, next_number: next_number.into(), paths_seen: 0 })
    }

    pub fn connect(&mut self, paths: &[Path], budget: &mut Budget) -> Result<(), SolveError> {
        for round in paths.chunks(PATHS_PER_ROUND) {
            budget.check()?;
            if *self.next_number.get_mut() > Self::MAX_POINTS {
                let message =
                    format!("the maze has more than {} points, the limit", Self::MAX_POINTS);
                return Err(SolveError::Refused(message.into()));
            }
            let jobs: Vec<_> = round.chunks(PATHS_PER_JOB).collect();
            let max_numbers = *self.next_number.get_mut() as usize
                + 2 * round.len()
                + jobs.len() * NUMBERS_PER_BLOCK as usize;
            if 3 * max_numbers > 2 * self.slots.len() {
                self.grow((3 * max_numbers / 2).next_power_of_two(), budget)?;
            }
            budget.for_each(jobs.len(), &|job| self.connect_job(jobs[job].as_flattened()));
            self.paths_seen += round.len() as u64;
        }
        Ok(())
    }

    pub fn are_connected(&self, a: Point, b: Point) -> bool {
        let [a, b] = [a, b].map(|point| {
            let (_, entry) = probe(&self.slots, point.compact(), self.home(point.compact()));
            root(&self.parents, (entry & NUMBER_MASK) as u32)
        });
        a == b && a != NONE
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (hash(key, self.multiplier) >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// A point's key and its home slot, which is prefetched.
    #[inline]
    fn request(&self, point: Point) -> (u64, usize) {
        let key = point.compact();
        let slot = self.home(point.compact());
        prefetch(&self.slots[slot]);
        (key, slot)
    }

    fn connect_job(&self, ends: &[Point]) {
        let mut keys = [(0, 0); 2 * BATCH];
        let mut block = 0..0;
        keys.iter_mut().zip(ends).for_each(|(key, &point)| *key = self.request(point));
        for (index, batch) in ends.chunks(2 * BATCH).enumerate() {
            let next = ends.get(2 * BATCH * (index + 1)..).unwrap_or_default();
            self.connect_batch(&mut keys[..batch.len()], next, &mut block);
        }
    }

    /// Connects `keys` in pairs, and replaces them with the keys of the first points of `next`.
    fn connect_batch(&self, keys: &mut [(u64, usize)], next: &[Point], block: &mut Range<u32>) {
        let slots = &*self.slots;
        let parents = &*self.parents;
        // Whether a point is new is unpredictable, so new ones are listed without a branch and
        // added after.
        let mut numbers = [0; 2 * BATCH];
        let mut missing = [0u8; 2 * BATCH];
        let mut missing_count = 0;
        for (index, (number, (key, slot))) in numbers.iter_mut().zip(&mut *keys).enumerate() {
            let entry;
            (*slot, entry) = probe(slots, *key, *slot);
            *number = (entry & NUMBER_MASK) as u32;
            missing[missing_count % (2 * BATCH)] = index as u8;
            missing_count += usize::from(entry == 0);
            prefetch(&parents[*number as usize]);
        }
        for index in missing[..missing_count].iter().map(|&index| usize::from(index)) {
            numbers[index] = self.insert(keys[index].0, keys[index].1, block);
        }
        let numbers = &mut numbers[..keys.len()];
        for number in numbers.iter_mut() {
            *number = parent_or_self(parents, *number);
            prefetch(&parents[*number as usize]);
        }
        // A burst of prefetches overflows the processor's queue, so they are spread between the
        // unions.
        let mut upcoming = keys.iter_mut().zip(next);
        for &[a, b] in numbers.as_chunks::<2>().0 {
            upcoming.by_ref().take(2).for_each(|(key, &point)| *key = self.request(point));
            unite(parents, a, b);
        }
    }

    /// The number of a point that was missing a moment ago.
    #[inline]
    fn insert(&self, key: u64, mut slot: usize, block: &mut Range<u32>) -> u32 {
        if block.start == block.end {
            let first = self.next_number.fetch_add(NUMBERS_PER_BLOCK, Relaxed);
            *block = first..first + NUMBERS_PER_BLOCK;
        }
        loop {
            match self.slots[slot].compare_exchange(
                0,
                (key << NUMBER_BITS) | u64::from(block.start),
                Relaxed,
                Relaxed,
            ) {
                Ok(_) => return block.next().unwrap_or(NONE),
                Err(entry) if entry >> NUMBER_BITS == key => return (entry & NUMBER_MASK) as u32,
                Err(_) => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    /// Slots are in the order of the hash's high bits, so each job fills one stretch of the new
    /// table.
    fn grow(&mut self, at_least: usize, budget: &mut Budget) -> Result<(), SolveError> {
        // Up to 32 MiB, moving the points fewer times is worth more than the memory.
        let slots = at_least.max((4 * self.slots.len()).min(1 << 22));
        let larger = Self {
            paths_seen: self.paths_seen,
            ..Self::with_slots(slots, self.multiplier, *self.next_number.get_mut())?
        };
        let stretches: Vec<_> = self.slots.chunks(1 << 16).collect();
        budget.for_each(stretches.len(), &|stretch| {
            for group in stretches[stretch].chunks(256) {
                let mut entries = [0; 256];
                let mut count = 0;
                for entry in group.iter().map(|slot| slot.load(Relaxed)) {
                    entries[count % 256] = entry;
                    count += usize::from(entry != 0);
                }
                for &entry in &entries[..count] {
                    let number = (entry & NUMBER_MASK) as u32;
                    larger.insert(
                        entry >> NUMBER_BITS,
                        larger.home(entry >> NUMBER_BITS),
                        &mut (number..number + 1),
                    );
                }
            }
        });
        for (old, new) in
            self.parents.iter().zip(&*larger.parents).take(*self.next_number.get_mut() as usize)
        {
            new.store(old.load(Relaxed), Relaxed);
        }
        *self = larger;
        Ok(())
    }
}

/// The slot that holds `key`, or the empty one where it belongs, and what is in it.
#[inline]
fn probe(slots: &[AtomicU64], key: u64, mut slot: usize) -> (usize, u64) {
    loop {
        let entry = slots[slot].load(Relaxed);
        if entry.min((entry >> NUMBER_BITS) ^ key) == 0 {
            return (slot, entry);
        }
        slot = (slot + 1) & (slots.len() - 1);
    }
}

#[inline]
fn parent_or_self(parents: &[AtomicU32], number: u32) -> u32 {
    let parent = parents[number as usize].load(Relaxed);
    std::hint::select_unpredictable(parent == NONE, number, parent)
}

/// Path halving, which alone keeps a find at logarithmic amortised cost. Only points that are not
/// roots are written, and only with an ancestor, so a race loses a shortcut at worst.
#[inline]
fn root(parents: &[AtomicU32], mut number: u32) -> u32 {
    loop {
        let parent = parent_or_self(parents, number);
        let grandparent = parents[parent as usize].load(Relaxed);
        if grandparent == NONE {
            return parent;
        }
        // Another thread may have linked `number` since it was read as a root; then
        // `grandparent` is its parent.
        parents[number as usize].store(grandparent, Relaxed);
        number = grandparent;
    }
}

#[inline]
fn unite(parents: &[AtomicU32], mut a: u32, mut b: u32) {
    loop {
        a = root(parents, a);
        b = root(parents, b);
        if a == b
            || parents[a.max(b) as usize].compare_exchange(NONE, a.min(b), Relaxed, Relaxed).is_ok()
        {
            return;
        }
    }
}
