//! Lets the methods take turns until the bounds meet, or until one proves the board trapped.
//!
//! No method is best on every board, and the one whose lower bound is ahead is the likeliest to finish. So it gets most of each
//! round. Turns are measured in work and never by the clock, so the plan does not depend on the threads or their speed.

use super::bounds::Bounds;
use super::cores::Cores;
use super::methods::Methods;
use super::model::Model;
use super::plans::PlanSearch;
use super::search::Search;
use super::states::plain::plain_search;
use super::{pairs, subset};
use crate::parallel::{Allowance, Budget, MemoryCap, SolveError};
use crate::traffic::options::Metric;

/// A node of the plan search takes about as long as this many units, and SAT does this much work in one.
pub(super) const UNITS_PER_NODE: u64 = 10;
const SAT_WORK: u64 = 120;
/// A node takes that long again for each so many slides in its plan.
const SLIDES_PER_NODE: u64 = 10;
const NODES_PER_CHECK: u64 = 4_096;
const MAX_TURN: u64 = 2_000_000;

/// The plain search and SAT cost this much before they can show anything, so they wait until the turns are as long.
const PLAIN_TURNS: u64 = 4;
const SAT_TURNS: u64 = 8;
const PLAIN_STATES: usize = 16_000;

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

/// The methods that are still at work on one board.
pub(super) struct Turns<'a> {
    model: &'a Model,
    methods: Methods,
    bounds: &'a mut Bounds,
    memory: Allowance<'static>,
    plans: Option<&'a mut PlanSearch>,
    /// The last bound that the plan search proved by itself. It also takes over those of the others.
    plans_bound: usize,
    lanes: Option<Search<'a>>,
    cores: Option<Cores<'a>>,
}

impl<'a> Turns<'a> {
    pub fn new(
        model: &'a Model,
        plans: Option<&'a mut PlanSearch>,
        methods: Methods,
        bounds: &'a mut Bounds,
    ) -> Self {
        // The lane search would come to these vehicles too, but only by starting again for each few.
        let is_needed = |&slider: &usize| {
            slider == 0
                || plans.as_ref().is_some_and(|plans| plans.has_moved(model.sliders[slider].index))
        };
        let vehicles = (0..model.sliders.len()).filter(is_needed).collect();
        Self {
            model,
            methods,
            memory: Allowance::new(methods.memory.unwrap_or_else(MemoryCap::shared)),
            plans,
            plans_bound: bounds.lower,
            bounds,
            lanes: (!methods.axes.is_empty())
                .then(|| Search::among(model, methods.axes, vehicles, 0)),
            cores: None,
        }
    }

    pub fn run(mut self, budget: &mut Budget) -> Result<(), SolveError> {
        budget.flush_earlier_answers();
        let mut turn = self.methods.first_turn;
        let end = budget.states + self.methods.max_states;
        while budget.states < end && self.has_contender() {
            self.play_round(turn, budget)?;
            if self.bounds.is_decided() {
                return Ok(());
            }
            budget.show(|| self.bounds.describe(self.model.metric));
            turn = (turn + turn.div_ceil(2)).min(MAX_TURN);
        }
        Err(SolveError::Refused("no answer within the limits on memory and work".into()))
    }

    fn has_contender(&self) -> bool {
        self.plans.is_some()
            || self.lanes.is_some()
            || self.methods.plain
            || self.methods.sat
            || self.methods.pairs
    }

