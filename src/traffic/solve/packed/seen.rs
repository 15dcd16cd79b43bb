//! The states that a search has met.
//!
//! A hand-written table, because the search inserts without a branch on whether the state is new,
//! and that branch is unpredictable. With an ahash set, deep boards took 1.4 times as long. Keys
//! are whole states, so a collision costs time and nothing else.

const EMPTY: u64 = 0;
const MIN_SLOTS: usize = 1 << 11;
/// The table is kept this many times larger than its contents, so that probing is rare.
const SPARSENESS: usize = 6;
/// Beyond this many states, fresh pages cost more than probing does, and the table is half as
/// sparse.
const MANY_STATES: usize = 2700;
/// Clearing one slot at random costs about as much as sweeping this many.
const SWEEP_RATIO: usize = 12;

fn slots_for(states: usize) -> usize {
    (states.min(MANY_STATES) * SPARSENESS).max(states * SPARSENESS / 2)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Forward,
    Backward,
}

#[derive(Default)]
pub(crate) struct Seen {
    slots: Vec<u64>,
    /// How many of the slots are in use. A small search stays in the first-level cache.
    size: usize,
}

/// The slots in use, borrowed for a hot loop.
pub(crate) struct Slots<'a> {
    slots: &'a mut [u64],
    shift: u32,
    /// What the side's states are XORed with.
    mark: u64,
}

impl Slots<'_> {
    /// Stores a state that the other side does not have, and returns its slot.
    #[inline]
    pub fn add_root(&mut self, state: u64) -> u32 {
        let mark = self.mark;
        let (held, slot) = self.find::<false>(state);
        *held = state ^ mark;
        slot
    }

    /// Stores a state. Returns its slot and whether it is new, or `None` if the other side has it.
    #[inline(always)]
    pub fn add<const TWO_SIDED: bool>(&mut self, state: u64) -> Option<(u32, bool)> {
        let marked = state ^ self.mark;
        let (held, slot) = self.find::<TWO_SIDED>(state);
        (!TWO_SIDED || *held != !marked).then(|| (slot, std::mem::replace(held, marked) == EMPTY))
    }

    /// The slot that holds `state` or `!state`, or else the empty one where they belong. The two
    /// directions of a search share the table: the backward one stores its states inverted.
    #[inline]
    pub fn find<const TWO_SIDED: bool>(&mut self, state: u64) -> (&mut u64, u32) {
        let mut index =
            ((state ^ (state >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize;
        loop {
            let held = self.slots[index];
            // One comparison, so that the compiler cannot split it into unpredictable branches.
            let distance =
                held.min(held ^ state).min(if TWO_SIDED { held ^ !state } else { u64::MAX });
            if distance == 0 {
                return (&mut self.slots[index], index as u32);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }
}

impl Seen {
    pub fn slots(&mut self) -> Slots<'_> {
        self.side(Side::Forward)
    }

    #[inline]
    pub fn side(&mut self, side: Side) -> Slots<'_> {
        let mark = if side == Side::Forward { 0 } else { u64::MAX };
        Slots { slots: &mut self.slots[..self.size], shift: self.size.leading_zeros() + 1, mark }
    }

    /// The number of slots in use.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn has_room_for(&self, states: usize) -> bool {
        slots_for(states) <= self.size
    }

    /// Empties the table, and makes room for `states`.
    pub fn clear(&mut self, states: usize) {
        self.slots[..self.size].fill(EMPTY);
        self.reset(std::iter::empty(), states);
    }

    /// Empties the given slots, which must be all those in use, and makes room for `states`.
    pub fn reset(&mut self, used: impl Iterator<Item = u32>, states: usize) {
        let slots = &mut self.slots[..self.size];
        if used.size_hint().0 * SWEEP_RATIO > slots.len() {
            slots.fill(EMPTY);
        } else {
            used.for_each(|index| slots[index as usize] = EMPTY);
        }
        self.size = slots_for(states).next_power_of_two().max(MIN_SLOTS);
        self.slots.resize(self.slots.len().max(self.size), EMPTY);
    }
}
