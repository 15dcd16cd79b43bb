//! Iterative deepening over partial plans. It can pause after any node.

use super::estimate::{Blocker, estimate};
use super::flaws::{split_blocker, split_broken_start, split_threat};
use super::layout::{Layout, Stretch, Way};
use super::partial::{Link, MAX_SLIDES, OpenSlide, Rest, Stack, origin};
use super::threats::{FREE_CASE, narrowest_threat};
use crate::sys::with_best_instructions;
use crate::traffic::options::Metric;
use crate::traffic::solve::large::bounds::Progress;
use crate::traffic::solve::large::ranges::Mover;
use crate::traffic::vehicle::Slide;

/// It serves one board after another, so that a board needs no allocation.
pub(crate) struct PlanSearch {
    layout: Layout,
    metric: Metric,
    stack: Stack,
    /// The node that is being looked at, and what each of its slides covers.
    plan: Vec<OpenSlide>,
    stretches: [Stretch; MAX_SLIDES],
    /// This round leaves out the plans that cost more. No solution costs less.
    bound: u32,
    /// The least cost of those left out.
    next_bound: Option<u32>,
}

impl Default for PlanSearch {
    fn default() -> Self {
        Self {
            layout: Layout::empty(),
            metric: Metric::Moves,
            stack: Stack::default(),
            plan: Vec::new(),
            stretches: [Stretch::default(); _],
            bound: 0,
            next_bound: None,
        }
    }
}

impl PlanSearch {
    /// Starts on a board whose own car is not at the edge.
    pub fn start(&mut self, movers: &[Mover], metric: Metric) {
        with_best_instructions(
            #[inline(always)]
            |_| self.layout.fill(movers),
        );
        self.metric = metric;
        self.stack.clear();
        self.bound = 0;
        self.next_bound = Some(1);
    }

    pub fn lower_bound(&self) -> usize {
        self.bound as usize
    }

    /// Looks at up to `nodes` more nodes, and takes those from `nodes`. `known_bound` is a lower bound that has been proved.
    pub fn advance(&mut self, nodes: &mut u64, known_bound: usize) -> Progress {
        // The rounds below that bound can find nothing.
        if self.bound < known_bound as u32 {
            self.stack.clear();
            self.bound = known_bound as u32;
            self.next_bound = Some(self.bound);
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
                let Some(bound) = self.next_bound.take() else { return Progress::Trapped };
                self.bound = bound;
                let edge = 1 << self.layout.mover(0).high;
                self.stack.push(&[], |root| {
                    root.insert(&self.layout, Rest::whole(0), Way::Forward, edge, Link::NONE)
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

    /// Splits the node by a broken start, or else by the flaw with the fewest cases.
    #[inline(always)]
    fn expand(&mut self) -> Option<Progress> {
        let Self { layout, plan, stack, stretches, .. } = self;
        let estimate = estimate(layout, plan, self.metric, stretches)?;
        if estimate.cost > self.bound {
            self.next_bound = Some(self.next_bound.map_or(estimate.cost, |least| least.min(estimate.cost)));
            return None;
        } else if plan.len() == MAX_SLIDES {
            return Some(Progress::TooLarge);
        } else if let Some(slide) = estimate.broken_start {
            split_broken_start(layout, plan, slide, self.metric, stack);
            return None;
        }
        let slack = self.bound - estimate.cost;
        let breadth_of =
            |blocker: Blocker| if blocker.regret > slack { FREE_CASE } else { 2 * FREE_CASE - 1 };
        match (narrowest_threat(layout, plan, stretches, self.metric, slack), estimate.blocker) {
            (Some((threat, breadth)), blocker) if blocker.is_none_or(|it| breadth <= breadth_of(it)) => {
                split_threat(layout, plan, threat, self.metric, stack);
            }
            (_, Some(blocker)) => split_blocker(layout, plan, blocker, stack),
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
            distance: isize::from(slide.target()) - isize::from(origin(&self.layout, &self.plan, slide)),
        };
        slides.into_iter().map(as_played).collect()
    }
}
