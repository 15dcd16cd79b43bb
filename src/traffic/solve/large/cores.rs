//! Raises the lower bound by unsatisfiable cores, until a plan meets it (the OLL algorithm of
//! MaxSAT solvers).
//!
//! The cost is a sum of counters, and each is assumed to stay within a limit, at first 0. A core is
//! a set of limits that cannot all hold, so the cost is one higher. Each counter of the core is
//! then allowed one more, and a new counter over the core lets only one of them use that. So a
//! model within all the limits costs exactly the number of cores, and no plan of so many rounds
//! costs less.
//!
//! A plan that costs K is optimal once K - 1 rounds allow nothing cheaper. Cores are far quicker to
//! find in a few rounds, so the number of rounds grows, and each formula first checks which cores
//! of the one before still hold.

use std::collections::VecDeque;
use std::sync::Arc;

use super::bounds::Bounds;
use super::counter::{Counted, Counter};
use super::encoding::Formula;
use super::model::Model;
use super::quota::Quota;
use super::sat::{Answer, Lit};
use crate::parallel::{Budget, SolveError};

const FIRST_ROUNDS: usize = 8;
const MAX_ROUNDS: usize = 384;
/// A call of the solver ends after this many conflicts, so that a turn can end on time.
const CONFLICTS_PER_CALL: u64 = 20;
/// The conflicts that may go into checking a core of an earlier formula.
const CONFLICTS_TO_CHECK: u64 = 5_000;
/// The same for showing that a core can do without one of its limits.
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

/// What the solver is being asked. A question may take many calls.
enum Question {
    /// Can all limits hold?
    AllLimits,
    /// Is the core with this number, from an earlier formula, one here too?
    OldCore { number: usize, literals: Vec<Lit> },
    /// Is `needed` and `untried` together a core, without the literal that is `on_trial`?
    SmallerCore { needed: Vec<Lit>, untried: Vec<Lit>, on_trial: Lit },
    /// None: the formula has no plan at all.
    Refuted,
}

pub(super) struct Cores {
    model: Arc<Model>,
    question: Question,
    /// The conflicts that have gone into it.
    conflicts: u64,

    formula: Formula,
    sums: Vec<(Name, Counter)>,
    limits: Vec<Limit>,
    found: Vec<Core>,
    /// How many of those have been relaxed. The others wait until the remaining limits can be met,
    /// which keeps the cores small.
    relaxed: usize,
    /// The cores of earlier formulas that have yet to be checked in this one.
    candidates: VecDeque<Core>,
    next_number: usize,
    /// No solution costs less.
    pub lower_bound: usize,
}

impl Cores {
    pub fn new(model: &Arc<Model>) -> Self {
        Self::with_rounds(model, FIRST_ROUNDS)
    }

    fn with_rounds(model: &Arc<Model>, rounds: usize) -> Self {
        let mut cores = Self {
            model: Arc::clone(model),
            question: Question::AllLimits,
            conflicts: 0,

            formula: Formula::new(model, rounds),
            sums: Vec::new(),
            limits: Vec::new(),
            found: Vec::new(),
            relaxed: 0,
            candidates: VecDeque::new(),
            next_number: 0,
            lower_bound: 0,
        };
        for index in 0..cores.formula.counters.len() {
            cores.limit(Name::Cost(index), 1);
        }
        cores
    }

    /// The work that has gone into the current formula.
    pub fn work(&self) -> u64 {
        self.formula.sat.work()
    }

    fn limit(&mut self, name: Name, level: usize) {
        let counter = match name {
            Name::Cost(index) => &mut self.formula.counters[index],
            Name::Sum(_) => {
                let sum = self.sums.iter_mut().find(|(other, _)| *other == name);
                &mut sum.expect("the sum of a relaxed core").1
            }
        };
        self.limits.push(Limit {
            literal: !counter.reaches(level, &mut self.formula.sat),
            counter: name,
            level,
        });
    }

    /// Tightens the bounds for about `work` more, and returns the work done. `None` once it can do
    /// no more.
    pub fn advance(
        &mut self,
        work: u64,
        bounds: &mut Bounds,
        quota: &mut Quota,
        budget: &Budget,
    ) -> Result<Option<u64>, SolveError> {
        let mut done = 0;
        while done < work && !bounds.is_decided() {
            budget.check()?;
            let bytes = self.formula.sat.bytes();
            let rounds = self.formula.rounds;
            if self.least_cost() < bounds.upper().unwrap_or(usize::MAX) {
                if !quota.covers(bytes, 0) {
                    break;
                }
                let before = self.work();
                self.step(bounds);
                done += 1 + self.work() - before;
                self.lower_bound = self.lower_bound.max(self.least_cost().min(rounds + 1));
                bounds.lower = bounds.lower.max(self.lower_bound);
                continue;
            }
            // These rounds allow nothing cheaper than the best plan. That plan may be far too
            // dear, so the rounds that would prove it optimal are not added all at once.
            let enough = bounds.upper().map_or(usize::MAX, |upper| upper - 1);
            let more_rounds = enough.min(rounds + rounds / 2).min(MAX_ROUNDS);
            if more_rounds == rounds {
                return Ok(None);
            }
            let more_bytes = bytes / rounds * more_rounds;
            if !quota.covers(bytes + more_bytes, more_bytes) {
                break;
            }
            *self = Self {
                candidates: std::mem::take(&mut self.found).into(),
                next_number: self.next_number,
                lower_bound: self.lower_bound,
                ..Self::with_rounds(&self.model, more_rounds)
            };
            self.ask_next();
            done += self.work();
        }
        Ok(Some(done))
    }

