//! What the methods have proved about a board so far.

use super::model::Plan;
use crate::text::counted;
use crate::traffic::options::Metric;

/// How a search's turn has ended.
pub(crate) enum Progress {
    Solved(Plan),
    Trapped,
    Paused,
    /// It has reached a limit of its own, and can do no more.
    TooLarge,
}

#[derive(Clone, Default)]
pub(crate) struct Bounds {
    /// No plan costs less.
    pub lower: usize,
    /// The cheapest plan so far, and its cost.
    pub best: Option<(Plan, usize)>,
    pub is_trapped: bool,
    /// A plan that costs no more than this need not be optimal.
    pub good_enough: usize,
}

impl Bounds {
    pub fn upper(&self) -> Option<usize> {
        self.best.as_ref().map(|&(_, cost)| cost)
    }

    /// Keeps a plan if it is the cheapest so far, and returns its cost.
    pub(super) fn offer(&mut self, plan: Plan, metric: Metric) -> usize {
        let cost = metric.cost(plan.iter().map(|slide| slide.distance));
        if self.upper().is_none_or(|upper| cost < upper) {
            self.best = Some((plan, cost));
        }
        cost
    }

    /// Notes how a turn of an exact search has ended, and returns whether that search can go on.
    pub(super) fn record(&mut self, progress: Progress, metric: Metric) -> bool {
        match progress {
            Progress::Solved(plan) => self.lower = self.offer(plan, metric),
            Progress::Trapped => self.is_trapped = true,
            Progress::Paused => {}
            Progress::TooLarge => return false,
        }
        true
    }

    /// Takes over what another method has proved. Of two plans that cost the same, it keeps its
    /// own.
    pub(super) fn merge(&mut self, other: &Self) {
        self.lower = self.lower.max(other.lower);
        self.is_trapped |= other.is_trapped;
        if other.upper().unwrap_or(usize::MAX) < self.upper().unwrap_or(usize::MAX) {
            self.best.clone_from(&other.best);
        }
    }

    pub(super) fn may_be_trapped(&self) -> bool {
        self.best.is_none() && !self.is_trapped
    }

    pub(super) fn is_decided(&self) -> bool {
        self.is_trapped
            || self.upper().is_some_and(|upper| upper <= self.lower.max(self.good_enough))
    }

    pub fn describe(&self, metric: Metric) -> String {
        match self.upper() {
            Some(upper) => {
                format!("it takes from {} to {}", self.lower, counted(upper, metric.unit()))
            }
            None => format!(
                "it takes at least {}, if it can be solved",
                counted(self.lower, metric.unit())
            ),
        }
    }
}
