//! The states of a board: how they are packed, and which moves they have.
//!
//! A record is a few words. Each vehicle has a field for its offset from the low end of its range,
//! and the first word also says how the state was reached:
//!
//! ```text
//! word 0:  ... | offset of b | offset of a | own car | cost + 1 (16) | vehicle moved (7) | its old offset (4)
//! ```
//!
//! Sets of offsets are 16-bit masks, and the masks of 16 vehicles are worked on as one vector.

use crate::sys::bits;
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;
use crate::traffic::solve::large::model::Model;

const ARRIVAL_BITS: u32 = 27;
pub(super) const ARRIVAL: u64 = (1 << ARRIVAL_BITS) - 1;

const MAX_VEHICLES: usize = MAX_SIDE * MAX_SIDE / 2;
/// Enough for any board.
pub(crate) const MAX_WORDS: usize = 10;
const GROUP: usize = 16;

/// A set of offsets for each vehicle of a group.
type Masks = [u16; GROUP];

/// How a state was reached.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub cost: usize,
    pub vehicle: usize,
    pub from: usize,
}

impl Arrival {
    pub const NONE: Self = Self { cost: 0, vehicle: 0, from: 0 };

    #[inline]
    pub fn of(word: u64) -> Self {
        Self {
            cost: (word >> 11) as u16 as usize - 1,
            vehicle: (word >> 4) as usize % 128,
            from: word as usize % 16,
        }
    }

    #[inline]
    pub fn store(self, record: &mut [u64]) {
        let arrival = ((self.cost + 1) << 11) | (self.vehicle << 4) | self.from;
        record[0] = (record[0] & !ARRIVAL) | arrival as u64;
    }
}

/// Where a vehicle is kept in a record.
pub(crate) struct Field {
    pub word: usize,
    pub shift: u32,
    mask: u64,
}

impl Field {
    #[inline]
    pub fn offset(&self, record: &[u64]) -> usize {
        ((record[self.word] >> self.shift) & self.mask) as usize % MAX_SIDE
    }
}

pub(crate) struct Space {
    pub fields: Vec<Field>,
    /// The length of a record: 2, 4 or [`MAX_WORDS`].
    pub words: usize,
    start: [u64; MAX_WORDS],
    /// By group: the offsets that do not exist.
    outside: Vec<Masks>,
    /// By group, and by a vehicle and its offset: the offsets of the other vehicles that overlap
    /// it.
    overlaps: Vec<Vec<[Masks; MAX_SIDE]>>,
    reach_is_one: bool,
}

impl Space {
    pub fn new(model: &Model) -> Self {
        let sliders = &model.sliders;
        let mut fields = Vec::new();
        let mut start = [0; MAX_WORDS];
        let mut word = 0;
        let mut shift = ARRIVAL_BITS;
        for slider in sliders {
            let width = usize::BITS - (slider.high - slider.low).leading_zeros();
            if shift + width >= u64::BITS {
                word += 1;
                shift = 0;
            }

            fields.push(Field { word, shift, mask: (1 << width) - 1 });
            start[word] |= ((slider.start() - slider.low) as u64) << shift;
            shift += width;
        }
        Arrival::NONE.store(&mut start);
        let mut outside = vec![[u16::MAX; GROUP]; sliders.len().div_ceil(GROUP)];
        let mut overlaps = vec![vec![[[0; GROUP]; MAX_SIDE]; sliders.len()]; outside.len()];
        for (index, slider) in sliders.iter().enumerate() {
            outside[index / GROUP][index % GROUP] <<= slider.high - slider.low + 1;
            for (other, masks) in sliders.iter().zip(&mut overlaps[index / GROUP]) {
                if other.index != slider.index && other.can_meet(slider) {
                    for at in other.low..=other.high {
                        masks[at - other.low][index % GROUP] =
                            (slider.overlapping(&other.vehicle.at(at)) >> slider.low) as u16;
                    }
                }
            }
        }
        let words = if word < 2 {
            2
        } else if word < 4 {
            4
        } else {
            MAX_WORDS
        };
        Self {
            fields,
            words,
            start,
            outside,
            overlaps,
            reach_is_one: model.metric == Metric::Steps,
        }
    }

