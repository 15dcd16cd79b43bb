//! Iterative deepening over partial plans. It can pause after any node.

use super::estimate::estimate;
use super::flaws::{split_blocker, split_broken_start, split_threat};
use super::partial::{Link, MAX_SLIDES, OpenSlide, Rest, Stack, origin};
use super::round::{FREE_CASE, Round};
use super::start::{StartBoard, Stretch, Way};
use super::threats::{Node, Remaining, Threat, add_forced_orderings};
use crate::sys::with_best_instructions;
use crate::traffic::options::Metric;
use crate::traffic::solve::large::bounds::Progress;
use crate::traffic::solve::large::ranges::Mover;
use crate::traffic::vehicle::Slide;

/// A child has at most this many slides more than its parent.
const MAX_NEW_SLIDES: usize = 2;

/// It serves one board after another, so that a board needs no allocation.
pub(crate) struct PlanSearch {
    board: StartBoard,
    metric: Metric,
    stack: Stack,
    /// The node that is being looked at, what each of its slides covers, and its threats.
    plan: Vec<OpenSlide>,
    stretches: [Stretch; MAX_SLIDES],
    threats: Vec<Threat>,
    round: Round,
    /// The longest plan that has been split.
    longest_plan: Vec<OpenSlide>,
}

impl Default for PlanSearch {
    fn default() -> Self {
        Self {
            board: StartBoard::empty(),
            metric: Metric::Moves,
            stack: Stack::default(),
            plan: Vec::new(),
            stretches: [Stretch::default(); _],
            threats: Vec::new(),
            round: Round::default(),
            longest_plan: Vec::new(),
        }
    }
}

impl PlanSearch {
    /// Starts on a board whose own car is not at the edge.
    pub fn start(&mut self, movers: &[Mover], metric: Metric) {
        with_best_instructions(
            #[inline(always)]
            |_| self.board.fill(movers),
        );
        self.metric = metric;
        self.stack.clear();
        self.round = Round { next_bound: Some(1), ..Round::default() };
        self.longest_plan.clear();
    }

    pub fn lower_bound(&self) -> usize {
        self.round.bound as usize
    }

    /// Whether a vehicle of the board slides in the longest plan so far, and so is likely to
    /// matter.
    pub fn has_moved(&self, vehicle: usize) -> bool {
        self.longest_plan.iter().any(|slide| usize::from(slide.vehicle) == vehicle)
    }

    /// Looks at up to `nodes` more nodes, and takes those from `nodes`. `known_bound` is a lower
    /// bound that has been proved.
    pub fn advance(&mut self, nodes: &mut u64, known_bound: usize) -> Progress {
        // The rounds below that bound can find nothing.
        if self.round.bound < known_bound as u32 {
            self.stack.clear();
            self.round.bound = known_bound as u32;
            self.round.next_bound = Some(self.round.bound);
        }
        with_best_instructions(
            #[inline(always)]
            |_| self.run(nodes),
        )
    }

    #[inline(always)]
    fn run(&mut self, nodes: &mut u64) -> Progress {
        while *nodes > 0 {
            if !self.stack.pop_into(&mut self.plan) {
                // A round that has left nothing out has refuted every case.
                let Some(bound) = self.round.next_bound.take() else { return Progress::Trapped };
                self.round.bound = bound;
                let edge = 1 << self.board.mover(0).high;
                self.stack.push(&[], |root| {
                    root.insert(&self.board, Rest::whole(0), Way::Forward, edge, Link::NONE)
                });
                continue;
            }
            *nodes -= 1;
            if let Some(ending) = self.expand() {
                return ending;
            }
        }
        Progress::Paused
    }

    /// Splits the node by a broken start, or else by the flaw of the least breadth.
    #[inline(always)]
    fn expand(&mut self) -> Option<Progress> {
        let metric = self.metric;
        let Self { board, plan, stack, stretches, threats, round, longest_plan, .. } = self;
        let estimate = estimate(board, plan, metric, stretches)?;
        round.cost = estimate.cost;
        if !round.admits(0) {
            return None;
        } else if plan.len() + MAX_NEW_SLIDES > MAX_SLIDES {
            return Some(Progress::TooLarge);
        } else if let Some(slide) = estimate.broken_start {
            split_broken_start(board, plan, slide, metric, round, stack);
            return None;
        }
        if plan.len() > longest_plan.len() {
            longest_plan.clone_from(plan);
        }
        Node { board, plan, stretches, counted: estimate.counted, metric }.list_threats(threats);
        let blocker_breadth =
            estimate.blocker.map_or(u32::MAX, |blocker| FREE_CASE + round.breadth(blocker.regret));
        match (add_forced_orderings(plan, threats, round), estimate.blocker) {
            (Remaining::Fatal, _) => {}
            (Remaining::Narrowest { threat, breadth }, _) if breadth <= blocker_breadth => {
                split_threat(board, plan, &threat, round, stack);
            }
            (_, Some(blocker)) => split_blocker(board, plan, blocker, stack),
            (_, None) => return Some(Progress::Solved(self.in_order())),
        }
        None
    }

    /// The slides of a plan with no flaw. One that follows another has more slides before it.
    fn in_order(&self) -> Vec<Slide> {
        let mut slides: arrayvec::ArrayVec<_, MAX_SLIDES> = self.plan.iter().collect();
        slides.sort_by_key(|slide| slide.earlier.count_ones());
        let as_played = |slide: &OpenSlide| Slide {
            vehicle: slide.vehicle.into(),
            distance: isize::from(slide.target())
                - isize::from(origin(&self.board, &self.plan, slide)),
        };
        slides.into_iter().map(as_played).collect()
    }
}
