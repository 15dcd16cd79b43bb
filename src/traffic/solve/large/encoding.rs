//! The plans of a fixed number of rounds, as a SAT formula.
//!
//! Many vehicles may move in one round. Each holds all the squares that it sweeps, and a square has one holder,
//! so the moves of a round can be made in any order.

use super::model::{Model, Plan};
use crate::parallel::{Budget, SolveError};
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;
use crate::traffic::vehicle::Slide;
use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};

/// Stops the SAT solver after some conflicts, or when the budget ends.
struct Brake<'a> {
    conflicts_left: u64,
    budget: Budget<'a>,
    is_over: bool,
}

impl Callbacks for Brake<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
            self.is_over = self.budget.check().is_err();
        }
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.is_over
    }
}

pub(super) struct Formula<'a> {
    pub rounds: usize,
    model: &'a Model,
    solver: batsat::Solver<Brake<'a>>,
    truth: Lit,
    clause: Vec<Lit>,
    /// By vehicle, time and position: whether the vehicle is at that position or past it.
    at_least: Vec<Vec<[Lit; MAX_SIDE + 1]>>,
    /// By vehicle: the literals that each cost one when they are true.
    units: Vec<Vec<Lit>>,
    /// Entry K is true if the plan costs more than K. It is built when a cost is first limited.
    exceeds: Vec<Lit>,
}

impl<'a> Formula<'a> {
    pub fn new(model: &'a Model, rounds: usize, budget: Budget<'a>) -> Result<Self, SolveError> {
        let mut solver =
            batsat::Solver::new(SolverOpts::default(), Brake { conflicts_left: 0, budget, is_over: false });
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let mut formula = Self {
            rounds,
            model,
            solver,
            truth,
            clause: Vec::new(),
            at_least: Vec::new(),
            units: Vec::new(),
            exceeds: Vec::new(),
        };
        formula.add_positions();
        let moved = formula.add_moves();
        for round in 0..rounds {
            formula.solver.cb().budget.check()?;
            formula.add_squares(round, &moved);
        }
        Ok(formula)
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn add_positions(&mut self) {
        for (index, slider) in self.model.sliders.iter().enumerate() {
            let mut times = Vec::new();
            for time in 0..=self.rounds {
                let (low, high) = match time {
                    0 => (slider.start(), slider.start()),
                    _ if time == self.rounds && index == 0 => (slider.high, slider.high),
                    _ => (slider.low, slider.high),
                };
                let mut order = std::array::from_fn(|at| if at <= low { self.truth } else { !self.truth });
                for at in low + 1..=high {
                    order[at] = self.fresh();
                    self.add([!order[at], order[at - 1]]);
                }
                times.push(order);
            }
            self.at_least.push(times);
        }
    }

    /// Returns, by vehicle and round, whether it moves.
    fn add_moves(&mut self) -> Vec<Vec<Lit>> {
        let mut all = Vec::new();
        for (index, slider) in self.model.sliders.iter().enumerate() {
            let (mut moved, mut units) = (Vec::<Lit>::new(), Vec::new());
            for round in 0..self.rounds {
                let (moves, before, after) =
                    (self.fresh(), self.at_least[index][round], self.at_least[index][round + 1]);
                for at in slider.low + 1..=slider.high {
                    let passes = if self.model.metric == Metric::Steps { self.fresh() } else { moves };
                    self.add([!before[at], after[at], passes]);
                    self.add([before[at], !after[at], passes]);
                    if passes != moves {
                        self.add([!passes, moves]);
                        units.push(passes);
                    }
                }
                // Two moves in a row would merge into one.
                moved.last().into_iter().for_each(|&earlier| self.add([!earlier, !moves]));
                moved.push(moves);
            }
            self.units.push(if self.model.metric == Metric::Steps { units } else { moved.clone() });
            all.push(moved);
        }
        all
    }

    fn add_squares(&mut self, round: usize, moved: &[Vec<Lit>]) {
        let mut holders = vec![Vec::<Lit>::new(); MAX_SIDE * MAX_SIDE];
        for (index, slider) in self.model.sliders.iter().enumerate() {
            let ends = [self.at_least[index][round], self.at_least[index][round + 1]];
            for at in slider.span() {
                let holds = self.fresh();
                for (low, high) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    self.add([
                        ends[low][at + 1],
                        !ends[high][(at + 1).saturating_sub(slider.vehicle.length)],
                        holds,
                    ]);
                }
                let (row, column) = slider.vehicle.square_at(at);
                holders[row * MAX_SIDE + column].iter().for_each(|&other| self.add([!other, !holds]));
                holders[row * MAX_SIDE + column].push(holds);
            }
            // Every move can be put off until just before one that needs its squares. Only such plans are allowed.
            if index > 0 || round + 1 < self.rounds {
                let neighbours = self
                    .model
                    .sliders
                    .iter()
                    .zip(moved)
                    .filter(|(other, _)| other.index != slider.index && other.can_meet(slider));
                self.add(
                    neighbours
                        .filter_map(|(_, moves)| moves.get(round + 1).copied())
                        .chain([!moved[index][round]]),
                );
            }
        }
    }

