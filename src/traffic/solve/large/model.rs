//! What the methods that search states share: the vehicles that matter, each with its range.

use std::ops::Range;

use super::ranges::Mover;
use crate::traffic::board::Position;
use crate::traffic::options::Metric;
use crate::traffic::vehicle::{Slide, Vehicle};

/// A vehicle, and the positions that no sequence of moves can take it out of.
#[derive(Clone, Copy)]
pub(crate) struct Slider {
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
        let ours = self.span();
        let theirs = other.span();
        if self.vehicle.is_horizontal == other.vehicle.is_horizontal {
            self.vehicle.lane() == other.vehicle.lane()
                && ours.start < theirs.end
                && theirs.start < ours.end
        } else {
            ours.contains(&other.vehicle.lane()) && theirs.contains(&self.vehicle.lane())
        }
    }
}

/// A board whose exit is in the east. Walls and vehicles that never move are gone: the ranges
/// respect them.
pub(crate) struct Model {
    /// The own car comes first, and its goal is the high end of its range.
    pub sliders: Vec<Slider>,
    pub metric: Metric,
}

/// A solution that ends with the own car at the edge. Its vehicles are indices on the board, or
/// within a method those of sliders.
pub(super) type Plan = Vec<Slide>;

impl Model {
    /// The own car and every vehicle that may move, in the board's order.
    pub fn whole(board: &Position, movers: &[Mover], metric: Metric) -> Self {
        let mut sliders = Vec::with_capacity(movers.len());
        for (index, (&vehicle, mover)) in board.vehicles.iter().zip(movers).enumerate() {
            if index == 0 || mover.low < mover.high {
                sliders.push(Slider {
                    index,
                    vehicle,
                    low: mover.low.into(),
                    high: mover.high.into(),
                });
            }
        }
        Self { sliders, metric }
    }

    /// Only the vehicles that the own car depends on, the nearest first.
    pub fn of(board: &Position, movers: &[Mover], metric: Metric) -> Self {
        let mut sliders = Self::whole(board, movers, metric).sliders;
        let mut relevant = vec![sliders.remove(0)];
        let mut next = 0;
        while let Some(&reached) = relevant.get(next) {
            relevant.extend(sliders.extract_if(.., |other| other.can_meet(&reached)));
            next += 1;
        }
        Self { sliders: relevant, metric }
    }

    /// The same slides, with their vehicles as the board numbers them.
    pub fn on_board(&self, mut plan: Plan) -> Plan {
        for slide in &mut plan {
            slide.vehicle = self.sliders[slide.vehicle].index;
        }
        plan
    }

    /// Whether a vehicle of the other axis can cover this place of a slider's lane.
    pub fn is_crossed(&self, slider: &Slider, at: usize) -> bool {
        let crosses = |other: &Slider| {
            other.vehicle.is_horizontal != slider.vehicle.is_horizontal
                && other.vehicle.lane() == at
        };
        self.sliders.iter().any(|other| crosses(other) && other.can_meet(slider))
    }
}

/// The index of the nearest slider further along the same lane.
pub(super) fn next_in_lane(sliders: &[Slider], slider: &Slider) -> Option<usize> {
    let lane = |other: &Slider| (other.vehicle.is_horizontal, other.vehicle.lane());
    let ahead = sliders
        .iter()
        .enumerate()
        .filter(|(_, other)| lane(other) == lane(slider) && other.start() > slider.start());
    ahead.min_by_key(|(_, other)| other.start()).map(|(index, _)| index)
}
