//! Where the vehicles stand at the start, in a form that answers "who is in the way?" with two
//! look-ups.

use crate::traffic::board::MAX_SIDE;
use crate::traffic::solve::large::ranges::{MAX_VEHICLES, Mover};

/// A bit for each vehicle.
pub(super) type Vehicles = u128;
/// A bit for each position in a lane.
pub(super) type Positions = u16;

#[inline(always)]
pub(super) fn members(mut vehicles: Vehicles) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (vehicles != 0).then(|| vehicles.trailing_zeros() as u8);
        vehicles &= vehicles.wrapping_sub(1);
        lowest
    })
}

/// The positions below `end`.
#[inline(always)]
pub(super) fn below(end: u8) -> Positions {
    ((1u32 << end) - 1) as Positions
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Toward position 0.
    Back,
    Forward,
}

impl Way {
    pub const BOTH: [Self; 2] = [Self::Back, Self::Forward];

    /// The first of some positions that a slide this way comes to.
    #[inline(always)]
    pub fn nearest(self, positions: Positions) -> u8 {
        let lowest = positions.trailing_zeros();
        let highest = (positions | 1).ilog2();
        (if self == Self::Forward { lowest } else { highest }) as u8
    }

    /// The positions from which a slide this way comes to `position`.
    #[inline(always)]
    pub fn before(self, position: u8) -> Positions {
        if self == Self::Forward { below(position) } else { !below(position + 1) }
    }
}

/// The places of one lane that a slide covers, from `first` to `last`.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretch {
    pub first: u8,
    pub last: u8,
}

impl Stretch {
    #[inline(always)]
    pub fn between(mover: &Mover, from: u8, to: u8) -> Self {
        Self { first: from.min(to), last: from.max(to) + mover.length - 1 }
    }
}

pub(super) struct StartBoard {
    movers: [Mover; MAX_VEHICLES],
    /// By line and place: the vehicles that cover a square of the line up to that place, and from
    /// that place on.
    up_to: [[Vehicles; MAX_SIDE]; 2 * MAX_SIDE],
    from: [[Vehicles; MAX_SIDE]; 2 * MAX_SIDE],
}

impl StartBoard {
    pub fn empty() -> Self {
        Self { movers: [Mover::default(); _], up_to: [[0; _]; _], from: [[0; _]; _] }
    }

    #[inline(always)]
    pub fn fill(&mut self, movers: &[Mover]) {
        self.movers[..movers.len()].copy_from_slice(movers);
        self.from = [[0; _]; _];
        for (index, mover) in movers.iter().enumerate() {
            let vehicle = 1 << index;
            for place in mover.start..mover.start + mover.length {
                self.from[mover.line()][usize::from(place) % MAX_SIDE] = vehicle;
                self.from[mover.line_across(place)][usize::from(mover.lane) % MAX_SIDE] = vehicle;
            }
        }
        for (from, up_to) in self.from.iter_mut().zip(&mut self.up_to) {
            let mut met = 0;
            for place in 0..MAX_SIDE {
                met |= from[place];
                up_to[place] = met;
            }
            for place in (0..MAX_SIDE - 1).rev() {
                from[place] |= from[place + 1];
            }
        }
    }

    #[inline(always)]
    pub fn mover(&self, vehicle: u8) -> &Mover {
        &self.movers[usize::from(vehicle) % MAX_VEHICLES]
    }

    /// The vehicles that start on a stretch of a mover's lane.
    #[inline(always)]
    pub fn standing_on(&self, mover: &Mover, stretch: Stretch) -> Vehicles {
        let line = mover.line();
        self.from[line][usize::from(stretch.first) % MAX_SIDE]
            & self.up_to[line][usize::from(stretch.last) % MAX_SIDE]
    }
}

#[inline(always)]
pub(super) fn range_of(mover: &Mover) -> Positions {
    below(mover.high + 1) & !below(mover.low)
}

/// For each way, the positions that take `other` clear of a stretch of `mover`'s lane. It cannot
/// pass a vehicle of its own lane.
#[inline(always)]
pub(super) fn ways_out(mover: &Mover, stretch: Stretch, other: &Mover) -> [Positions; 2] {
    let is_crossing = mover.is_horizontal != other.is_horizontal;
    let to_clear =
        if is_crossing { Stretch { first: mover.lane, last: mover.lane } } else { stretch };
    let back = below((to_clear.first + 1).saturating_sub(other.length));
    let forward = !below(to_clear.last + 1);
    let may_go_back = is_crossing || other.start < mover.start;
    let may_go_forward = is_crossing || other.start > mover.start;
    let range = range_of(other);
    [if may_go_back { back & range } else { 0 }, if may_go_forward { forward & range } else { 0 }]
}
