//! The nodes of a search, found by key.
//!
//! The index is written by hand so that a slot can be prefetched, which hides most cache misses.

use super::node::Node;
use crate::sys::{prefer_huge_pages, prefetch};
use crate::traffic::options::Metric;

const MIN_SLOTS: usize = 128;

/// A slot of the index, in open addressing. The nodes of one key are in one run of slots.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// One more than the node's number, or 0 if the slot is empty.
    node: u32,
}

#[derive(Default)]
pub(super) struct Store<const N: usize> {
    pub nodes: Vec<Node<N>>,
    slots: Vec<Slot>,
}

impl<const N: usize> Store<N> {
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node<N>>() + size_of_val(&self.slots[..])
    }

    /// The capacity to grow to, if `more` nodes would not fit.
    #[inline(always)]
    pub fn capacity_needed(&self, more: usize) -> Option<usize> {
        let least = self.nodes.len() + more;
        let headroom = if least < 1 << 16 { least } else { least / 4 };
        (least > self.nodes.capacity()).then_some((least + headroom).max(MIN_SLOTS / 2))
    }

    /// At least as many bytes as growing to this capacity adds.
    pub fn bytes_to_grow(&self, capacity: usize) -> usize {
        (capacity - self.nodes.capacity()) * size_of::<Node<N>>() + 3 * capacity * size_of::<Slot>()
    }

    pub fn grow(&mut self, capacity: usize) {
        self.nodes.reserve_exact(capacity - self.nodes.len());
        let slots = (capacity * 3 / 2).next_power_of_two();
        if slots > self.slots.len() {
            let mut empty = Vec::with_capacity(slots);
            prefer_huge_pages(empty.spare_capacity_mut());
            empty.resize(slots, Slot::default());
            for slot in
                std::mem::replace(&mut self.slots, empty).into_iter().filter(|slot| slot.node != 0)
            {
                let mut place = self.first_place(slot.hash);
                while self.slots[place].node != 0 {
                    place = (place + 1) % slots;
                }
                self.slots[place] = slot;
            }
        }
    }

    #[inline(always)]
    fn first_place(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u32) {
        prefetch(self.slots.as_ptr().wrapping_add(self.first_place(hash)));
    }

    /// Prefetches the node that most likely has the key.
    #[inline(always)]
    pub fn prefetch_node(&self, hash: u32) {
        let number = self.slots[self.first_place(hash)].node as usize;
        prefetch(self.nodes.as_ptr().wrapping_add(number).wrapping_sub(1));
    }

    /// Stores a node unless an older one dominates it, and returns its number. There must be
    /// capacity for it.
    #[inline(always)]
    pub fn insert(&mut self, node: &Node<N>, hash: u32, metric: Metric) -> Option<u32> {
        let mut place = self.first_place(hash);
        let mut outdated_place = None;
        while let slot @ Slot { node: 1.., .. } = self.slots[place] {
            if slot.hash == hash
                && let old = &mut self.nodes[slot.node as usize - 1]
                && old.has_key_of(node)
            {
                // If the new node has just outdated another, then this one dominates that too.
                if old.dominates(node, metric) {
                    return None;
                }
                if node.dominates(old, metric) {
                    old.is_outdated = true;
                    outdated_place = Some(place);
                }
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.nodes.push(*node);
        self.slots[outdated_place.unwrap_or(place)] = Slot { hash, node: self.nodes.len() as u32 };
        Some(self.nodes.len() as u32 - 1)
    }
}
