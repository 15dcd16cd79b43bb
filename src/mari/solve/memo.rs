//! The transposition table: positions known not to win within some number of sets.
//!
//! An entry is the whole position in one atomic `u128`, so threads share the table with no lock,
//! and neither a collision nor a race can give a wrong answer. A full bucket forgets, which only
//! costs time.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use portable_atomic::AtomicU128;

use crate::sys::{has_memory_for, prefetch};

/// All rooms of a process together hold at most this much in tables beyond their first small ones.
const MAX_BYTES: usize = 768 << 20;
static BYTES_RESERVED: AtomicUsize = AtomicUsize::new(0);

/// A share of [`MAX_BYTES`], given back when it is dropped.
#[derive(Default)]
pub(super) struct Reservation(usize);

impl Reservation {
    pub fn new(bytes: usize) -> Option<Self> {
        let fits = |reserved: usize| Some(reserved + bytes).filter(|&total| total <= MAX_BYTES);
        BYTES_RESERVED.fetch_update(Relaxed, Relaxed, fits).ok()?;
        // Dropping it gives the bytes back.
        let reservation = Self(bytes);
        if has_memory_for(bytes) { Some(reservation) } else { None }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.0 > 0 {
            BYTES_RESERVED.fetch_sub(self.0, Relaxed);
        }
    }
}

/// The low bits of an entry: the sets, then the stamp. A key leaves them clear.
pub(super) const RESERVED_BITS: u32 = 12;
const SETS: u128 = 0xF;
const STAMP: u128 = 0xFF0;

/// The first entry keeps the deepest result; the second takes whatever comes.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU128; 2]);

pub(super) struct Memo {
    buckets: Box<[Bucket]>,
    /// Marks the current room's entries, so that the table need not be cleared for each.
    stamp: u128,
    _reservation: Reservation,
}

impl Default for Memo {
    fn default() -> Self {
        Self::with_buckets(1 << 9, 0, Reservation::default())
    }
}

impl Memo {
    /// One room's table stops growing here, at 256 MiB.
    pub const MAX_BUCKETS: usize = 1 << 23;

    fn with_buckets(count: usize, stamp: u128, reservation: Reservation) -> Self {
        Self {
            buckets: std::iter::repeat_with(Bucket::default).take(count).collect(),
            stamp,
            _reservation: reservation,
        }
    }

    /// Forgets everything.
    pub fn begin_room(&mut self) {
        self.stamp += SETS + 1;
        if self.stamp > STAMP {
            self.buckets.fill_with(Bucket::default);
            self.stamp = SETS + 1;
        }
    }

    /// A copy with a power of two of buckets, if that is more and the memory is to be had.
    pub fn enlarged(&self, buckets: usize) -> Option<Self> {
        let reservation = Reservation::new(
            Some(buckets).filter(|&count| count > self.buckets.len())? * size_of::<Bucket>(),
        )?;
        let larger = Self::with_buckets(buckets, self.stamp, reservation);
        for entry in
            self.buckets.iter().flat_map(|bucket| &bucket.0).map(|entry| entry.load(Relaxed))
        {
            if entry & STAMP == self.stamp {
                larger.record_failure(entry & !(SETS | STAMP), (entry & SETS) as u32);
            }
        }
        Some(larger)
    }

    #[inline]
    fn bucket(&self, key: u128) -> &[AtomicU128; 2] {
        // A fixed hash, so that the states expanded are the same on every machine.
        let mixed =
            ((key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ key as u64;
        let product = u128::from(mixed) * 0xD6E8_FEB8_6659_FD93;
        &self.buckets[((product >> 64) as usize ^ product as usize) & (self.buckets.len() - 1)].0
    }

    #[inline]
    pub fn prefetch(&self, key: u128) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn is_known_to_fail(&self, key: u128, sets: u32) -> bool {
        let lowest = key | self.stamp | u128::from(sets);
        self.bucket(key).iter().any(|entry| (lowest..=lowest | SETS).contains(&entry.load(Relaxed)))
    }

    #[inline]
    pub fn record_failure(&self, key: u128, sets: u32) {
        let [deepest, latest] = self.bucket(key);
        let held = deepest.load(Relaxed);
        let is_deeper = held & STAMP != self.stamp || held & SETS <= sets.into();
        if is_deeper && held & STAMP == self.stamp {
            latest.store(held, Relaxed);
        }
        if is_deeper { deepest } else { latest }
            .store(key | self.stamp | u128::from(sets), Relaxed);
    }
}
