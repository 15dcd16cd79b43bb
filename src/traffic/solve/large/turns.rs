//! Lets the methods take turns until the bounds meet, or until one proves the board trapped.
//!
//! The methods learn of each other's bounds only between rounds, so idle threads can play a round's
//! turns side by side. Turns are measured in work and never by the clock. The plan and the count of
//! states therefore do not depend on the threads or their speed.

use std::cmp::Reverse;
use std::sync::Arc;

use super::bounds::Bounds;
use super::contender::{Contender, Method};
use super::lanes::LaneSearch;
use super::methods::Methods;
use super::model::Model;
use super::plans::PlanSearch;
use super::shares::shares_of;
use super::subset::trapping_vehicles;
use crate::parallel::{Allowance, Budget, MemoryCap, SolveError, run_until_decided};

/// SAT starts once the board has cost this many first turns. Its formula takes about as long to
/// build.
const FIRST_TURNS_BEFORE_SAT: u64 = 50;
/// A round is this many times shorter than all those before it.
const ROUND_DIVISOR: u64 = 6;
/// A round is at most this long, so that the status line keeps moving.
const MAX_ROUND: u64 = 4_000_000;
/// A shorter round is over before a sleeping thread has woken.
const LEAST_SHARED_ROUND: u64 = 4_000;
/// Every method may hold this much without asking.
const LEAST_QUOTA: usize = 256 << 10;

/// The methods that are still at work on one board.
pub(super) struct Turns<'a> {
    model: Arc<Model>,
    /// Those that have yet to start.
    methods: Methods,
    bounds: &'a mut Bounds,
    memory: Allowance<'static>,
    contenders: Vec<Contender>,
    /// The units of all rounds so far.
    spent: u64,
}

impl<'a> Turns<'a> {
    pub fn new(
        model: Model,
        plans: Option<Box<PlanSearch>>,
        methods: Methods,
        bounds: &'a mut Bounds,
    ) -> Self {
        let model = Arc::new(model);
        // The lane search would come to these vehicles too, but only by starting again for each
        // few.
        let is_needed = |&slider: &usize| {
            slider == 0
                || plans.as_ref().is_some_and(|plans| plans.has_moved(model.sliders[slider].index))
        };
        let vehicles: Vec<_> = (0..model.sliders.len()).filter(is_needed).collect();
        let mut contenders = Vec::new();
        if let Some(plans) = plans {
            contenders.push(Contender::new(Method::Plans(plans), &model, bounds.lower));
        }
        for &axis in methods.axes {
            let lanes = LaneSearch::new(&model, axis, vehicles.clone());
            contenders.push(Contender::new(Method::Lanes(lanes), &model, 0));
        }
        let memory = Allowance::new(methods.memory.unwrap_or_else(MemoryCap::shared));
        Self { model, methods, bounds, memory, contenders, spent: methods.first_turn }
    }

    pub fn run(&mut self, budget: &mut Budget) -> Result<(), SolveError> {
        budget.flush_earlier_answers();
        let end = budget.states + self.methods.max_states;
        while budget.states < end {
            let are_more_to_come = self.start_due_methods();
            self.hand_out_memory(budget)?;
            if self.contenders.is_empty() && !are_more_to_come {
                break;
            }
            self.play_round(budget)?;
            if self.bounds.is_decided() {
                return Ok(());
            }
            self.try_a_subset(budget)?;
            budget.show(|| self.bounds.describe(self.model.metric));
        }
        Err(SolveError::Refused("no answer within the limits on memory and work".into()))
    }

    /// The plan search's tables, for the next board.
    pub fn into_plan_search(self) -> Option<Box<PlanSearch>> {
        self.contenders.into_iter().find_map(|contender| match contender.method {
            Method::Plans(plans) => Some(plans),
            _ => None,
        })
    }