    /// A totalizer: entry K of the sum is true if more than K of its inputs are. Entries from `cap` on are left out.
    fn sum(&mut self, parts: &[Vec<Lit>], cap: usize) -> Vec<Lit> {
        if parts.len() < 2 {
            return parts.concat();
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let (left, right) = (self.sum(left, cap), self.sum(right, cap));
        let total: Vec<_> = (0..cap.min(left.len() + right.len())).map(|_| self.fresh()).collect();
        let truth = self.truth;
        let reaches = |sum: &[Lit], count: usize| count.checked_sub(1).map_or(truth, |index| sum[index]);
        for (first, second) in
            (0..=left.len()).flat_map(|first| (0..=right.len()).map(move |second| (first, second)))
        {
            if first + second <= total.len() {
                self.add([!reaches(&left, first), !reaches(&right, second), reaches(&total, first + second)]);
            }
        }
        total
    }

    /// Allows only plans that cost less than this. The limit must not rise.
    pub fn require_less_than(&mut self, cost: usize) {
        if self.exceeds.is_empty() {
            let units = std::mem::take(&mut self.units);
            // Summing each vehicle on its own first makes the proofs far shorter.
            let sum_of = |units: Vec<Lit>| {
                self.sum(&units.into_iter().map(|unit| vec![unit]).collect::<Vec<_>>(), cost)
            };
            let vehicles: Vec<_> = units.into_iter().map(sum_of).collect();
            self.exceeds = self.sum(&vehicles, cost);
        }
        self.exceeds.get(cost - 1).copied().into_iter().for_each(|too_many| self.add([!too_many]));
    }

    /// Looks for a plan for some more conflicts. `Some(None)` proves that there is none.
    pub fn solve(&mut self, conflicts: u64) -> Option<Option<Plan>> {
        self.solver.cb_mut().conflicts_left = conflicts;
        let result = self.solver.solve_limited(&[]);
        (result != lbool::UNDEF).then(|| (result == lbool::TRUE).then(|| self.plan()))
    }

    pub fn conflicts(&self) -> u64 {
        self.solver.num_conflicts()
    }

    fn plan(&self) -> Plan {
        let position = |vehicle: usize, time: usize| {
            self.at_least[vehicle][time]
                .iter()
                .filter(|&&it| self.solver.value_lit(it) == lbool::TRUE)
                .count() as isize
        };
        let all =
            (0..self.rounds).flat_map(|round| (0..self.at_least.len()).map(move |vehicle| (round, vehicle)));
        let slides = all.map(|(round, vehicle)| Slide {
            vehicle,
            distance: position(vehicle, round + 1) - position(vehicle, round),
        });
        let mut plan: Plan = slides.filter(|slide| slide.distance != 0).collect();
        plan.truncate(plan.iter().rposition(|slide| slide.vehicle == 0).map_or(0, |last| last + 1));
        plan
    }
}
