//! Runs the lane search on some of the vehicles, along both axes in turn.
//!
//! Leaving vehicles out only makes a board easier. So the search bounds the whole board from below, and if it runs out
//! of states, the board is trapped. If its plan touches none of the others, that is optimal. If it does, those join
//! the search, and it starts again.

use super::bounds::Progress;
use super::lanes::{AxisSearch, search_along};
use super::model::Model;
use crate::parallel::{Allowance, Budget, SolveError};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::solve::axis::Axis;
use crate::traffic::vehicle::Slide;

/// One axis can need a hundred times fewer nodes than the other. The one with the higher bound gets this many times the work.
const LEAD: u64 = 8;
const MIN_TURN: u64 = 64;

struct Contender {
    search: Box<dyn AxisSearch>,
    work_done: u64,
}

pub(super) struct Search<'a> {
    model: &'a Model,
    axes: &'static [Axis],
    /// Indices of sliders.
    vehicles: Vec<usize>,
    /// One for each axis that has not run out of memory.
    contenders: Vec<Contender>,
    /// No solution costs less.
    pub lower_bound: usize,
}

impl<'a> Search<'a> {
    /// `vehicles` include the own car, and `lower_bound` has been proved.
    pub fn among(
        model: &'a Model,
        axes: &'static [Axis],
        vehicles: Vec<usize>,
        lower_bound: usize,
    ) -> Self {
        let contender =
            |&axis| Contender { search: search_along(axis, model, &vehicles), work_done: 0 };
        let contenders = axes.iter().map(contender).collect();
        Self { model, axes, vehicles, contenders, lower_bound }
    }

    pub fn bytes(&self) -> usize {
        self.contenders.iter().map(|it| it.search.bytes()).sum()
    }

    /// Goes on for as long as storing `work` children takes.
    pub fn advance(
        &mut self,
        mut work: u64,
        memory: &mut Allowance,
        budget: &mut Budget,
    ) -> Result<Progress, SolveError> {
        let bytes_elsewhere = memory.bytes_elsewhere;
        while work > 0 {
            let Some(next) = self.next_contender() else { return Ok(Progress::TooLarge) };
            memory.bytes_elsewhere =
                bytes_elsewhere + self.bytes() - self.contenders[next].search.bytes();
            let contender = &mut self.contenders[next];
            let turn = (contender.work_done / 8).max(MIN_TURN).min(work);
            let mut unused = turn;
            let progress = contender.search.advance(&mut unused, memory, budget);
            contender.work_done += turn;
            work -= turn - unused;
            self.lower_bound = self.lower_bound.max(contender.search.lower_bound());
            match progress? {
                Progress::Paused => {}
                Progress::TooLarge => self.drop_the_one_behind(),
                Progress::Trapped => return Ok(Progress::Trapped),
                Progress::Solved(plan) => {
                    let joining = self.touched_by(&plan);
                    if joining.is_empty() {
                        return Ok(Progress::Solved(self.model.on_board(plan)));
                    }
                    let vehicles = [&self.vehicles[..], &joining].concat();
                    *self = Self::among(self.model, self.axes, vehicles, self.lower_bound);
                }
            }
        }
        Ok(Progress::Paused)
    }

    fn next_contender(&self) -> Option<usize> {
        let highest = self.contenders.iter().map(|it| it.search.lower_bound()).max()?;
        let weighted = |it: &Contender| {
            it.work_done * if it.search.lower_bound() < highest { LEAD } else { 1 }
        };
        (0..self.contenders.len()).min_by_key(|&index| weighted(&self.contenders[index]))
    }

    fn drop_the_one_behind(&mut self) {
        self.contenders.sort_by_key(|it| std::cmp::Reverse(it.search.lower_bound()));
        self.contenders.pop();
    }

    /// The vehicles outside the search that stand where the plan drives.
    fn touched_by(&self, plan: &[Slide]) -> Vec<usize> {
        let mut swept = [[false; MAX_SIDE]; MAX_SIDE];
        let mut vehicles: Vec<_> = self.model.sliders.iter().map(|slider| slider.vehicle).collect();
        for slide in plan {
            let vehicle = &mut vehicles[slide.vehicle];
            let (from, to) =
                (vehicle.position(), vehicle.position().wrapping_add_signed(slide.distance));
            let squares =
                (from.min(to)..from.max(to) + vehicle.length).map(|at| vehicle.square_at(at));
            squares.for_each(|(row, column)| swept[row][column] = true);
            *vehicle = vehicle.at(to);
        }
        self.outside()
            .filter(|&index| vehicles[index].squares().any(|(row, column)| swept[row][column]))
            .collect()
    }

    fn outside(&self) -> impl Iterator<Item = usize> {
        (0..self.model.sliders.len()).filter(|&index| !self.vehicles.contains(&index))
    }
}

/// The least cost by one axis, with every vehicle that can move in the search. A solve would leave out those that do not matter.
#[cfg(test)]
pub(crate) fn lane_search_of_all(
    board: &crate::traffic::board::Position,
    metric: crate::traffic::options::Metric,
    axis: Axis,
) -> Option<u32> {
    let model = Model::whole(board, &super::ranges::movers_of(board)?, metric);
    let mut search = search_along(axis, &model, &Vec::from_iter(0..model.sliders.len()));
    let mut memory = Allowance::new(crate::parallel::MemoryCap::shared());
    let mut work = u64::MAX;
    match Budget::unlimited(|budget| search.advance(&mut work, &mut memory, budget)) {
        Progress::Solved(plan) => Some(metric.cost(plan.iter().map(|slide| slide.distance)) as u32),
        _ => None,
    }
}
