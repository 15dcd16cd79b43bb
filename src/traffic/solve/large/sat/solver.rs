//! The search: decides, learns from conflicts, restarts, and forgets.

use super::learn::Learner;
use super::literal::Lit;
use super::order::VariableHeap;
use super::propagate::{FALSE, Propagator, Reason, TRUE, UNSET};

/// Restarts that grow rarer measured no faster on boards.
const CONFLICTS_PER_RESTART: u64 = 10;
/// The long clauses that are kept at first.
const LONG_CLAUSES: usize = 2_000;

pub(in super::super) enum Answer {
    Satisfiable,
    /// These assumptions cannot all hold.
    Core(Vec<Lit>),
    Unknown,
}

pub(in super::super) struct Sat {
    state: Propagator,
    learner: Learner,
    order: VariableHeap,
    /// By variable, the literal that was last true.
    phases: Vec<Lit>,
    /// Those of the last call. Each has a decision level, so the levels that still stand are the
    /// first of these.
    assumptions: Vec<Lit>,
    /// Each long clause's start, and the number of decision levels that it spanned when learnt; 0
    /// if it was given.
    long: Vec<(u32, usize)>,
    long_limit: usize,
    short_count: usize,
    is_refuted: bool,
    clause: Vec<Lit>,
}

impl Sat {
    pub fn new() -> Self {
        let (state, learner, assumptions, long, clause) = Default::default();
        let mut sat = Self {
            state,
            learner,
            order: VariableHeap::new(),
            phases: Vec::new(),
            assumptions,
            long,
            long_limit: LONG_CLAUSES,
            short_count: 0,
            is_refuted: false,
            clause,
        };
        sat.add_variable();
        sat.state.assign(Lit::TRUE, Reason::NONE);
        sat
    }

    fn add_variable(&mut self) -> Lit {
        let state = &mut self.state;
        let literal = Lit(2 * self.phases.len() as u32);
        state.values.extend([UNSET; 2]);
        state.short.extend([Vec::new(), Vec::new()]);
        state.watches.extend([Vec::new(), Vec::new()]);
        state.causes.push((0, Reason::NONE));
        self.phases.push(!literal);
        literal
    }

    /// A new variable. It is tried as false first.
    pub fn fresh(&mut self) -> Lit {
        self.order.push();
        self.add_variable()
    }

    pub fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.backtrack(0);
        let mut clause = std::mem::take(&mut self.clause);
        clause.clear();
        clause.extend(literals.into_iter().filter(|&literal| self.state.value(literal) != FALSE));
        clause.sort_unstable();
        clause.dedup();
        self.state.work += 30;
        let is_satisfied = clause.iter().any(|&literal| self.state.value(literal) == TRUE);
        let is_tautology = clause.windows(2).any(|pair| pair[0] == !pair[1]);
        match clause[..] {
            _ if is_satisfied || is_tautology => {}
            [] => self.is_refuted = true,
            [unit] => self.state.assign(unit, Reason::NONE),
            _ => _ = self.attach(&clause, 0),
        }
        self.clause = clause;
    }

    fn attach(&mut self, clause: &[Lit], levels: usize) -> Reason {
        let reason = self.state.attach(clause);
        match reason {
            Reason::Long(start) => self.long.push((start, levels)),
            Reason::Short(_) => self.short_count += 1,
        }
        reason
    }

    /// Gives up after about this many conflicts.
    pub fn solve(&mut self, assumptions: &[Lit], mut conflicts: u64) -> Answer {
        self.backtrack(
            self.assumptions.iter().zip(assumptions).take_while(|(old, new)| old == new).count(),
        );
        assumptions.clone_into(&mut self.assumptions);
        let mut conflict = Vec::new();
        let mut learnt = Vec::new();
        while !self.is_refuted {
            if !self.state.propagate(&mut conflict) {
                self.learn(&conflict, &mut learnt);
                conflicts = conflicts.saturating_sub(1);
                if conflicts.is_multiple_of(CONFLICTS_PER_RESTART) {
                    self.backtrack(assumptions.len());
                }
                continue;
            }
            let decision = match assumptions.get(self.state.level_starts.len()) {
                Some(&failed) if self.state.value(failed) == FALSE => {
                    return Answer::Core(self.learner.core(&self.state, failed));
                }
                Some(&assumption) => assumption,
                None if conflicts == 0 => return Answer::Unknown,
                None if self.long.len() > self.long_limit => {
                    self.forget();
                    continue;
                }
                None => {
                    match self.order.next(|variable| self.state.values[2 * variable] != UNSET) {
                        Some(variable) => self.phases[variable],
                        None => return Answer::Satisfiable,
                    }
                }
            };
            self.state.level_starts.push(self.state.trail.len());
            if self.state.value(decision) == UNSET {
                self.state.assign(decision, Reason::NONE);
            }
        }
        Answer::Core(Vec::new())
    }

    fn learn(&mut self, conflict: &[Lit], learnt: &mut Vec<Lit>) {
        if self.state.level_starts.is_empty() {
            self.is_refuted = true;
            return;
        }
        self.learner.analyse(&self.state, conflict, learnt);
        self.order.bump(&mut self.learner.involved);
        let level = |literal: &Lit| self.state.level(*literal).max(self.assumptions.len());
        let levels = learnt.chunk_by(|a, b| level(a) == level(b)).count();
        self.backtrack(learnt.get(1).map_or(0, |&literal| self.state.level(literal)));
        let reason = if learnt.len() > 1 { self.attach(learnt, levels) } else { Reason::NONE };
        self.state.assign(learnt[0], reason);
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.state.level_starts.get(level) else { return };
        for literal in self.state.trail.drain(start..) {
            self.state.values[literal.index()] = UNSET;
            self.state.values[(!literal).index()] = UNSET;
            self.phases[literal.variable()] = literal;
            self.order.unassign(literal.variable());
        }
        self.state.level_starts.truncate(level);
        self.state.head = start;
    }

    /// Drops the half of the long learnt clauses that spanned the most levels. All must be
    /// propagated.
    fn forget(&mut self) {
        self.backtrack(0);
        let mut kept = std::mem::take(&mut self.long);
        kept.sort_unstable_by_key(|&(start, levels)| (levels, std::cmp::Reverse(start)));
        kept.truncate(kept.partition_point(|&(_, levels)| levels == 0).midpoint(kept.len()));
        let mut clauses: Vec<_> = kept
            .iter()
            .map(|&(start, levels)| {
                (self.state.long[self.state.long_clause(start)].to_vec(), levels)
            })
            .collect();
        self.state.long.clear();
        self.state.watches.iter_mut().for_each(Vec::clear);
        clauses
            .retain(|(clause, _)| clause.iter().all(|&literal| self.state.value(literal) != TRUE));
        for (mut clause, levels) in clauses {
            clause.retain(|&literal| self.state.value(literal) == UNSET);
            self.attach(&clause, levels);
        }
        self.long_limit = self.long_limit.max(2 * self.long.len()) + 300;
    }

    /// The literal's value in the model just found.
    pub fn value(&self, literal: Lit) -> bool {
        self.state.value(literal) == TRUE
    }

    pub fn work(&self) -> u64 {
        self.state.work
    }

    /// An estimate, which allows for the spare room of every list.
    pub fn bytes(&self) -> usize {
        200 * self.phases.len()
            + 48 * (self.short_count + self.long.len())
            + 12 * self.state.long.len()
    }
}
