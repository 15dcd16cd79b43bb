//! Runs the lane search on some of the vehicles, along one axis.
//!
//! Leaving vehicles out only makes a board easier. So the search bounds the whole board from below,
//! and if it runs out of states, the board is trapped. If its plan touches none of the others, that
//! is optimal. If it does, those join the search, and it starts again.

use std::sync::Arc;

use super::astar::{AxisSearch, search_along};
use crate::parallel::{Budget, SolveError};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::solve::axis::Axis;
use crate::traffic::solve::large::bounds::{Bounds, Progress};
use crate::traffic::solve::large::model::Model;
use crate::traffic::solve::large::quota::Quota;
use crate::traffic::vehicle::Slide;

pub(crate) struct LaneSearch {
    model: Arc<Model>,
    axis: Axis,
    /// Indices of sliders, in order. They include the own car.
    vehicles: Vec<usize>,
    search: Box<dyn AxisSearch>,
    /// No solution costs less. It stays when the search starts again.
    pub lower_bound: usize,
}

impl LaneSearch {
    pub fn new(model: &Arc<Model>, axis: Axis, vehicles: Vec<usize>) -> Self {
        let search = search_along(axis, model, &vehicles);
        Self { model: Arc::clone(model), axis, vehicles, search, lower_bound: 0 }
    }

    /// The bound that the search has reached since it last started.
    pub fn level(&self) -> usize {
        self.search.lower_bound()
    }

    pub fn restart_with(&mut self, vehicles: Vec<usize>) {
        self.search = search_along(self.axis, &self.model, &vehicles);
        self.vehicles = vehicles;
    }

    /// Goes on for as long as storing `work` children takes, and returns the work done.
    pub fn advance(
        &mut self,
        work: u64,
        bounds: &mut Bounds,
        quota: &mut Quota,
        budget: &mut Budget,
    ) -> Result<u64, SolveError> {
        let mut left = work;
        loop {
            let progress = self.search.advance(&mut left, quota, budget);
            self.lower_bound = self.lower_bound.max(self.level());
            bounds.lower = bounds.lower.max(self.lower_bound);
            match progress? {
                Progress::Solved(plan) => {
                    let mut vehicles = self.touched_by(&plan);
                    if !vehicles.is_empty() {
                        vehicles.extend(&self.vehicles);
                        vehicles.sort_unstable();
                        self.restart_with(vehicles);
                        continue;
                    }
                    bounds.record(Progress::Solved(self.model.on_board(plan)), self.model.metric);
                }

                other => _ = bounds.record(other, self.model.metric),
            }
            return Ok(work - left);
        }
    }

    /// The vehicles outside the search that stand where the plan drives.
    fn touched_by(&self, plan: &[Slide]) -> Vec<usize> {
        let mut swept = [[false; MAX_SIDE]; MAX_SIDE];
        let mut vehicles: Vec<_> = self.model.sliders.iter().map(|slider| slider.vehicle).collect();
        for slide in plan {
            let vehicle = &mut vehicles[slide.vehicle];
            let from = vehicle.position();
            let to = from.wrapping_add_signed(slide.distance);
            for at in from.min(to)..from.max(to) + vehicle.length {
                let (row, column) = vehicle.square_at(at);
                swept[row][column] = true;
            }
            *vehicle = vehicle.at(to);
        }
        let is_touched =
            |index: usize| vehicles[index].squares().any(|(row, column)| swept[row][column]);
        (0..vehicles.len())
            .filter(|index| !self.vehicles.contains(index) && is_touched(*index))
            .collect()
    }
}

/// The least cost by one axis, with every vehicle that can move in the search. A solve would leave
/// out those that do not matter.
#[cfg(test)]
pub(crate) fn lane_search_of_all(
    board: &crate::traffic::board::Position,
    metric: crate::traffic::options::Metric,
    axis: Axis,
) -> Option<u32> {
    let movers = crate::traffic::solve::large::ranges::movers_of(board)?;
    let model = Arc::new(Model::whole(board, &movers, metric));
    let mut search = LaneSearch::new(&model, axis, (0..model.sliders.len()).collect());
    let mut bounds = Bounds::default();
    let mut quota = Quota { granted: usize::MAX, ..Quota::default() };
    Budget::unlimited(|budget| search.advance(u64::MAX, &mut bounds, &mut quota, budget));
    bounds.upper().map(|cost| cost as u32)
}
