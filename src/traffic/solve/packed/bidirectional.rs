//! Bidirectional breadth-first search for the fewest slides that clear the way out.
//!
//! The goal is a set of states, often far larger than everything that the forward side will visit.
//! So the search starts forward, and opens the backward side only once the goal set proves small
//! beside the work already done. From then on the narrower side advances.
//!
//! `IN_STEPS` makes every slide one square long. A plan then also takes the own car to its last
//! placement.

use super::frontier::Frontier;
use super::goals::list_goals;
use super::placements::Placements;
use super::seen::{Seen, Side};
use super::strategy::Strategy;
use crate::parallel::{Budget, SolveError};
use crate::sys::{bits, with_best_instructions};

#[derive(Default)]
pub(crate) struct Search {
    forward: Frontier,
    backward: Frontier,
    seen: Seen,
    goals: Vec<u64>,
    /// The states of the plan found, from the root to a goal.
    pub plan: Vec<u64>,
}

/// How a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Solved,
    Trapped,
    /// The budget's count of states has reached [`Strategy::hand_over`].
    Deep,
}

/// The shortest plan known: to a forward node, and from there one slide for each blocker.
#[derive(Clone, Copy)]
struct Best {
    slides: u32,
    node: usize,
}

impl Search {
    /// Looks for a shortest plan from `root`, which is known to have at least `at_least` slides.
    pub fn run<const IN_STEPS: bool>(
        &mut self,
        placements: &Placements,
        root: u64,
        at_least: u32,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Ending, SolveError> {
        with_best_instructions(
            #[inline(always)]
            |_| self.run_forward::<IN_STEPS>(placements, root, at_least, strategy, budget),
        )
    }

    #[inline(always)]
    fn run_forward<const IN_STEPS: bool>(
        &mut self,
        placements: &Placements,
        root: u64,
        at_least: u32,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Ending, SolveError> {
        self.reset_seen(0);
        self.forward.clear();
        self.backward.clear();
        self.add_root(placements, Side::Forward, root);

        let mut best = Best { slides: u32::MAX, node: 0 };
        let mut next_try = strategy.backward.first_try;
        loop {
            budget.check()?;
            budget.states += self.forward.width() as u64;
            if IN_STEPS {
                self.examine_steps(placements, &mut best);
            } else {
                self.examine_forward(placements, &mut best);
            }
            let is_found = best.slides != u32::MAX;
            if best.slides <= at_least || !self.forward.has_pending() {
                if is_found && IN_STEPS {
                    self.trace_forward(best.node);
                    let state = self.forward.nodes()[best.node].state;
                    let ahead = 1..=placements.steps_to_last(state);
                    self.plan.extend(
                        ahead.map(|steps| placements.after(state, state.trailing_zeros() + steps)),
                    );
                } else if is_found {
                    self.trace_best(placements, best);
                }
                return Ok(if is_found { Ending::Solved } else { Ending::Trapped });
            } else if budget.states >= strategy.hand_over && !is_found {
                return Ok(Ending::Deep);
            }
            let visited = self.forward.nodes().len();
            if visited >= next_try && !is_found {
                let steps = visited.saturating_mul(strategy.backward.steps_percent) / 100;
                let ends = if IN_STEPS { 1 << placements[0].vehicle.ilog2() } else { u64::MAX };
                if list_goals(placements, root, ends, steps, &mut self.goals) {
                    let is_solved = self.run_both_sides::<IN_STEPS>(placements, budget)?;
                    return Ok(if is_solved { Ending::Solved } else { Ending::Trapped });
                }
                next_try = visited * 4;
            }
            self.advance::<false>(placements, Side::Forward);
        }
    }

    /// Examines a level, and looks ahead from each state. With `h` vehicles in the way, exactly `h`
    /// slides remain if each can step aside at once, and otherwise more than `h`. So a plan shows
    /// up `h` levels early, and states that cannot beat it are not played.
    #[inline(always)]
    fn examine_forward(&mut self, placements: &Placements, best: &mut Best) {
        let depth = self.forward.depth;
        self.forward.examine::<false>(placements, u64::MAX, |node, state, moves| {
            let in_the_way = placements.in_the_way(state);
            let blockers = state & in_the_way;
            let is_easy = placements.vehicles_in(blockers)
                & !placements.vehicles_in(moves & !in_the_way)
                == 0;
            if !is_easy && best.slides == u32::MAX {
                return true;
            }
            let slides = depth + blockers.count_ones();
            if is_easy && slides < best.slides {
                *best = Best { slides, node };
            }
            slides + 1 < best.slides
        });
    }

    /// Examines a level in steps. The own car's drive remains, and at least a step for each vehicle
    /// in its way.
    #[inline(always)]
    fn examine_steps(&mut self, placements: &Placements, best: &mut Best) {
        let depth = self.forward.depth;
        self.forward.examine::<true>(placements, u64::MAX, |node, state, _| {
            let blockers = state & placements.in_the_way(state);
            let slides = depth + placements.steps_to_last(state) + blockers.count_ones();
            if blockers == 0 && slides < best.slides {
                *best = Best { slides, node };
            }
            slides < best.slides
        });
    }

    /// The levels so far hold no goal, so the first state that both sides reach lies on a shortest
    /// plan.
    #[inline(always)]
    fn run_both_sides<const IN_STEPS: bool>(
        &mut self,
        placements: &Placements,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        self.make_room(self.goals.len());
        for index in 0..self.goals.len() {
            self.add_root(placements, Side::Backward, self.goals[index]);
        }
        budget.states += self.backward.width() as u64;
        self.backward.examine::<IN_STEPS>(placements, u64::MAX, |_, _, _| true);
        // A side with no moves left has visited its whole cluster without meeting the other side.
        while self.forward.has_pending() && self.backward.has_pending() {
            budget.check()?;
            let side = if self.forward.width() <= self.backward.width() {
                Side::Forward
            } else {
                Side::Backward
            };
            if let Some((parent, state)) = self.advance::<true>(placements, side) {
                let index_in = |side: &Frontier| {
                    side.nodes().iter().rposition(|node| node.state == state).unwrap_or(0)
                };
                let (ahead, behind) = if side == Side::Forward {
                    (parent, index_in(&self.backward))
                } else {
                    (index_in(&self.forward), parent)
                };
                self.trace_forward(ahead);
                self.plan.extend(self.backward.path_to_root(behind));
                return Ok(true);
            }
            let frontier = self.frontier(side);
            budget.states += frontier.width() as u64;
            frontier.examine::<IN_STEPS>(placements, u64::MAX, |_, _, _| true);
        }
        Ok(false)
    }

    #[inline(always)]
    fn frontier(&mut self, side: Side) -> &mut Frontier {
        if side == Side::Forward { &mut self.forward } else { &mut self.backward }
    }

    #[inline(always)]
    fn add_root(&mut self, placements: &Placements, side: Side, state: u64) {
        let slot = self.seen.side(side).add_root(state);
        self.frontier(side).push_root(placements, state, slot);
    }

    /// Plays one level of a side.
    #[inline(always)]
    fn advance<const TWO_SIDED: bool>(
        &mut self,
        placements: &Placements,
        side: Side,
    ) -> Option<(usize, u64)> {
        const STATES_PER_TURN: usize = 128;
        self.frontier(side).begin_level();
        loop {
            self.make_room(STATES_PER_TURN);
            let frontier =
                if side == Side::Forward { &mut self.forward } else { &mut self.backward };
            let meeting =
                frontier.advance::<TWO_SIDED>(placements, self.seen.side(side), STATES_PER_TURN);
            if meeting.is_some() || !frontier.has_pending() {
                return meeting;
            }
        }
    }

    fn reset_seen(&mut self, states: usize) {
        self.seen.reset(self.forward.slots().chain(self.backward.slots()), states);
    }

    #[inline]
    fn make_room(&mut self, more: usize) {
        let states = self.forward.nodes().len() + self.backward.nodes().len() + more;
        if self.seen.has_room_for(states) {
            return;
        }
        // Small tables grow fast. Large ones grow slowly, to stay in the cache.
        self.reset_seen(states + (2 * states).min(1500));
        self.forward.insert_into(0, self.seen.side(Side::Forward));
        self.backward.insert_into(0, self.seen.side(Side::Backward));
    }

    fn trace_forward(&mut self, node: usize) {
        self.plan.clear();
        self.plan.extend(self.forward.path_to_root(node));
        self.plan.reverse();
    }

    fn trace_best(&mut self, placements: &Placements, best: Best) {
        self.trace_forward(best.node);
        let mut state = self.forward.nodes()[best.node].state;
        let in_the_way = placements.in_the_way(state);
        let exits = placements.moves(state, placements.blocked_in(state)) & !in_the_way;
        for blocker in bits(state & in_the_way) {
            // The shortest slide that will do.
            let choices = bits(exits & placements[blocker].vehicle);
            state = placements
                .after(state, choices.min_by_key(|to| to.abs_diff(blocker)).unwrap_or(blocker));
            self.plan.push(state);
        }
    }
}
