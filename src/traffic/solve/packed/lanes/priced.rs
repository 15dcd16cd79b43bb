//! A crossing lane with a price for each of its arrangements, and what a searched vehicle does to
//! it.
//!
//! This code is plain and slow. It runs once, to fill the [tables](super::tables).

use arrayvec::ArrayVec;

use super::arrangement::Arrangement;
use crate::traffic::options::Metric;

/// Two cars in a lane have the most arrangements.
const MAX_ARRANGEMENTS: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct PricedLane {
    /// The squares that searched vehicles and walls cover. A lane with no vehicles need not know
    /// them.
    pub blocked: u8,
    /// The arrangements that can be reached, in order. A price is what the lane's vehicles must
    /// have spent to stand so, less that of the cheapest arrangement.
    pub prices: ArrayVec<(Arrangement, u8), MAX_ARRANGEMENTS>,
}

impl PricedLane {
    /// A lane that has not moved yet. `kin` are all the arrangements of its vehicles.
    pub fn start(
        arrangement: Arrangement,
        blocked: u8,
        kin: &[Arrangement],
        metric: Metric,
    ) -> Self {
        let blocked = if arrangement.0 == 0 { 0 } else { blocked };
        Self { blocked, prices: [(arrangement, 0)].into_iter().collect() }
            .after_sliding(kin, metric)
    }

    /// The arrangements of each *part*, in which the vehicles can reach every arrangement from
    /// every other, once a square is taken. Each comes with the rise in its cheapest price. No lane
    /// of six squares has more than two parts.
    pub fn after_entering(&self, square: usize) -> ArrayVec<(Self, u8), 2> {
        let blocked = if self.prices[0].0.0 == 0 { 0 } else { self.blocked | (1 << square) };
        let mut rest = self.prices.clone();
        rest.retain(|(arrangement, _)| arrangement.squares() & blocked == 0);
        let mut parts = ArrayVec::new();
        while let Some(&(first, _)) = rest.first() {
            let is_reached =
                |&(arrangement, _): &(Arrangement, u8)| first.swept(arrangement) & blocked == 0;
            let prices = rest.iter().copied().filter(is_reached).collect();
            rest.retain(|priced| !is_reached(priced));
            parts.push(Self { blocked, prices }.normalised());
        }
        parts
    }

    pub fn after_leaving(&self, square: usize, kin: &[Arrangement], metric: Metric) -> Self {
        Self { blocked: self.blocked & !(1 << square), ..self.clone() }.after_sliding(kin, metric)
    }

    /// Entering and leaving in one slide. Also returns the rise.
    pub fn after_passing(
        &self,
        square: usize,
        kin: &[Arrangement],
        metric: Metric,
    ) -> Option<(Self, u8)> {
        let cleared = self.clearing(square);
        (!cleared.prices.is_empty()).then(|| cleared.after_sliding(kin, metric).normalised())
    }

    /// The squares that have gained once a slide has left or passed square `left`: entering one of
    /// them now leaves some arrangement cheaper than entering it before the slide would have.
    pub fn gains(&self, left: usize, kin: &[Arrangement], metric: Metric) -> u8 {
        let cleared = Self { blocked: self.blocked & !(1 << left), ..self.clearing(left) };
        let after = cleared.after_sliding(kin, metric);
        let has_gained = |&square: &usize| {
            let early =
                Self { blocked: cleared.blocked | (1 << square), ..cleared.clearing(square) }
                    .after_sliding(kin, metric);
            let is_matched = |late: &(Arrangement, u8)| {
                early.prices.iter().any(|price| price.0 == late.0 && price.1 <= late.1)
            };
            !after.clearing(square).prices.iter().all(is_matched)
        };
        if after.prices == cleared.prices {
            0
        } else {
            (0..6).filter(has_gained).map(|square| 1 << square).sum()
        }
    }

    /// Strikes out the arrangements that cover a square.
    fn clearing(&self, square: usize) -> Self {
        let mut rest = self.clone();
        rest.prices.retain(|(arrangement, _)| (arrangement.squares() >> square) & 1 == 0);
        rest
    }

    fn after_sliding(&self, kin: &[Arrangement], metric: Metric) -> Self {
        let price = |to: Arrangement| {
            let sources = self.prices.iter().filter(|(from, _)| from.swept(to) & self.blocked == 0);
            sources.map(|(from, price)| price + from.cost(to, metric)).min()
        };
        Self {
            blocked: self.blocked,
            prices: kin.iter().filter_map(|&to| Some((to, price(to)?))).collect(),
        }
    }

    fn normalised(mut self) -> (Self, u8) {
        let cheapest = self.prices.iter().map(|&(_, price)| price).min().unwrap_or(0);
        self.prices.iter_mut().for_each(|(_, price)| *price -= cheapest);
        (self, cheapest)
    }

    /// Whether this is the second of two parts. Only a lone car can be on either side of a blocked
    /// square.
    pub fn is_second_part(&self, kin: &[Arrangement]) -> bool {
        kin.iter().find(|arrangement| arrangement.squares() & self.blocked == 0)
            != Some(&self.prices[0].0)
    }

    /// The squares that some arrangement leaves free.
    pub fn clearable(&self) -> u8 {
        self.prices.iter().fold(0, |all, (arrangement, _)| all | !arrangement.squares())
            & !self.blocked
            & 0x3F
    }

    /// The most by which one of its prices exceeds that of a lane with the same arrangements.
    pub fn excess_over(&self, other: &Self) -> u8 {
        self.prices
            .iter()
            .zip(&other.prices)
            .map(|(ours, theirs)| ours.1.saturating_sub(theirs.1))
            .max()
            .unwrap_or(0)
    }

    /// The cheapest arrangement that has a vehicle on the last square, and its price.
    pub fn goal(&self) -> Option<(Arrangement, u8)> {
        self.prices
            .iter()
            .copied()
            .filter(|(arrangement, _)| arrangement.squares() >> 5 == 1)
            .min_by_key(|&(_, price)| price)
    }
}