    /// No plan of the formula's rounds costs less.
    fn least_cost(&self) -> usize {
        if matches!(self.question, Question::Refuted) { usize::MAX } else { self.found.len() }
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Answer {
        self.conflicts += CONFLICTS_PER_CALL;
        self.formula.sat.solve(assumptions, CONFLICTS_PER_CALL)
    }

    fn ask(&mut self, question: Question) {
        self.question = question;
        self.conflicts = 0;
    }

    /// Works on the current question for one call, and moves on if that settles it.
    fn step(&mut self, bounds: &mut Bounds) {
        match std::mem::replace(&mut self.question, Question::Refuted) {
            Question::AllLimits => {
                let assumptions: Vec<_> = self.limits.iter().map(|limit| limit.literal).collect();
                match self.solve(&assumptions) {
                    Answer::Unknown => self.question = Question::AllLimits,
                    Answer::Core(core) => self.shrink(Vec::new(), core),
                    Answer::Satisfiable => {
                        bounds.offer(self.model.on_board(self.formula.plan()), self.model.metric);
                        self.relax();
                        self.ask_next();
                    }
                }
            }
            Question::OldCore { number, literals } => match self.solve(&literals) {
                Answer::Unknown if self.conflicts < CONFLICTS_TO_CHECK => {
                    self.question = Question::OldCore { number, literals }
                }
                Answer::Core(_) => self.add_core(number, &literals),
                _ => self.ask_next(),
            },
            Question::SmallerCore { mut needed, mut untried, on_trial } => {
                match self.solve(&[&needed[..], &untried].concat()) {
                    Answer::Unknown if self.conflicts < CONFLICTS_TO_SHRINK => {
                        self.question = Question::SmallerCore { needed, untried, on_trial };
                    }
                    Answer::Core(core) => {
                        needed.retain(|literal| core.contains(literal));
                        untried.retain(|literal| core.contains(literal));
                        self.shrink(needed, untried);
                    }
                    _ => {
                        needed.push(on_trial);
                        self.shrink(needed, untried);
                    }
                }
            }
            Question::Refuted => {}
        }
    }

    /// Asks about the next core of an earlier formula whose limits exist here, or else about all
    /// limits.
    fn ask_next(&mut self) {
        while let Some(candidate) = self.candidates.pop_front() {
            if self.literals_of(&candidate).is_none() {
                self.relax();
            }
            if let Some(literals) = self.literals_of(&candidate) {
                return self.ask(Question::OldCore { number: candidate.number, literals });
            }
        }
        self.ask(Question::AllLimits);
    }

    /// The literals that an earlier formula's core has in this one, if all its limits are in force.
    fn literals_of(&self, core: &Core) -> Option<Vec<Lit>> {
        let literal_of = |old: &Limit| {
            let same = self
                .limits
                .iter()
                .find(|limit| limit.counter == old.counter && limit.level == old.level);
            same.map(|limit| limit.literal)
        };
        core.limits.iter().map(literal_of).collect()
    }

    /// Asks whether a core can do without its next untried literal, or else adds the core.
    fn shrink(&mut self, needed: Vec<Lit>, mut untried: Vec<Lit>) {
        let size = needed.len() + untried.len();
        if size == 0 {
            self.ask(Question::Refuted);
        } else if size > 1
            && let Some(on_trial) = untried.pop()
        {
            self.ask(Question::SmallerCore { needed, untried, on_trial });
        } else {
            self.next_number += 1;
            self.add_core(self.next_number, &[needed, untried].concat());
        }
    }

    fn add_core(&mut self, number: usize, literals: &[Lit]) {
        self.formula.sat.add(literals.iter().map(|&literal| !literal));
        let limits =
            self.limits.extract_if(.., |limit| literals.contains(&limit.literal)).collect();
        self.found.push(Core { number, limits });
        self.ask_next();
    }

    fn relax(&mut self) {
        for index in self.relaxed..self.found.len() {
            let name = Name::Sum(self.found[index].number);
            let limits = self.found[index].limits.clone();
            for limit in &limits {
                self.limit(limit.counter, limit.level + 1);
            }
            if limits.len() > 1 {
                let passed = limits.iter().map(|limit| !limit.literal).collect();
                self.sums.push((name, Counter::new(Counted::Trues, passed)));
                self.limit(name, 2);
            }
        }
        self.relaxed = self.found.len();
    }
}
