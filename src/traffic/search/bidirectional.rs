//! Bidirectional breadth-first search for the fewest slides that clear the way out.
//!
//! The goal is a set of states, often far larger than everything that the forward side will visit. So
//! the search starts forward, and opens the backward side only once the goal set proves small beside the
//! work already done. From then on the narrower side advances.

use super::frontier::Frontier;
use super::goals::list_goals;
use super::placements::Placements;
use super::seen::Seen;
use crate::bits::bits;
use crate::parallel::{Budget, SolveError};
use crate::sys::with_best_instructions;

/// When the backward side is opened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backward {
    /// Forward states before the first try at listing the goals. Each further try waits for four times more.
    pub first_try: usize,
    /// Steps that a try may take for each hundred forward states.
    pub steps_percent: usize,
}

const FORWARD_MARK: u64 = 0;
const BACKWARD_MARK: u64 = u64::MAX;

#[derive(Default)]
pub(crate) struct Search {
    forward: Frontier,
    backward: Frontier,
    seen: Seen,
    goals: Vec<u64>,
    /// The states of the plan found, from the root to a goal.
    pub plan: Vec<u64>,
}

/// The shortest plan known: to a forward node, and from there one slide for each blocker.
#[derive(Clone, Copy)]
struct Best {
    slides: u32,
    node: usize,
}

impl Search {
    /// Looks for a shortest plan from `root`, which is known to have at least `at_least` slides.
    pub fn run(
        &mut self,
        placements: &Placements,
        root: u64,
        at_least: u32,
        policy: Backward,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        with_best_instructions(
            #[inline(always)]
            |_| self.run_forward(placements, root, at_least, policy, budget),
        )
    }

    #[inline(always)]
    fn run_forward(
        &mut self,
        placements: &Placements,
        root: u64,
        at_least: u32,
        policy: Backward,
        budget: &mut Budget,
    ) -> Result<bool, SolveError> {
        self.reset_seen(0);
        self.forward.clear();
        self.backward.clear();
        self.forward.push_root(placements, root, self.seen.slots().insert(root));

        let mut best = Best { slides: u32::MAX, node: 0 };
        let mut next_try = policy.first_try;
        loop {
            budget.check()?;
            budget.states += self.forward.width() as u64;
            self.examine_forward(placements, &mut best);
            let is_found = best.slides != u32::MAX;
            if best.slides <= at_least || !self.forward.has_pending() {
                if is_found {
                    self.trace_best(placements, best);
                }
                return Ok(is_found);
            }
            let visited = self.forward.nodes().len();
            if visited >= next_try && !is_found {
                let steps = visited.saturating_mul(policy.steps_percent) / 100;
                if list_goals(placements, root, steps, &mut self.goals) {
                    return self.run_both_sides(placements, budget);
                }
                next_try = visited * 4;
            }
            self.advance::<false>(placements, FORWARD_MARK);
        }
    }

    /// Examines a level, and looks ahead from each state. With `h` vehicles in the way, exactly `h`
    /// slides remain if each can step aside at once, and otherwise more than `h`. So a plan shows up
    /// `h` levels early, and states that cannot beat it are not played.
    #[inline(always)]
    fn examine_forward(&mut self, placements: &Placements, best: &mut Best) {
        let depth = self.forward.depth;
        self.forward.examine(placements, u64::MAX, |node, state, moves| {
            let in_the_way = placements.in_the_way(state);
            let blockers = state & in_the_way;
            let is_easy =
                placements.vehicles_in(blockers) & !placements.vehicles_in(moves & !in_the_way) == 0;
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

    /// The levels so far hold no goal, so the first state that both sides reach lies on a shortest plan.
    fn run_both_sides(&mut self, placements: &Placements, budget: &mut Budget) -> Result<bool, SolveError> {
        self.make_room(self.goals.len());
        let mut slots = self.seen.slots();
        for &goal in &self.goals {
            let (held, slot) = slots.find::<true>(goal);
            *held = goal ^ BACKWARD_MARK;
            self.backward.push_root(placements, goal, slot);
        }
        budget.states += self.backward.width() as u64;
        self.backward.examine(placements, u64::MAX, |_, _, _| true);
        // A side with no moves left has visited its whole cluster without meeting the other side.
        while self.forward.has_pending() && self.backward.has_pending() {
            budget.check()?;
            let mark =
                if self.forward.width() <= self.backward.width() { FORWARD_MARK } else { BACKWARD_MARK };
            if let Some((parent, state)) = self.advance::<true>(placements, mark) {
                let index_in =
                    |side: &Frontier| side.nodes().iter().rposition(|node| node.state == state).unwrap_or(0);
                let (ahead, behind) = if mark == FORWARD_MARK {
                    (parent, index_in(&self.backward))
                } else {
                    (index_in(&self.forward), parent)
                };
                self.trace_forward(ahead);
                self.plan.extend(self.backward.path_to_root(behind));
                return Ok(true);
            }
            let side = if mark == FORWARD_MARK { &mut self.forward } else { &mut self.backward };
            budget.states += side.width() as u64;
            side.examine(placements, u64::MAX, |_, _, _| true);
        }
        Ok(false)
    }

    /// Plays one level of the side with this mark.
    #[inline(always)]
    fn advance<const TWO_SIDED: bool>(&mut self, placements: &Placements, mark: u64) -> Option<(usize, u64)> {
        const STATES_PER_TURN: usize = 128;
        if mark == FORWARD_MARK { &mut self.forward } else { &mut self.backward }.begin_level();
        loop {
            self.make_room(STATES_PER_TURN);
            let side = if mark == FORWARD_MARK { &mut self.forward } else { &mut self.backward };
            let meeting = side.advance::<TWO_SIDED>(placements, self.seen.slots(), mark, STATES_PER_TURN);
            if meeting.is_some() || !side.has_pending() {
                return meeting;
            }
        }
    }

    fn reset_seen(&mut self, states: usize) {
        self.seen
            .reset(self.forward.nodes().iter().chain(self.backward.nodes()).map(|node| node.slot), states);
    }

    #[inline]
    fn make_room(&mut self, more: usize) {
        let states = self.forward.nodes().len() + self.backward.nodes().len() + more;
        if self.seen.has_room_for(states) {
            return;
        }
        // Small tables grow fast. Large ones grow slowly, to stay in the cache.
        self.reset_seen(states + (2 * states).min(1500));
        self.forward.insert_into(0, self.seen.slots(), FORWARD_MARK);
        self.backward.insert_into(0, self.seen.slots(), BACKWARD_MARK);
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
            state = placements.after(state, choices.min_by_key(|to| to.abs_diff(blocker)).unwrap_or(blocker));
            self.plan.push(state);
        }
    }
}
