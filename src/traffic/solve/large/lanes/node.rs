//! A node: a position for each searched vehicle, and a part and an interval for each crossing one.
//!
//! # Dominance
//!
//! A crossing vehicle's *part* is the number of searched vehicles that stand before it in its lane.
//! Nodes with the same positions and parts have the same *key*, and stand for the same states.
//! Sliding the old node's vehicles into the new node's intervals turns any way to a state through
//! the new node into one through the old. So if the old cost plus those slides is at most the new
//! cost, the new node has no state cheaper. Keys are compared whole.

use crate::traffic::options::Metric;

/// A slider, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its index in the model.
    pub slider: u8,
    pub lane: u8,
    pub length: u8,
    pub start: u8,
    pub low: u8,
    pub high: u8,
}

/// The positions from `low` to `high`. In steps there is only one, since every step has a cost.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub low: u8,
    pub high: u8,
}

/// The slide that led to a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    /// The node at which it began.
    pub parent: u32,
    /// A bit for each crossing lane that it has left or passed.
    pub lanes_left: u16,
    pub vehicle: u8,
    pub is_forward: bool,
}

/// `N` is at least the number of vehicles of either axis.
#[derive(Clone, Copy)]
pub(super) struct Node<const N: usize> {
    /// Byte `n` has the position of searched vehicle `n` in its low half, and the part of crossing
    /// vehicle `n` in its high half.
    key: [u8; N],
    intervals: [u8; N],
    pub cost: u32,
    pub arrival: Arrival,
    /// A later node dominates it.
    pub is_outdated: bool,
}

impl<const N: usize> Node<N> {
    pub fn empty() -> Self {
        Self {
            key: [0; N],
            intervals: [0; N],
            cost: 0,
            arrival: Arrival::default(),
            is_outdated: false,
        }
    }

    #[inline(always)]
    pub fn position(&self, searched: usize) -> u8 {
        self.key[searched % N] % 16
    }

    #[inline(always)]
    pub fn set_position(&mut self, searched: usize, position: u8) {
        self.key[searched % N] = (self.key[searched % N] & 0xF0) | position;
    }

    #[inline(always)]
    pub fn add_to_part(&mut self, crossing: usize, change: i8) {
        self.key[crossing % N] = self.key[crossing % N].wrapping_add_signed(change << 4);
    }

    #[inline(always)]
    pub fn interval(&self, crossing: usize) -> Interval {
        let both = self.intervals[crossing % N];
        Interval { low: both % 16, high: both / 16 }
    }

    #[inline(always)]
    pub fn set_interval(&mut self, crossing: usize, low: u8, high: u8) {
        self.intervals[crossing % N] = (high << 4) | low;
    }

    #[inline(always)]
    pub fn hash_of_key(&self) -> u32 {
        let mix =
            |hash: u64, word: u64| (hash ^ (hash >> 32) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let words = self.key.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        (mix(words.fold(0, mix), 0) >> 32) as u32
    }

    #[inline(always)]
    pub fn has_key_of(&self, other: &Self) -> bool {
        self.key == other.key
    }

    /// For two nodes of one key.
    #[inline(always)]
    pub fn dominates(&self, other: &Self, metric: Metric) -> bool {
        let pairs = self.intervals.iter().zip(&other.intervals);
        let excess: u32 = match metric {
            Metric::Steps => {
                pairs.map(|(ours, theirs)| u32::from((ours % 16).abs_diff(theirs % 16))).sum()
            }
            Metric::Moves => pairs
                .map(|(ours, theirs)| {
                    u32::from((theirs % 16 < ours % 16) | (theirs / 16 > ours / 16))
                })
                .sum(),
        };
        self.cost + excess <= other.cost
    }
}
