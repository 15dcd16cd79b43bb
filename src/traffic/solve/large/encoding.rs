//! The plans of a fixed number of rounds, as a SAT formula.
//!
//! The axes take turns, and the own car's has the last round. In a round, any vehicles of that axis
//! may slide over squares that the other axis leaves free. That is a legal sequence of moves
//! whenever each lane ends in order: those that go the same way move front first. And every run of
//! moves along one axis can be one round, at no more cost. So a plan that costs K fits in K rounds.

use super::counter::{Counted, Counter};
use super::model::{Model, Plan, Slider, next_in_lane};
use super::sat::{Lit, Sat};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;
use crate::traffic::vehicle::Slide;

/// By position: whether a vehicle is there or past it.
type Thresholds = [Lit; MAX_SIDE + 1];

impl Slider {
    /// Whether its axis has the round that is followed by this many others.
    fn may_move(&self, rounds_left: usize) -> bool {
        rounds_left.is_multiple_of(2) == self.vehicle.is_horizontal
    }
}

pub(super) struct Formula {
    pub sat: Sat,
    pub rounds: usize,
    /// By vehicle, and by the number of rounds played.
    orders: Vec<Vec<Thresholds>>,
    /// Their counts add up to the cost: one for each vehicle's moves, or one for its steps over
    /// each boundary.
    pub counters: Vec<Counter>,
}

impl Formula {
    pub fn new(model: &Model, rounds: usize) -> Self {
        let mut formula =
            Self { sat: Sat::new(), rounds, orders: Vec::new(), counters: Vec::new() };
        for slider in &model.sliders {
            formula.add_vehicle(slider, model.metric);
        }
        formula.add_crossings(model);
        for (index, slider) in model.sliders.iter().enumerate() {
            if let Some(next) = next_in_lane(&model.sliders, slider) {
                formula.keep_behind(index, slider, next);
            }
        }
        formula
    }

    fn add_vehicle(&mut self, slider: &Slider, metric: Metric) {
        let sat = &mut self.sat;
        let is_own_car = self.orders.is_empty();
        let boundaries = slider.low + 1..=slider.high;
        let fixed = |position: usize| {
            std::array::from_fn(|at| if at <= position { Lit::TRUE } else { Lit::FALSE })
        };
        let (lowest, last): (Thresholds, Thresholds) = (fixed(slider.low), fixed(slider.high));
        let mut orders = vec![fixed(slider.start())];
        // A fresh variable is tried as false first, so each is made to mean that its boundary has
        // been crossed.
        let crossed =
            |literal: Lit, at: usize| if at <= slider.start() { !literal } else { literal };
        for round in 1..self.rounds {
            if !slider.may_move(self.rounds - round) {
                orders.push(orders[round - 1]);
                continue;
            }
            let mut order = lowest;
            for at in boundaries.clone() {
                order[at] = crossed(sat.fresh(), at);
                sat.add([!order[at], order[at - 1]]);
            }
            orders.push(order);
        }
        // In the last round the own car drives to the edge, and nothing else moves.
        orders.push(if is_own_car { last } else { orders[orders.len() - 1] });
        if metric == Metric::Steps {
            let sides = |at| {
                orders
                    .array_windows()
                    .filter(|[before, after]| before != after)
                    .map(|[_, after]| crossed(after[at], at))
                    .collect()
            };
            self.counters.extend(boundaries.map(|at| Counter::new(Counted::Changes, sides(at))));
        } else {
            let mut moves = Vec::new();
            for [before, after] in orders.array_windows().filter(|[before, after]| before != after)
            {
                let has_moved = sat.fresh();
                for at in boundaries.clone() {
                    sat.add([!before[at], after[at], has_moved]);
                    sat.add([before[at], !after[at], has_moved]);
                }
                moves.push(has_moved);
            }
            self.counters.push(Counter::new(Counted::Trues, moves));
        }
        self.orders.push(orders);
    }

    /// In each round, a square that both axes can reach is held by horizontal vehicles alone or by
    /// vertical ones alone.
    fn add_crossings(&mut self, model: &Model) {
        let mut is_held_across = vec![Vec::new(); MAX_SIDE * MAX_SIDE];
        for (slider, orders) in model.sliders.iter().zip(&self.orders) {
            for at in slider.span().filter(|&at| model.is_crossed(slider, at)) {
                let (row, column) = slider.vehicle.square_at(at);
                let square = &mut is_held_across[row * MAX_SIDE + column];
                let first = (at + 1).saturating_sub(slider.vehicle.length);
                square.resize_with(self.rounds, || self.sat.fresh());
                for (ends, &across) in orders.windows(2).zip(&*square) {
                    // It holds the square if it is at or before it at one end of the round, and
                    // reaches it at the other. The first clause follows from the other two, but is
                    // quicker to propagate.
                    for (low, high) in [(1, 1), (0, 1), (1, 0)]
                        .into_iter()
                        .take(if ends[0] == ends[1] { 1 } else { 3 })
                    {
                        let holds = if slider.vehicle.is_horizontal { across } else { !across };
                        self.sat.add([ends[low][at + 1], !ends[high][first], holds]);
                    }
                }
            }
        }
    }

    /// After each round, a vehicle is still before the next one in its lane.
    fn keep_behind(&mut self, index: usize, slider: &Slider, next: usize) {
        for time in (1..=self.rounds).filter(|&time| slider.may_move(self.rounds - time)) {
            for at in slider.low..=slider.high {
                self.sat.add([
                    !self.orders[index][time][at],
                    self.orders[next][time][at + slider.vehicle.length],
                ]);
            }
        }
    }

    /// The plan of the last model.
    pub fn plan(&self) -> Plan {
        let position = |order: &Thresholds| {
            order.iter().filter(|&&literal| self.sat.value(literal)).count() as isize
        };
        let mut plan = Plan::new();
        for round in 0..self.rounds {
            let ends = self
                .orders
                .iter()
                .map(|orders| (position(&orders[round]), position(&orders[round + 1])));
            let mut slides: Vec<_> =
                ends.enumerate().filter(|(_, (from, to))| from != to).collect();
            slides.sort_by_key(|&(_, (from, to))| (from - to).signum() * from);
            for (vehicle, (from, to)) in slides {
                let distance = plan
                    .pop_if(|last| last.vehicle == vehicle)
                    .map_or(0, |earlier| earlier.distance)
                    + to
                    - from;
                if distance != 0 {
                    plan.push(Slide { vehicle, distance });
                }
            }
        }
        plan.truncate(plan.iter().rposition(|slide| slide.vehicle == 0).map_or(0, |last| last + 1));
        plan
    }
}
