//! How the methods share a round.
//!
//! No method is best on every board, and the one whose lower bound is ahead is the likeliest to
//! finish. So each has a full share, which halves for every few steps that its bound is behind the
//! highest. The numbers were fitted on random boards from 7×7 to 16×16, in both metrics. The
//! optimum is flat, so they are rounded.

use super::contender::{Contender, Method};
use super::lanes::LaneSearch;
use super::model::Model;
use crate::traffic::options::Metric;

/// How a share falls as a bound falls behind.
struct Decline {
    steps_per_halving: usize,
    most_halvings: usize,
}

impl Decline {
    fn apply(&self, share: u64, steps_behind: usize) -> u64 {
        share >> (steps_behind / self.steps_per_halving).min(self.most_halvings)
    }
}

const PLANS_SHARE: u64 = 1_024;
/// The plan search grows fastest with the depth, so it seldom catches up.
const PLANS_DECLINE: Decline = Decline { steps_per_halving: 1, most_halvings: 6 };

const SAT_SHARE: u64 = 2_048;
/// SAT starts late, and often overtakes the others.
const SAT_DECLINE: Decline = Decline { steps_per_halving: 16, most_halvings: 2 };

/// Divided by the number of vehicles, this is the share of one axis.
const LANES_SHARE: u64 = 48_000;
const LANES_DECLINE: Decline = Decline { steps_per_halving: 3, most_halvings: 4 };
/// After this many units, which take about a second, the lane search has its full share wherever
/// its bound is. On a deep board that bound rises ever faster, and SAT's ever more slowly.
const LONG_SOLVE: u64 = 20_000_000;
/// For the axis that is behind the other.
const AXIS_DECLINE: Decline = Decline { steps_per_halving: 1, most_halvings: 4 };

/// The share of each contender, in their order, on a board that has cost `spent` units.
pub(super) fn shares_of(contenders: &[Contender], model: &Model, spent: u64) -> Vec<u64> {
    // A move is about two steps.
    let steps = |cost: usize| if model.metric == Metric::Moves { 2 * cost } else { cost };
    let highest = contenders.iter().map(|contender| contender.own_bound).max().unwrap_or(0);
    let lane_searches = || contenders.iter().filter_map(Contender::lanes);
    let lanes_bound = lane_searches().map(|lanes| lanes.lower_bound).max().unwrap_or(0);
    let lanes_level = lane_searches().map(LaneSearch::level).max().unwrap_or(0);
    let vehicles = model.sliders.len() as u64;

    let share_of = |contender: &Contender| match &contender.method {
        Method::Plans(_) => PLANS_DECLINE.apply(PLANS_SHARE, steps(highest - contender.own_bound)),
        Method::Sat(_) => SAT_DECLINE.apply(SAT_SHARE, steps(highest - contender.own_bound)),
        Method::Lanes(lanes) => {
            let full = LANES_SHARE / vehicles;
            let behind = if spent < LONG_SOLVE { steps(highest - lanes_bound) } else { 0 };
            let of_each_axis = LANES_DECLINE.apply(full, behind);
            AXIS_DECLINE.apply(of_each_axis, steps(lanes_level - lanes.level()))
        }
        Method::Pairs => 0,
    };
    contenders.iter().map(share_of).collect()
}