    fn play_round(&mut self, turn: u64, budget: &mut Budget) -> Result<(), SolveError> {
        let lanes_bound = self.lanes.as_ref().map(|lanes| lanes.lower_bound);
        let sat_bound = self.cores.as_ref().map(|cores| cores.lower_bound);
        let others_turn = turn >> (self.lead_of_plans() - 2).clamp(0, 3);
        // The lane search keeps a fair share when it is behind. Only it proves many boards trapped, and on a tight board its bound
        // rises ever faster.
        let (lanes_turn, sat_turn) = if lanes_bound > sat_bound {
            (others_turn, others_turn / 4)
        } else {
            (others_turn / 2, others_turn)
        };

        self.run_lanes(lanes_turn, budget)?;
        self.run_plans(turn >> (3 - self.lead_of_plans()).clamp(0, 6), budget)?;
        if turn >= PLAIN_TURNS * self.methods.first_turn
            && !self.bounds.is_decided()
            && std::mem::take(&mut self.methods.plain)
        {
            self.bounds.record(plain_search(self.model, PLAIN_STATES), self.model.metric);
        }
        if turn >= SAT_TURNS * self.methods.first_turn {
            self.run_sat(sat_turn, budget)?;
        }
        // The pairs take a time that is cubic in the vehicles, so they wait until the turns are about as long.
        if turn >= (self.model.sliders.len() as u64).pow(3) / 8
            && std::mem::take(&mut self.methods.pairs)
            && self.may_be_trapped()
        {
            self.bounds.is_trapped = pairs::proves_trapped(self.model, budget)?;
        }
        self.choose_subset(budget)
    }

    /// The moves by which the plan search's bound is ahead of the others. Each one doubles its share of a round.
    fn lead_of_plans(&self) -> isize {
        if self.plans.is_none() {
            return 0;
        }
        let lanes_bound = self.lanes.as_ref().map_or(0, |lanes| lanes.lower_bound);
        let sat_bound = self.cores.as_ref().map_or(0, |cores| cores.lower_bound);
        let lead = self.plans_bound as isize - lanes_bound.max(sat_bound) as isize;
        // A move is about two steps.
        if self.model.metric == Metric::Steps && lead > 0 { (lead + 1) / 2 } else { lead }
    }

    fn may_be_trapped(&self) -> bool {
        self.bounds.best.is_none() && !self.bounds.is_trapped
    }

    fn run_plans(&mut self, turn: u64, budget: &mut Budget) -> Result<(), SolveError> {
        let Some(plans) = &mut self.plans else { return Ok(()) };
        let before = self.bounds.lower;
        let slides = if self.model.metric == Metric::Steps { before / 2 } else { before };
        let units_per_node = UNITS_PER_NODE * (1 + slides as u64 / SLIDES_PER_NODE);
        if !advance_plans(plans, 1 + turn / units_per_node, self.model.metric, self.bounds, budget)?
        {
            self.plans = None;
        }
        if self.bounds.lower > before {
            self.plans_bound = self.bounds.lower;
        }
        Ok(())
    }

    fn run_lanes(&mut self, turn: u64, budget: &mut Budget) -> Result<(), SolveError> {
        let Some(lanes) = &mut self.lanes else { return Ok(()) };
        self.memory.bytes_elsewhere = self.cores.as_ref().map_or(0, Cores::bytes);
        let progress = lanes.advance(1 + turn, &mut self.memory, budget);
        self.bounds.lower = self.bounds.lower.max(lanes.lower_bound);
        if !self.bounds.record(progress?, self.model.metric) {
            self.lanes = None;
        }
        Ok(())
    }

    fn run_sat(&mut self, turn: u64, budget: &mut Budget) -> Result<(), SolveError> {
        if !self.methods.sat || self.bounds.is_decided() {
            return Ok(());
        }
        self.memory.bytes_elsewhere = self.lanes.as_ref().map_or(0, Search::bytes);
        budget.states += turn;
        let cores = self.cores.get_or_insert_with(|| Cores::new(self.model));
        if !cores.advance(1 + turn * SAT_WORK, self.bounds, &mut self.memory, budget)? {
            self.methods.sat = false;
            self.cores = None;
        }
        Ok(())
    }

    /// Once SAT has refuted many rounds, the board is probably trapped. The lane search then starts again on a few vehicles.
    fn choose_subset(&mut self, budget: &mut Budget) -> Result<(), SolveError> {
        let rounds = self.methods.subset_rounds;
        let is_due = self.may_be_trapped()
            && self.cores.as_ref().is_some_and(|cores| cores.lower_bound > rounds);
        if is_due && let Some(lanes) = &mut self.lanes {
            let vehicles = subset::trapping_vehicles(self.model, rounds, budget)?;
            *lanes = Search::among(self.model, self.methods.axes, vehicles, lanes.lower_bound);
            self.methods.subset_rounds *= 2;
        }
        Ok(())
    }
}
