//! Asks a SAT solver for ever cheaper plans, in ever more rounds.

use super::encoding::Formula;
use super::model::{Model, Plan};
use crate::parallel::{Budget, SolveError};
use crate::text::counted;
use crate::traffic::options::Metric;

const FIRST_ROUNDS: usize = 8;
/// This limits the size of a formula, and so its memory.
const MAX_ROUNDS: usize = 128;

/// What is known about the least cost of a board.
#[derive(Default)]
pub(crate) struct Bounds {
    pub lower: usize,
    /// The cheapest plan so far, and its cost.
    pub best: Option<(Plan, usize)>,
}

impl Bounds {
    pub fn upper(&self) -> Option<usize> {
        self.best.as_ref().map(|&(_, cost)| cost)
    }

    pub fn describe(&self, metric: Metric) -> String {
        match self.upper() {
            Some(upper) => format!("it takes from {} to {}", self.lower, counted(upper, metric.unit())),
            None => format!("it takes at least {}, if it can be solved", counted(self.lower, metric.unit())),
        }
    }

    pub fn have_met(&self) -> bool {
        self.upper().is_some_and(|upper| upper <= self.lower)
    }
}

pub(super) struct Planner<'a> {
    model: &'a Model,
    formula: Option<Formula<'a>>,
    /// No plan of this many rounds beats the best one.
    rounds_done: usize,
}

impl<'a> Planner<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, formula: None, rounds_done: 0 }
    }

    /// Tightens the bounds for about `work` more conflicts, and returns false once it can do no more.
    pub fn advance(
        &mut self,
        mut work: u64,
        bounds: &mut Bounds,
        budget: &Budget<'a>,
    ) -> Result<bool, SolveError> {
        while work > 0 && !bounds.have_met() {
            budget.check()?;
            let formula = match &mut self.formula {
                Some(formula) => formula,
                None if self.rounds_done >= MAX_ROUNDS => return Ok(false),
                none => {
                    // A plan that costs K fits in K rounds.
                    let enough = bounds.upper().map_or(MAX_ROUNDS, |upper| MAX_ROUNDS.min(upper - 1));
                    let rounds = (2 * self.rounds_done).max(FIRST_ROUNDS).min(enough).max(1);
                    none.insert(Formula::new(self.model, rounds, budget.clone())?)
                }
            };
            bounds.upper().into_iter().for_each(|upper| formula.require_less_than(upper));
            let before = formula.conflicts();
            let result = formula.solve(work);
            work = work.saturating_sub(1 + formula.conflicts() - before);
            match result {
                None => {}
                Some(Some(plan)) => bounds.best = Some((plan.clone(), self.model.cost(&plan))),
                Some(None) => {
                    self.rounds_done = formula.rounds;
                    bounds.lower =
                        bounds.lower.max(bounds.upper().unwrap_or(usize::MAX).min(formula.rounds + 1));
                    self.formula = None;
                }
            }
        }
        Ok(true)
    }
}