    /// A method that costs much before it can show anything waits until the board has cost about as
    /// much. Returns whether any is still waiting.
    fn start_due_methods(&mut self) -> bool {
        let vehicles = self.model.sliders.len() as u64;
        let first_turns = self.spent / self.methods.first_turn;
        let methods = &mut self.methods;
        let mut start = |method| self.contenders.push(Contender::new(method, &self.model, 0));
        if first_turns >= FIRST_TURNS_BEFORE_SAT && std::mem::take(&mut methods.sat) {
            start(Method::Sat(None));
        }
        if self.spent >= vehicles.pow(3) / 2 && std::mem::take(&mut methods.pairs) {
            start(Method::Pairs);
        }
        methods.sat || methods.pairs
    }

    /// Gives each method room to grow by half, as far as the board's limit allows. While their
    /// needs pass that limit, methods are given up.
    fn hand_out_memory(&mut self, budget: &mut Budget) -> Result<(), SolveError> {
        let limit = self.memory.limit();
        let wanted = |contenders: &[Contender]| {
            contenders.iter().map(|contender| contender.quota.wanted).sum::<usize>()
        };
        while wanted(&self.contenders) > limit {
            self.give_one_up();
        }
        let spare = (limit - wanted(&self.contenders)) / self.contenders.len().max(1);
        let mut granted = 0;
        for Contender { quota, .. } in &mut self.contenders {
            quota.granted = quota.wanted + spare.min(LEAST_QUOTA + quota.wanted / 2);
            granted += quota.granted;
        }
        self.memory.reserve(granted, budget)
    }

    /// Gives up SAT if it holds the most memory, and else the lane search that is behind.
    fn give_one_up(&mut self) {
        let indices = 0..self.contenders.len();
        let largest = indices
            .clone()
            .max_by_key(|&index| self.contenders[index].quota.wanted)
            .expect("one wants memory");
        let levels =
            indices.filter_map(|index| Some((self.contenders[index].lanes()?.level(), index)));
        let behind = levels.min().map_or(largest, |(_, index)| index);
        self.contenders.remove(if self.contenders[largest].lanes().is_some() {
            behind
        } else {
            largest
        });
    }

    fn play_round(&mut self, budget: &mut Budget) -> Result<(), SolveError> {
        let round = (self.spent / ROUND_DIVISOR).clamp(self.methods.first_turn, MAX_ROUND);
        self.spent += round;
        let shares = shares_of(&self.contenders, &self.model, self.spent);
        let all_shares = shares.iter().sum::<u64>().max(1);
        for (contender, share) in self.contenders.iter_mut().zip(shares) {
            contender.credit += 1 + (round * share / all_shares) as i64;
            contender.bounds.merge(self.bounds);
            contender.bounds.good_enough = self.bounds.good_enough;
        }
        // The longest turn is the likeliest to decide, and starting with it evens out the threads.
        self.contenders.sort_by_key(|contender| Reverse(contender.credit));
        let ending = run_until_decided(
            &mut self.contenders,
            Contender::play_turn,
            round >= LEAST_SHARED_ROUND,
            budget,
        );
        for contender in &self.contenders {
            self.bounds.merge(&contender.bounds);
        }
        self.contenders.retain(|contender| contender.can_go_on);
        ending
    }

    /// Once SAT has refuted many rounds, the board is probably trapped. The lane searches then
    /// start again on a few vehicles that may show it.
    fn try_a_subset(&mut self, budget: &Budget) -> Result<(), SolveError> {
        let rounds = self.methods.subset_rounds;
        let has_refuted = |contender: &Contender| {
            matches!(contender.method, Method::Sat(_)) && contender.own_bound > rounds
        };
        let is_due = self.bounds.may_be_trapped()
            && self.contenders.iter().any(has_refuted)
            && self.contenders.iter().any(|contender| contender.lanes().is_some());
        if !is_due {
            return Ok(());
        }
        let subset = trapping_vehicles(&self.model, rounds, budget)?;
        self.methods.subset_rounds *= 2;
        for contender in &mut self.contenders {
            if let Method::Lanes(lanes) = &mut contender.method {
                lanes.restart_with(subset.clone());
            }
        }
        Ok(())
    }
}
