//! A lower bound on the cost of every solution that refines a partial plan.
//!
//! It is a sum over sets of vehicles that share no member, so no slide is counted twice.
//!
//! 1. A vehicle with known slides passes their targets in order. That takes a move for each, or in steps the distances between the
//!    targets, and at least one step for each.
//! 2. So it covers every square between them. A *blocker* is a vehicle with no known slide that starts on such a square. It must slide
//!    clear, to one side or the other.
//! 3. On that side it covers the squares up to the nearest clear position, so the vehicles that start there must move too. They
//!    cost 1 each, unless they have been counted already. Either side may be the true one, so the cheaper is taken, and the
//!    vehicles of both are marked as counted.

use super::layout::{Layout, Positions, Stretch, Vehicles, Way, ways_out};
use super::partial::{MAX_SLIDES, OpenSlide, moved, origin};
use crate::traffic::options::Metric;

/// The price of a side that a blocker cannot go to.
const IMPOSSIBLE: u32 = 1 << 10;

#[derive(Clone, Copy)]
pub(super) struct Blocker {
    pub vehicle: u8,
    /// The slide that it stands in the way of.
    pub slide: usize,
    /// By way.
    pub exits: [Positions; 2],
    pub cheaper_way: Way,
    /// What the other way costs beyond that.
    pub regret: u32,
}

/// What estimating a plan has shown.
pub(super) struct Estimate {
    pub cost: u32,
    /// A slide that cannot start where the one before it ends.
    pub broken_start: Option<usize>,
    /// The one to deal with first.
    pub blocker: Option<Blocker>,
}

/// `None` if no solution refines the plan. This also notes the stretch that each slide covers.
#[inline(always)]
pub(super) fn estimate(
    layout: &Layout,
    plan: &[OpenSlide],
    metric: Metric,
    stretches: &mut [Stretch; MAX_SLIDES],
) -> Option<Estimate> {
    let price =
        |from: u8, to: u8| if metric == Metric::Steps { u32::from(from.abs_diff(to)).max(1) } else { 1 };
    let moved = moved(plan);
    let mut estimate = Estimate { cost: 0, broken_start: None, blocker: None };
    let mut blockers = 0;
    let mut blocked_slides = 0u64;
    for (index, (slide, stretch)) in plan.iter().zip(&mut *stretches).enumerate() {
        let mover = layout.mover(slide.vehicle);
        let origin = origin(layout, plan, slide);
        estimate.cost += price(origin, slide.target());
        *stretch = Stretch::between(mover, origin, slide.target());
        let in_the_way = layout.standing_on(mover, *stretch) & !moved;
        blockers |= in_the_way;
        blocked_slides |= u64::from(in_the_way != 0) << index;
        if slide.from >> origin & 1 == 0 {
            estimate.broken_start = Some(index);
        }
    }

    let mut counted = moved | blockers;
    let mut highest_urgency = 0;
    while blocked_slides != 0 {
        let index = blocked_slides.ilog2() as usize;
        blocked_slides ^= 1 << index;
        let mover = layout.mover(plan[index].vehicle);
        let mut unpriced = layout.standing_on(mover, stretches[index]) & blockers;
        blockers &= !unpriced;
        while unpriced != 0 {
            let vehicle = unpriced.trailing_zeros() as u8;
            unpriced &= unpriced - 1;
            let blocker = layout.mover(vehicle);
            let exits = ways_out(mover, stretches[index], blocker);
            let mut prices = [IMPOSSIBLE; 2];
            let mut further: Vehicles = 0;
            let mut least_alone = IMPOSSIBLE;
            for way in Way::BOTH {
                if exits[way as usize] != 0 {
                    let clear = way.nearest(exits[way as usize]);
                    let met = layout.standing_on(blocker, Stretch::between(blocker, blocker.start, clear))
                        & !counted;
                    prices[way as usize] = price(blocker.start, clear) + met.count_ones();
                    least_alone = least_alone.min(price(blocker.start, clear));
                    further |= met;
                }
            }
            let least = prices[0].min(prices[1]);
            if least == IMPOSSIBLE {
                return None;
            }
            estimate.cost += least;
            if least > least_alone {
                counted |= further;
            }
            // A blocker with one way out needs no branching, and a dear one is the likeliest to raise the bound.
            let regret = prices[0].abs_diff(prices[1]);
            let urgency = least + if exits.contains(&0) { IMPOSSIBLE } else { 0 };
            if urgency > highest_urgency {
                highest_urgency = urgency;
                let cheaper_way = if prices[1] < prices[0] { Way::Forward } else { Way::Back };
                estimate.blocker = Some(Blocker { vehicle, slide: index, exits, cheaper_way, regret });
            }
        }
    }
    Some(estimate)
}