    pub fn start<const W: usize>(&self) -> [u64; W] {
        std::array::from_fn(|word| self.start[word])
    }

    #[inline(always)]
    pub fn offsets(&self, record: &[u64]) -> [u8; MAX_VEHICLES] {
        let mut offsets = [0; MAX_VEHICLES];
        self.fields
            .iter()
            .zip(&mut offsets)
            .for_each(|(field, offset)| *offset = field.offset(record) as u8);
        offsets
    }

    /// Calls `visit` with the record after each move.
    #[inline(always)]
    pub fn for_each_child<const W: usize>(
        &self,
        record: &[u64; W],
        offsets: &[u8; MAX_VEHICLES],
        mut visit: impl FnMut([u64; W]),
    ) {
        let last = Arrival::of(record[0]);
        for group in 0..self.outside.len() {
            let moves: [u64; 4] = bytemuck::cast(self.moves(group, offsets, last).map(u16::to_le));
            for (quarter, moves) in moves.into_iter().enumerate() {
                for bit in bits(u64::from_le(moves)).map(|bit| bit as usize) {
                    let vehicle = group * GROUP + quarter * 4 + bit / 16;
                    let to = bit % 16;
                    let field = &self.fields[vehicle];
                    let from = usize::from(offsets[vehicle % MAX_VEHICLES]);
                    let change = ((from ^ to) as u64) << field.shift;
                    let mut child = std::array::from_fn(|word| {
                        record[word] ^ if word == field.word { change } else { 0 }
                    });
                    Arrival { cost: last.cost + 1, vehicle, from }.store(&mut child);
                    visit(child);
                }
            }
        }
    }

    /// The offsets that the vehicles of a group can move to, less the moves that need not follow
    /// the last one.
    ///
    /// Two moves that share no square commute, so they are tried only in the order of their
    /// vehicles. That loses no state: among its cheapest last moves, take the one of the highest
    /// vehicle. It cannot have been left out, since the move before it would then be a cheapest
    /// last move of a higher vehicle.
    #[inline(always)]
    fn moves(&self, group: usize, offsets: &[u8; MAX_VEHICLES], last: Arrival) -> Masks {
        let overlaps = &self.overlaps[group];
        let mut blocked = self.outside[group];
        for (masks, &offset) in overlaps.iter().zip(offsets) {
            blocked = either(blocked, masks[usize::from(offset) % MAX_SIDE]);
        }
        let to = usize::from(offsets[last.vehicle]);
        let mut swept = blocked;
        for &masks in &overlaps[last.vehicle][last.from.min(to)..=last.from.max(to)] {
            swept = either(swept, masks);
        }
        let mut moves = [0; GROUP];
        let last_lane = last.vehicle as i16 - (group * GROUP) as i16;
        let offsets = &offsets.as_chunks::<GROUP>().0[group];
        let merges = last.cost > 0 && !self.reach_is_one;
        for lane in 0..GROUP {
            let at = (1u32 << (offsets[lane] % 16)) as u16;
            let near = if self.reach_is_one { (at << 1) | (at >> 1) } else { !at };
            let commuting =
                if (lane as i16) < last_lane { run_around(at, !swept[lane]) } else { 0 };
            // Two slides of one vehicle are never better than one.
            let repeated = if merges && lane as i16 == last_lane { u16::MAX } else { 0 };
            moves[lane] = run_around(at, !blocked[lane]) & near & !commuting & !repeated;
        }
        moves
    }
}

#[inline(always)]
fn either(mut masks: Masks, others: Masks) -> Masks {
    masks.iter_mut().zip(others).for_each(|(mask, other)| *mask |= other);
    masks
}

/// The unbroken run of `open` bits that holds the bit `at`.
#[inline(always)]
fn run_around(at: u16, open: u16) -> u16 {
    // Downward the run doubles its reach four times. Upward one addition carries through it.
    let mut down = at & open;
    let mut through = open;
    for shift in [1, 2, 4, 8] {
        down |= (down >> shift) & through;
        through &= through >> shift;
    }
    let up = (open.wrapping_add(at) ^ open) & open;
    down | up
}
