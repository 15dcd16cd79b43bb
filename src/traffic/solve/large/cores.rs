//! Raises the lower bound by unsatisfiable cores, until a plan meets it (the OLL algorithm of MaxSAT solvers).
//!
//! The cost is a sum of counters, and each is assumed to stay within a limit, at first 0. A core is a set of limits that
//! cannot all hold, so the cost is one higher. Each counter of the core is then allowed one more, and a new counter over
//! the core lets only one of them use that. So a model within all the limits costs exactly the number of cores, and no
//! plan of so many rounds costs less.
//!
//! A plan that costs K is optimal once K - 1 rounds allow nothing cheaper. Cores are far quicker to find in a few
//! rounds, so the number of rounds grows, and each formula first checks which cores of the one before still hold.

use std::collections::VecDeque;

use super::bounds::Bounds;
use super::counter::{Counted, Counter};
use super::encoding::Formula;
use super::model::Model;
use super::sat::{Answer, Lit};
use crate::parallel::{Allowance, Budget, SolveError};

const FIRST_ROUNDS: usize = 12;
const MAX_ROUNDS: usize = 384;
/// The clock is looked at after this many conflicts.
const CONFLICTS_PER_CALL: u64 = 1_000;
const CONFLICTS_TO_SHRINK: u64 = 300;

/// Names a counter in the same way in every formula.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    Cost(usize),
    /// The counter over the core with this number.
    Sum(usize),
}

/// The assumption that a counter stays below a level.
#[derive(Clone, Copy)]
struct Limit {
    literal: Lit,
    counter: Name,
    level: usize,
}

struct Core {
    number: usize,
    limits: Vec<Limit>,
}

pub(super) struct Cores<'a> {
    model: &'a Model,
    formula: Formula,
    sums: Vec<(Name, Counter)>,
    limits: Vec<Limit>,
    found: Vec<Core>,
    /// How many of those have been relaxed. The others wait until the remaining limits can be met, which keeps the
    /// cores small.
    relaxed: usize,
    /// The cores of earlier formulas that have yet to be checked in this one.
    candidates: VecDeque<Core>,
    next_number: usize,
    /// No solution costs less.
    pub lower_bound: usize,
}

