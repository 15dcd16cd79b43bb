//! Follows the reasons back from a conflict: to a clause to learn, or to the assumptions that
//! caused it.

use super::literal::Lit;
use super::propagate::Propagator;

const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// In the clause, or implied by it.
    Seen,
    NotImplied,
}

#[derive(Default)]
pub(super) struct Learner {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// The variables of the last conflict's analysis.
    pub involved: Vec<usize>,
}

impl Learner {
    fn reset(&mut self, state: &Propagator) {
        self.marks.resize(state.causes.len(), Mark::None);
        self.marked.drain(..).for_each(|variable| self.marks[variable] = Mark::None);
    }

    fn mark(&mut self, literal: Lit, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal.variable());
    }

    /// Resolves a false clause until one literal of the last level remains (the first unique
    /// implication point).
    ///
    /// That literal comes first in `learnt`, and the others by falling level.
    pub fn analyse<'a>(
        &mut self,
        state: &'a Propagator,
        mut clause: &'a [Lit],
        learnt: &mut Vec<Lit>,
    ) {
        self.reset(state);
        learnt.clear();
        let mut open = 0;
        let mut trail = state.trail.iter().rev();
        let asserting = loop {
            for &literal in clause {
                if state.level(literal) > 0 && self.marks[literal.variable()] == Mark::None {
                    self.mark(literal, Mark::Seen);
                    if state.level(literal) == state.level_starts.len() {
                        open += 1;
                    } else {
                        learnt.push(literal);
                    }
                }
            }
            let &latest = trail
                .find(|literal| self.marks[literal.variable()] == Mark::Seen)
                .expect("a literal of the last level");
            open -= 1;
            if open == 0 {
                break !latest;
            }
            clause = state.antecedents(latest);
        };
        self.involved.clone_from(&self.marked);
        learnt.retain(|&literal| !self.follows(state, literal, 0));
        learnt.push(asserting);
        learnt.sort_unstable_by_key(|&literal| std::cmp::Reverse((state.level(literal), literal)));
    }

    /// Whether the clause's other literals make this one false, so that the clause can do without
    /// it.
    fn follows(&mut self, state: &Propagator, literal: Lit, depth: usize) -> bool {
        let antecedents = state.antecedents(literal);
        antecedents[0] != Lit::FALSE
            && depth < MAX_DEPTH
            && antecedents.iter().all(|&other| {
                if state.level(other) > 0 && self.marks[other.variable()] == Mark::None {
                    let mark = if self.follows(state, other, depth + 1) {
                        Mark::Seen
                    } else {
                        Mark::NotImplied
                    };
                    self.mark(other, mark);
                }
                self.marks[other.variable()] != Mark::NotImplied
            })
    }

    /// An assumption that is false, with the decisions that make it so. Those must all be
    /// assumptions.
    pub fn core(&mut self, state: &Propagator, failed: Lit) -> Vec<Lit> {
        self.reset(state);
        let mut core = vec![failed];
        let mut open = vec![!failed];
        while let Some(literal) = open.pop() {
            if state.level(literal) > 0 && self.marks[literal.variable()] == Mark::None {
                self.mark(literal, Mark::Seen);
                match state.antecedents(literal) {
                    [Lit::FALSE, ..] => core.push(literal),
                    others => open.extend(others.iter().map(|&other| !other)),
                }
            }
        }
        core
    }
}
