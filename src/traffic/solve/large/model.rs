//! What the search and the SAT encoding share: the range of each vehicle, and the vehicles that matter.

use std::ops::Range;

use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::options::Metric;
use crate::traffic::vehicle::Slide;
use crate::traffic::vehicle::Vehicle;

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
    /// `None` proves the board trapped. The proof is that of [`crate::traffic::solve::packed::reach::Reach`].
    pub fn of(board: &Position, metric: Metric) -> Option<Self> {
        let fixed = |(index, &vehicle): (usize, &Vehicle)| Slider {
            index,
            vehicle,
            low: vehicle.position(),
            high: vehicle.position(),
        };
        let mut sliders: Vec<_> = board.vehicles.iter().enumerate().map(fixed).collect();
        while widen(board, &mut sliders) {}
        if sliders[0].span().end < board.columns {
            return None;
        }
        let mut relevant = vec![sliders.remove(0)];
        let mut next = 0;
        while let Some(&reached) = relevant.get(next) {
            relevant.extend(sliders.extract_if(.., |other| other.can_meet(&reached)));
            next += 1;
        }
        Some(Self { sliders: relevant, metric })
    }

    pub fn cost(&self, plan: &[Slide]) -> usize {
        match self.metric {
            Metric::Moves => plan.len(),
            Metric::Steps => plan.iter().map(|slide| slide.distance.unsigned_abs()).sum(),
        }
    }
}

/// Grows each range by a square where it can, and returns whether any grew.
fn widen(board: &Position, sliders: &mut [Slider]) -> bool {
    let mut is_pinned = [[false; MAX_SIDE]; MAX_SIDE];
    let always_covered = sliders
        .iter()
        .flat_map(|it| (it.high..it.low + it.vehicle.length).map(|at| it.vehicle.square_at(at)));
    always_covered.chain(board.walls.iter().copied()).for_each(|(row, column)| is_pinned[row][column] = true);
    let mut has_grown = false;
    for index in 0..sliders.len() {
        let (slider, vehicle) = (sliders[index], sliders[index].vehicle);
        let is_open = |at: usize| {
            at < board.lane_length(&vehicle) && !is_pinned[vehicle.square_at(at).0][vehicle.square_at(at).1]
        };
        let (mut down, mut up) = (slider.low > 0 && is_open(slider.low - 1), is_open(slider.span().end));
        // Vehicles in one lane keep their order.
        for other in sliders.iter().filter(|it| {
            (it.vehicle.is_horizontal, it.vehicle.lane()) == (vehicle.is_horizontal, vehicle.lane())
        }) {
            down &= other.start() >= slider.start() || other.low + other.vehicle.length < slider.low;
            up &= other.start() <= slider.start() || slider.span().end < other.high;
        }
        sliders[index].low -= usize::from(down);
        sliders[index].high += usize::from(up);
        has_grown |= down | up;
    }
    has_grown
}
