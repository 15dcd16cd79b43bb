//! The places of the vehicles in one lane of six squares.

use arrayvec::ArrayVec;

use crate::sys::bits;
use crate::traffic::options::Metric;

/// A lane's links, as in [`Packed`](crate::traffic::solve::packed::board::Packed): each vehicle's
/// squares less its last.
///
/// ```text
/// squares   a a . b b b
/// links     1 0 0 1 1 0      the first square is the lowest bit
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Arrangement(pub u8);

/// There are this many sets of links, though a few have a vehicle that is too long.
pub(super) const ARRANGEMENTS: usize = 32;

impl Arrangement {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ARRANGEMENTS as u8).filter(|links| links & (links >> 1) & (links >> 2) == 0).map(Self)
    }

    pub fn squares(self) -> u8 {
        self.0 | (self.0 << 1)
    }

    /// The first square of each vehicle, in order.
    pub fn starts(self) -> impl Iterator<Item = u32> {
        bits((self.0 & !(self.0 << 1)).into())
    }

    pub fn lengths(self) -> ArrayVec<u32, 3> {
        self.starts().map(|start| (self.0 >> start).trailing_ones() + 1).collect()
    }

    /// How far each vehicle slides on the way to another arrangement of the same vehicles.
    pub fn distances(self, to: Self) -> impl Iterator<Item = i32> {
        self.starts().zip(to.starts()).map(|(from, to)| to as i32 - from as i32)
    }

    /// The cost of that way. Each vehicle can go straight to its place, if those that it would hit
    /// go first.
    pub fn cost(self, to: Self, metric: Metric) -> u8 {
        metric.cost(
            self.distances(to).filter(|&distance| distance != 0).map(|distance| distance as isize),
        ) as u8
    }

    /// Every square that a vehicle covers at some time on that way.
    pub fn swept(self, to: Self) -> u8 {
        let stretch = |start: u32, distance: i32| {
            let end = start + (self.0 >> start).trailing_ones() + 1;
            (1 << end.saturating_add_signed(distance.max(0)))
                - (1 << start.saturating_add_signed(distance.min(0)))
        };
        self.starts()
            .zip(self.distances(to))
            .fold(0, |all, (start, distance)| all | stretch(start, distance))
    }
}