impl<'a> Cores<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self::with_rounds(model, FIRST_ROUNDS)
    }

    fn with_rounds(model: &'a Model, rounds: usize) -> Self {
        let (formula, candidates) = (Formula::new(model, rounds), VecDeque::new());
        let mut cores = Self {
            model,
            formula,
            sums: Vec::new(),
            limits: Vec::new(),
            found: Vec::new(),
            relaxed: 0,
            candidates,
            next_number: 0,
            lower_bound: 0,
        };
        (0..cores.formula.counters.len()).for_each(|index| cores.limit(Name::Cost(index), 1));
        cores
    }

    pub fn bytes(&self) -> usize {
        self.formula.sat.bytes()
    }

    fn limit(&mut self, name: Name, level: usize) {
        let counter = match name {
            Name::Cost(index) => &mut self.formula.counters[index],
            Name::Sum(_) => {
                &mut self
                    .sums
                    .iter_mut()
                    .find(|sum| sum.0 == name)
                    .expect("the sum of a relaxed core")
                    .1
            }
        };
        self.limits.push(Limit {
            literal: !counter.reaches(level, &mut self.formula.sat),
            counter: name,
            level,
        });
    }

    /// Tightens the bounds for about `work` more, and returns false once it can do no more.
    pub fn advance(
        &mut self,
        mut work: u64,
        bounds: &mut Bounds,
        memory: &mut Allowance,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        while work > 0 && !bounds.is_decided() {
            budget.check()?;
            if !memory.covers(self.bytes(), 0, budget)? {
                return Ok(false);
            }
            let (before, rounds) = (self.formula.sat.work(), self.formula.rounds);
            let has_plans = self.step(bounds, budget)?;
            work = work.saturating_sub(1 + self.formula.sat.work() - before);
            let least = if has_plans { self.found.len() } else { usize::MAX };
            self.lower_bound = self.lower_bound.max(least.min(rounds + 1));
            bounds.lower = bounds.lower.max(self.lower_bound);
            if least >= bounds.upper().unwrap_or(usize::MAX) && !bounds.is_decided() {
                let enough = bounds.upper().map_or(2 * rounds, |upper| upper - 1);
                if rounds == MAX_ROUNDS {
                    return Ok(false);
                }
                // The optimum of a few rounds may be far too high, so rounds are not added all at once.
                let rounds = enough.min(2 * rounds).min(MAX_ROUNDS);
                let larger = self.bytes() / self.formula.rounds * rounds;
                if !memory.covers(self.bytes() + larger, larger, budget)? {
                    return Ok(false);
                }
                let (candidates, next_number) =
                    (std::mem::take(&mut self.found).into(), self.next_number);
                *self = Self {
                    candidates,
                    next_number,
                    lower_bound: self.lower_bound,
                    ..Self::with_rounds(self.model, rounds)
                };
            }
        }
        Ok(true)
    }

    /// Finds a core or a plan, or neither. Returns false if the formula has no plan at all.
    fn step(&mut self, bounds: &mut Bounds, budget: &Budget) -> Result<bool, SolveError> {
        if let Some(candidate) = self.candidates.pop_front() {
            self.check(&candidate);
            return Ok(true);
        }
        let assumptions: Vec<_> = self.limits.iter().map(|limit| limit.literal).collect();
        match self.formula.sat.solve(&assumptions, CONFLICTS_PER_CALL) {
            Answer::Unknown => {}
            Answer::Core(core) => {
                let core = self.shrink(core, budget)?;
                if core.is_empty() {
                    return Ok(false);
                }
                self.next_number += 1;
                self.add_core(self.next_number, &core);
            }
            Answer::Satisfiable => {
                bounds.offer(self.model.on_board(self.formula.plan()), self.model.metric);
                self.relax();
            }
        }
        Ok(true)
    }

    /// Takes over a core of an earlier formula, if it is one here too.
    fn check(&mut self, candidate: &Core) {
        let literals = |limits: &[Limit]| -> Option<Vec<_>> {
            let literal = |old: &Limit| {
                Some(
                    limits
                        .iter()
                        .find(|it| (it.counter, it.level) == (old.counter, old.level))?
                        .literal,
                )
            };
            candidate.limits.iter().map(literal).collect()
        };
        if literals(&self.limits).is_none() {
            self.relax();
        }
        if let Some(literals) = literals(&self.limits)
            && let Answer::Core(_) = self.formula.sat.solve(&literals, CONFLICTS_PER_CALL)
        {
            self.add_core(candidate.number, &literals);
        }
    }

    fn add_core(&mut self, number: usize, literals: &[Lit]) {
        self.formula.sat.add(literals.iter().map(|&literal| !literal));
        self.found.push(Core {
            number,
            limits: self.limits.extract_if(.., |limit| literals.contains(&limit.literal)).collect(),
        });
    }

    /// Drops the assumptions that a short search shows the core can do without.
    fn shrink(&mut self, mut untried: Vec<Lit>, budget: &Budget) -> Result<Vec<Lit>, SolveError> {
        let mut needed = Vec::new();
        while needed.len() + untried.len() > 1
            && let Some(literal) = untried.pop()
        {
            budget.check()?;
            match self.formula.sat.solve(&[&needed[..], &untried].concat(), CONFLICTS_TO_SHRINK) {
                Answer::Core(core) => {
                    [&mut needed, &mut untried]
                        .into_iter()
                        .for_each(|it| it.retain(|it| core.contains(it)));
                }
                _ => needed.push(literal),
            }
        }
        Ok([needed, untried].concat())
    }

    fn relax(&mut self) {
        for index in std::mem::replace(&mut self.relaxed, self.found.len())..self.found.len() {
            let (name, limits) =
                (Name::Sum(self.found[index].number), self.found[index].limits.clone());
            limits.iter().for_each(|limit| self.limit(limit.counter, limit.level + 1));
            if limits.len() > 1 {
                let passed = limits.iter().map(|limit| !limit.literal).collect();
                self.sums.push((name, Counter::new(Counted::Trues, passed)));
                self.limit(name, 2);
            }
        }
    }
}
