//! A node of the lane search in four words, and how its children are made. None of it branches.
//!
//! # Dominance
//!
//! Two nodes have one *key* if their searched lanes agree, and each crossing lane is in the same
//! part. They then stand for the same states. A state costs its node's cost plus its prices. So if
//! the old node's cost, plus for each lane the most by which one of its prices exceeds the new
//! node's, is at most the new cost, then the new node has no state cheaper, and is dropped. The key
//! is compared whole.
//!
//! # Sleeping slides
//!
//! Say slide `n` follows slide `m`. Mostly `n` could have come first, with no crossing lane the
//! worse for it. The exception is a square that `n` enters and that has
//! [gained](super::priced::PricedLane::gains) by `m`. Otherwise, if both move one vehicle, they can
//! be joined into a cheaper slide, and `n` sleeps. If `n` is in a lower lane it sleeps too. That
//! loses no state: among the last slides of its cheapest plans, take one in the highest lane. Had
//! that slept behind some `m`, then `m` would be a last slide in a higher lane still.

use super::arrangement::{ARRANGEMENTS, Arrangement};
use super::tables::{Action, NO_SLIDE, RISE, SECOND_PART, SPLITS, Tables};
use crate::traffic::solve::packed::board::SIDE;

/// The lowest bit of each lane's byte.
const EACH_LANE: u64 = 0x0101_0101_0101;
const EVEN_LANES: u64 = 0x00FF_00FF_00FF;
const COST_SHIFT: usize = 8 * SIDE;

/// Byte `n` of a word belongs to lane `n`.
#[inline(always)]
pub(super) fn byte(word: u64, lane: usize) -> u8 {
    (word >> (8 * lane)) as u8
}

/// Swaps the rows and the columns of a bitboard.
#[inline(always)]
pub(super) fn transposed(mut squares: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0)]
    {
        let swapped = (squares ^ (squares >> shift)) & mask;
        squares ^= swapped | (swapped << shift);
    }
    squares
}

/// Both words have a byte for each of the six lanes, under 16 more bits. Widths are in bits.
///
/// ```text
///         top 16   each byte
/// key     unused   crossing lane in its second part (1), unused (2),
///                  searched lane's arrangement (5)
/// forms   cost     the number of the priced crossing lane (8)
/// ```
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub key: u64,
    /// The cost is that of the searched slides, plus the cheapest price of each crossing lane.
    pub forms: u64,
    /// Node 0 stands for none.
    pub parent: u32,
    pub next_in_chain: u32,
    pub next_in_level: u32,
    /// The slide from the parent: see [`Node::slide_index`].
    pub slide: u32,
}

/// For each lane, the table's entry at that lane's byte of `high` and of `low`.
#[inline(always)]
fn look_up<T: Copy + Into<u64>>(table: &[T; 1 << 16], high: u64, low: u64) -> [u64; SIDE] {
    let even = ((high & EVEN_LANES) << 8) | (low & EVEN_LANES);
    let odd = (high & (EVEN_LANES << 8)) | ((low >> 8) & EVEN_LANES);
    let mut entries = [0; SIDE];
    for (lane, entry) in entries.iter_mut().enumerate() {
        let index = ([even, odd][lane % 2] >> (16 * (lane / 2))) as u16;
        *entry = table[usize::from(index)].into();
    }
    entries
}

impl Node {
    /// `blocked` has the squares of each crossing lane that searched vehicles and walls cover.
    pub fn root([searched, crossing]: [u64; 2], blocked: u64, cost: u32, tables: &Tables) -> Self {
        let mut root = Self {
            key: searched,
            forms: u64::from(cost) << COST_SHIFT,
            slide: NO_SLIDE,
            ..Self::default()
        };
        for lane in 0..SIDE {
            let [form, flags] = tables.starts[usize::from(byte(crossing, lane))]
                [usize::from(byte(blocked, lane))]
            .to_le_bytes();
            root.forms |= u64::from(form) << (8 * lane);
            root.key |= u64::from(flags & SECOND_PART) << (8 * lane);
        }
        root
    }

    #[inline(always)]
    pub fn cost(&self) -> u32 {
        (self.forms >> COST_SHIFT) as u32
    }

    #[inline(always)]
    pub fn arrangement(&self, lane: usize) -> Arrangement {
        Arrangement(byte(self.key, lane) % ARRANGEMENTS as u8)
    }

    /// The place in the tables of the slide with this number, which is 8 times its lane plus its
    /// index.
    #[inline(always)]
    pub fn slide_index(&self, number: u32) -> u32 {
        number * ARRANGEMENTS as u32 + (self.key >> (number & 0x38)) as u32 % ARRANGEMENTS as u32
    }

    /// A bit for the number of each legal slide that does not sleep. `floor` has the squares with
    /// no wall.
    #[inline(always)]
    pub fn awake_slides(&self, parent: &Self, floor: u64, tables: &Tables) -> u64 {
        let clearable = (0..SIDE).fold(0, |all, lane| {
            all | (tables.clearable[usize::from(byte(self.forms, lane))] << lane)
        }) & floor;
        let last = tables.slide(self.slide);
        let gains = look_up(&tables.gains, last.actions, parent.forms);
        let unchanged =
            !transposed((0..SIDE).fold(0, |all, lane| all | (gains[lane] << (8 * lane))));
        let mut legal = 0;
        let mut independent = 0;
        for lane in 0..SIDE {
            let slides_within = &tables.slides_within[usize::from(self.arrangement(lane).0)];
            legal |=
                u64::from(slides_within[usize::from(byte(clearable, lane)) % 64]) << (8 * lane);
            independent |=
                u64::from(slides_within[usize::from(byte(unchanged, lane)) % 64]) << (8 * lane);
        }
        legal & !(independent & last.may_sleep)
    }

    /// The node after a slide, and the lowest bit of the byte of each crossing lane that the slide
    /// has cut in two. The child takes the first part of such a lane, unless `second_parts` has
    /// that bit.
    #[inline(always)]
    pub fn child(&self, slide_index: u32, second_parts: u64, tables: &Tables) -> (Self, u64) {
        let slide = tables.slide(slide_index);
        let actions =
            slide.actions + second_parts * (Action::EnterSecond as u64 - Action::Enter as u64);
        let effects = look_up(&tables.effects, actions, self.forms);
        let even = effects[0] | (effects[2] << 16) | (effects[4] << 32);
        let odd = effects[1] | (effects[3] << 16) | (effects[5] << 32);
        let forms = (even & EVEN_LANES) | ((odd & EVEN_LANES) << 8);
        let flags = ((even >> 8) & EVEN_LANES) | (odd & (EVEN_LANES << 8));

        // The product sums the bytes into the top one.
        let rise =
            (flags & (EACH_LANE * u64::from(RISE))).wrapping_mul(0x0101_0101_0101_0101) >> 56;

        let child = Self {
            key: ((self.key ^ slide.change) & (EACH_LANE * (ARRANGEMENTS as u64 - 1)))
                | (flags & (EACH_LANE * u64::from(SECOND_PART))),
            forms: forms | ((u64::from(self.cost()) + 1 + rise) << COST_SHIFT),
            slide: slide_index,
            ..Self::default()
        };
        (child, (flags / u64::from(SPLITS)) & EACH_LANE)
    }

    #[inline(always)]
    pub fn dominates(&self, new: &Self, tables: &Tables) -> bool {
        let excess = look_up(&tables.excess, self.forms, new.forms).iter().sum::<u64>() as u32;
        (self.key == new.key) & (self.cost() + excess <= new.cost())
    }
}
