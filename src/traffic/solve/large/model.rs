//! What the methods share: the range of each vehicle, and the vehicles that matter.

use std::ops::Range;

use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::Metric;
use crate::traffic::vehicle::{Slide, Vehicle};

/// A vehicle, and the positions that no sequence of moves can take it out of.
#[derive(Clone, Copy)]
pub(super) struct Slider {
    /// Its index on the board.
    pub index: usize,
    pub vehicle: Vehicle,
    pub low: usize,
    pub high: usize,
}

impl Slider {
    pub fn start(&self) -> usize {
        self.vehicle.position()
    }

    /// The places in its lane that it can cover.
    pub fn span(&self) -> Range<usize> {
        self.low..self.high + self.vehicle.length
    }

    /// A bit for each position in its lane at which it would overlap a vehicle that it can meet.
    pub fn overlapping(&self, other: &Vehicle) -> u32 {
        let along = other.position()..other.position() + other.length;
        let places = match other.is_horizontal == self.vehicle.is_horizontal {
            true => along,
            false if along.contains(&self.vehicle.lane()) => other.lane()..other.lane() + 1,
            false => return 0,
        };
        (1 << places.end) - (1 << (places.start + 1).saturating_sub(self.vehicle.length))
    }

    /// Whether the two can cover the same square.
    pub fn can_meet(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.span(), other.span());
        if self.vehicle.is_horizontal == other.vehicle.is_horizontal {
            self.vehicle.lane() == other.vehicle.lane() && ours.start < theirs.end && theirs.start < ours.end
        } else {
            ours.contains(&other.vehicle.lane()) && theirs.contains(&self.vehicle.lane())
        }
    }
}

/// A board whose exit is in the east. Walls and vehicles that never move are gone: the ranges respect them.
pub(super) struct Model {
    /// The own car comes first, and its goal is the high end of its range.
    pub sliders: Vec<Slider>,
    pub metric: Metric,
}

/// A solution that ends with the own car at the edge. Its vehicles are indices of sliders.
pub(super) type Plan = Vec<Slide>;

impl Model {
    /// The own car and every vehicle that may move, in the board's order.
    ///
    /// `None` proves the board trapped. The proof is that of [`crate::traffic::solve::packed::reach::Reach`].
    pub fn whole(board: &Position, metric: Metric) -> Option<Self> {
        let fixed = |(index, &vehicle): (usize, &Vehicle)| Slider {
            index,
            vehicle,
            low: vehicle.position(),
            high: vehicle.position(),
        };
        let mut sliders: Vec<_> = board.vehicles.iter().enumerate().map(fixed).collect();
        let pairs =
            (0..sliders.len()).filter_map(|index| Some((index, next_in_lane(&sliders, &sliders[index])?)));
        let neighbours: Vec<_> = pairs.collect();
        while widen(board, &mut sliders, &neighbours) {}
        sliders.retain(|it| it.index == 0 || it.low < it.high);
        (sliders[0].span().end == board.columns).then_some(Self { sliders, metric })
    }

    /// Only the vehicles that the own car depends on, the nearest first.
    pub fn of(board: &Position, metric: Metric) -> Option<Self> {
        let mut sliders = Self::whole(board, metric)?.sliders;
        let mut relevant = vec![sliders.remove(0)];
        let mut next = 0;
        while let Some(&reached) = relevant.get(next) {
            relevant.extend(sliders.extract_if(.., |other| other.can_meet(&reached)));
            next += 1;
        }
        Some(Self { sliders: relevant, metric })
    }

    /// Whether a vehicle of the other axis can cover this place of a slider's lane.
    pub fn is_crossed(&self, slider: &Slider, at: usize) -> bool {
        let crosses = |other: &Slider| {
            other.vehicle.is_horizontal != slider.vehicle.is_horizontal && other.vehicle.lane() == at
        };
        self.sliders.iter().any(|other| crosses(other) && other.can_meet(slider))
    }
}

/// The index of the nearest slider further along the same lane.
pub(super) fn next_in_lane(sliders: &[Slider], slider: &Slider) -> Option<usize> {
    let lane = |it: &Slider| (it.vehicle.is_horizontal, it.vehicle.lane());
    let ahead =
        sliders.iter().enumerate().filter(|(_, it)| lane(it) == lane(slider) && it.start() > slider.start());
    ahead.min_by_key(|(_, it)| it.start()).map(|(index, _)| index)
}

/// Grows each range up to the nearest squares that are always covered, and returns whether any grew.
///
/// `neighbours` are the pairs that follow each other in a lane, and so keep their order.
fn widen(board: &Position, sliders: &mut [Slider], neighbours: &[(usize, usize)]) -> bool {
    // A bit for each place of each column, and of each row. The edge counts as covered.
    let mut pinned = [board.rows, board.columns].map(|length| [1u32 << length; MAX_SIDE]);
    for &(row, column) in &board.walls {
        pinned[0][column] |= 1 << row;
        pinned[1][row] |= 1 << column;
    }
    for Slider { vehicle, low, high, .. } in &*sliders {
        (*high..low + vehicle.length)
            .for_each(|at| pinned[usize::from(!vehicle.is_horizontal)][at] |= 1 << vehicle.lane());
    }
    let mut ranges: Vec<_> = sliders
        .iter()
        .map(|it| {
            let lane = pinned[usize::from(it.vehicle.is_horizontal)][it.vehicle.lane()];
            let low = (lane & ((1 << it.low) - 1)).checked_ilog2().map_or(0, |at| at as usize + 1);
            (low, it.high + (lane >> it.span().end).trailing_zeros() as usize)
        })
        .collect();
    for &(behind, ahead) in neighbours {
        let length = sliders[behind].vehicle.length;
        ranges[behind].1 = ranges[behind].1.min(sliders[ahead].high - length);
        ranges[ahead].0 = ranges[ahead].0.max(sliders[behind].low + length);
    }
    let mut has_grown = false;
    for (slider, range) in sliders.iter_mut().zip(ranges) {
        has_grown |= range != (slider.low, slider.high);
        (slider.low, slider.high) = range;
    }
    has_grown
}
