//! One method at work on a board. It owns all that it needs, so any thread can play its turn.

use std::sync::Arc;

use super::bounds::Bounds;
use super::cores::Cores;
use super::lanes::LaneSearch;
use super::model::Model;
use super::pairs::proves_trapped;
use super::plans::PlanSearch;
use super::quota::Quota;

use crate::parallel::{Budget, SolveError};
use crate::traffic::options::Metric;

// Turns are measured in units of work. In one unit, the lane search stores a child.

/// A node of the plan search takes about this many units.
pub(super) const UNITS_PER_NODE: u64 = 5;
/// It takes that long again for each this many slides in its plan.
const SLIDES_PER_NODE: u64 = 10;
/// SAT looks at about this many clauses in one unit.
const SAT_WORK_PER_UNIT: u64 = 20;
const NODES_PER_CHECK: u64 = 256;

pub(super) enum Method {
    Plans(Box<PlanSearch>),
    Lanes(LaneSearch),
    /// The formula is built in the first turn.
    Sat(Option<Box<Cores>>),
    /// It has one turn, of any length.
    Pairs,
}

pub(super) struct Contender {
    pub method: Method,
    model: Arc<Model>,
    /// The units of work that it may still do. It is negative after a turn that ran over.
    pub credit: i64,
    pub quota: Quota,
    /// What all methods had proved when the round began, and what it has added.
    pub bounds: Bounds,
    /// The highest lower bound that it has proved by itself.
    pub own_bound: usize,
    pub can_go_on: bool,
}

/// Gives the plan search a turn, and returns whether it can go on.
pub(super) fn advance_plans(
    plans: &mut PlanSearch,
    mut nodes: u64,
    metric: Metric,
    bounds: &mut Bounds,
    budget: &mut Budget,
) -> Result<bool, SolveError> {
    while nodes > 0 && !bounds.is_decided() {
        budget.check()?;
        let part = nodes.min(NODES_PER_CHECK);
        let mut left = part;
        let progress = plans.advance(&mut left, bounds.lower);
        nodes -= part;
        budget.states += part - left;
        bounds.lower = bounds.lower.max(plans.lower_bound());
        if !bounds.record(progress, metric) {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Contender {
    pub fn new(method: Method, model: &Arc<Model>, own_bound: usize) -> Self {
        Self {
            method,
            model: Arc::clone(model),
            credit: 0,
            quota: Quota::default(),
            bounds: Bounds::default(),
            own_bound,
            can_go_on: true,
        }
    }

    pub fn lanes(&self) -> Option<&LaneSearch> {
        match &self.method {
            Method::Lanes(lanes) => Some(lanes),
            _ => None,
        }
    }

    /// Uses up its credit, and returns whether the board is decided.
    pub fn play_turn(&mut self, budget: &mut Budget) -> Result<bool, SolveError> {
        let Ok(units @ 1..) = u64::try_from(self.credit) else { return Ok(false) };
        let model = &self.model;
        let bounds = &mut self.bounds;
        let mut done = units;

        match &mut self.method {
            Method::Plans(plans) => {
                let before = bounds.lower;
                let slides = if model.metric == Metric::Steps { before / 2 } else { before };
                let nodes = 1 + units / (UNITS_PER_NODE * (1 + slides as u64 / SLIDES_PER_NODE));

                self.can_go_on = advance_plans(plans, nodes, model.metric, bounds, budget)?;
                if bounds.lower > before {
                    self.own_bound = bounds.lower;
                }
            }
            Method::Lanes(lanes) => {
                done = lanes.advance(units, bounds, &mut self.quota, budget)?;
                self.own_bound = lanes.lower_bound;
            }
            Method::Sat(cores) => {
                let is_new = cores.is_none();
                let cores = cores.get_or_insert_with(|| Cores::new(model).into());
                let building = if is_new { cores.work() } else { 0 };
                let work = (units * SAT_WORK_PER_UNIT).saturating_sub(building);
                let solving = cores.advance(work, bounds, &mut self.quota, budget)?;
                self.can_go_on = solving.is_some();
                self.own_bound = cores.lower_bound;
                done = (building + solving.unwrap_or(0)).div_ceil(SAT_WORK_PER_UNIT);
                budget.states += done;
            }
            Method::Pairs => {
                bounds.is_trapped = bounds.may_be_trapped() && proves_trapped(model, budget)?;
                self.can_go_on = false;
            }
        }
        self.can_go_on &= !self.quota.is_refused;
        self.credit = (units as i64 - done as i64).min(0);
        Ok(self.bounds.is_decided())
    }
}
