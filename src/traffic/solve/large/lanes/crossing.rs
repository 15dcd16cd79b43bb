//! What happens to a crossing lane when a searched vehicle enters one of its squares.
//!
//! The vehicles around the square split into those that end before it and those that end behind it,
//! and each split that fits is a child. A vehicle whose interval reaches its side keeps that much
//! of it, for free. Any other is *forced*, and pays.
//!
//! Nothing is lost by paying only when forced, since a slide that is put off costs no more later.
//! In steps the vehicle is pushed just clear. In moves it pays 1 for all the room that it has, up
//! to the interval of its next neighbour. That neighbour could have made more room by moving too,
//! so there is a further child for each number of neighbours that pay along.

use super::node::{Interval, Member, Node};
use crate::traffic::options::Metric;

/// The vehicles on one side of the entered square, from the nearest to the farthest. Positions are
/// counted away from the square, so that one piece of code serves both sides.
#[derive(Clone, Copy)]
struct Side<'a, const IS_BEHIND: bool> {
    members: &'a [Member],
    /// The index of `members[0]` among the crossing vehicles.
    first: usize,
    /// The free squares, as the nearest one and the one past the farthest.
    room: (i8, i8),
}

impl<const IS_BEHIND: bool> Side<'_, IS_BEHIND> {
    /// The index in `members` of the vehicle with this many between it and the square.
    #[inline(always)]
    fn index(&self, rank: usize) -> usize {
        if IS_BEHIND { rank } else { self.members.len() - 1 - rank }
    }

    /// Turns positions in the lane into positions on this side, and back.
    #[inline(always)]
    fn oriented(member: &Member, (low, high): (i8, i8)) -> (i8, i8) {
        let length = member.length as i8;
        if IS_BEHIND { (low, high) } else { (-high - length, -low - length) }
    }

    /// The length of a vehicle, its range and its interval.
    #[inline(always)]
    fn vehicle<const N: usize>(&self, rank: usize, node: &Node<N>) -> (i8, (i8, i8), (i8, i8)) {
        let member = &self.members[self.index(rank)];
        let Interval { low, high } = node.interval(self.first + self.index(rank));
        let range = Self::oriented(member, (member.low as i8, member.high as i8));
        (member.length as i8, range, Self::oriented(member, (low as i8, high as i8)))
    }

    #[inline(always)]
    fn set_interval<const N: usize>(&self, rank: usize, interval: (i8, i8), node: &mut Node<N>) {
        let (low, high) = Self::oriented(&self.members[self.index(rank)], interval);
        node.set_interval(self.first + self.index(rank), low as u8, high as u8);
    }

    /// The number of forced vehicles, which are the nearest ones, or `None` if the vehicles do not
    /// fit.
    #[inline(always)]
    fn forced<const N: usize>(&self, node: &Node<N>) -> Option<usize> {
        let mut nearest = self.room.0;
        let mut forced = 0;
        for rank in 0..self.members.len() {
            let (length, range, interval) = self.vehicle(rank, node);
            if nearest > range.1 {
                return None;
            }
            forced += usize::from(nearest > interval.1);
            nearest += length;
        }
        (nearest <= self.room.1).then_some(forced)
    }

    /// The most vehicles that it can be worth paying for.
    #[inline(always)]
    fn most_payers(&self, forced: usize, metric: Metric) -> usize {
        if metric == Metric::Moves && forced > 0 { self.members.len() } else { forced }
    }

    /// Brings the vehicles to this side. The nearest `payers` of them slide.
    #[inline(always)]
    fn settle<const N: usize>(&self, payers: usize, metric: Metric, node: &mut Node<N>) {
        let lengths = self.members.iter().map(|member| member.length as i8);
        let mut nearest = self.room.0 + lengths.sum::<i8>();
        let mut farthest = self.room.1;
        for rank in (0..self.members.len()).rev() {
            let (length, range, interval) = self.vehicle(rank, node);
            nearest -= length;
            let (interval, cost) = match metric {
                _ if rank >= payers => ((interval.0.max(nearest), interval.1), 0),
                Metric::Steps => ((nearest, nearest), nearest - interval.0),
                Metric::Moves => ((range.0.max(nearest), range.1.min(farthest - length)), 1),
            };
            farthest = interval.1;
            node.cost += cost as u32;
            self.set_interval(rank, interval, node);
        }
    }
}

/// A crossing lane.
pub(super) struct Lane<'a> {
    /// Its vehicles in their order.
    pub members: &'a [Member],
    /// The index of the first one among the crossing vehicles.
    pub first: usize,
}

impl Lane<'_> {
    /// Lists the nodes in which `square` is clear. `blocked` has the squares that other searched
    /// vehicles cover.
    #[inline(always)]
    pub fn enter<const N: usize>(
        &self,
        node: &Node<N>,
        square: u8,
        blocked: u32,
        metric: Metric,
        children: &mut Vec<Node<N>>,
    ) {
        let start = (u32::BITS - (blocked & ((1 << square) - 1)).leading_zeros()) as u8;
        let end = square + (blocked >> square).trailing_zeros() as u8;
        let standing_before = |limit: u8| {
            (0..self.members.len())
                .filter(|index| node.interval(self.first + index).low < limit)
                .count()
        };
        let first = standing_before(start);
        let last = standing_before(end);
        for split in first..=last {
            let before = Side::<false> {
                members: &self.members[first..split],
                first: self.first + first,
                room: (-(square as i8), -(start as i8)),
            };
            let behind = Side::<true> {
                members: &self.members[split..last],
                first: self.first + split,
                room: (square as i8 + 1, end as i8),
            };
            let (Some(forced_before), Some(forced_behind)) =
                (before.forced(node), behind.forced(node))
            else {
                continue;
            };
            for payers_before in forced_before..before.most_payers(forced_before, metric) + 1 {
                for payers_behind in forced_behind..behind.most_payers(forced_behind, metric) + 1 {
                    let mut child = *node;
                    before.settle(payers_before, metric, &mut child);
                    behind.settle(payers_behind, metric, &mut child);
                    (split..self.members.len())
                        .for_each(|index| child.add_to_part(self.first + index, 1));
                    children.push(child);
                }
            }
        }
    }

    /// The intervals stay as they are: the new room costs a slide.
    #[inline(always)]
    pub fn leave<const N: usize>(&self, node: &mut Node<N>, square: u8) {
        for index in self.first..self.first + self.members.len() {
            node.add_to_part(index, -i8::from(node.interval(index).low > square));
        }
    }
}
