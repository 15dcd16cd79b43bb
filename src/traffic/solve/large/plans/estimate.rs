//! A lower bound on the cost of every solution that refines a partial plan.
//!
//! It is a sum over sets of vehicles that share no member, so no slide is counted twice.
//!
//! 1. A vehicle with known slides passes their targets in order. That takes a move for each, or in
//!    steps the distances between the targets, and at least one step for each.
//! 2. So it covers every square between them. A *blocker* is a vehicle with no known slide that
//!    starts on such a square. It must slide clear, to one side or the other.
//! 3. On that side it covers the squares up to the nearest clear position, so the vehicles that
//!    start there must slide clear too, and they in turn make others move, which cost 1 each. None
//!    is counted that has been counted already. Either side may be the true one, so the cheaper is
//!    taken, and the vehicles of both are marked as counted.
//!
//! A further level of blockers saves as much time as it takes.

use super::partial::{Link, MAX_SLIDES, OpenSlide, moved, origin};
use super::round::IMPOSSIBLE;
use super::start::{Positions, StartBoard, Stretch, Vehicles, Way, members, ways_out};
use crate::traffic::options::Metric;
use crate::traffic::solve::large::ranges::Mover;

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
    /// The cost includes no move of any other vehicle.
    pub counted: Vehicles,
    /// A slide that cannot start where the one before it ends.
    pub broken_start: Option<usize>,
    /// The one to deal with first.
    pub blocker: Option<Blocker>,
}

#[inline(always)]
fn price(from: u8, to: u8, metric: Metric) -> u32 {
    if metric == Metric::Steps { u32::from(from.abs_diff(to)).max(1) } else { 1 }
}

/// What a vehicle pays more if it goes from `position` to `stop` before its slide `next`.
#[inline(always)]
pub(super) fn detour(
    plan: &[OpenSlide],
    position: u8,
    stop: u8,
    next: Link,
    metric: Metric,
) -> u32 {
    let onward = |from| next.get().map_or(0, |next| price(from, plan[next].target(), metric));
    price(position, stop, metric) + onward(stop) - onward(position)
}

/// The least that some vehicles must pay together.
#[derive(Clone, Copy)]
struct Share {
    cost: u32,
    vehicles: Vehicles,
}

/// What it takes to get a vehicle with no known slide out of a mover's way.
struct Clearing {
    /// By way.
    exits: [Positions; 2],
    prices: [u32; 2],
    /// The cheaper price, and the other vehicles that it counts on.
    share: Share,
}

/// `share_of` prices the vehicles that stand on a stretch of the vehicle's own way out, and have
/// not been counted.
#[inline(always)]
fn clearing(
    board: &StartBoard,
    vehicle: &Mover,
    exits: [Positions; 2],
    counted: Vehicles,
    metric: Metric,
    share_of: impl Fn(Vehicles, Stretch) -> Share,
) -> Clearing {
    let mut prices = [IMPOSSIBLE; 2];
    let mut least_alone = IMPOSSIBLE;
    let mut further = 0;
    for way in Way::BOTH {
        if exits[way as usize] != 0 {
            let clear = way.nearest(exits[way as usize]);
            let stretch = Stretch::between(vehicle, vehicle.start, clear);
            let alone = price(vehicle.start, clear, metric);
            let others = share_of(board.standing_on(vehicle, stretch) & !counted, stretch);
            prices[way as usize] = (alone + others.cost).min(IMPOSSIBLE);
            least_alone = least_alone.min(alone);
            further |= others.vehicles;
        }
    }
    let cost = prices[0].min(prices[1]);
    Clearing {
        exits,
        prices,
        share: Share { cost, vehicles: if cost > least_alone { further } else { 0 } },
    }
}

/// What the vehicles `met` pay to clear a stretch of a blocker's lane, with those that they make
/// move.
#[inline(always)]
fn further_share(
    board: &StartBoard,
    blocker: &Mover,
    stretch: Stretch,
    met: Vehicles,
    counted: Vehicles,
    metric: Metric,
) -> Share {
    let mut total = Share { cost: 0, vehicles: met };
    for vehicle in members(met) {
        let vehicle = board.mover(vehicle);
        let exits = ways_out(blocker, stretch, vehicle);
        let one_each = |vehicles: Vehicles, _| Share { cost: vehicles.count_ones(), vehicles };
        let share =
            clearing(board, vehicle, exits, counted | total.vehicles, metric, one_each).share;
        total.cost += share.cost;
        total.vehicles |= share.vehicles;
    }
    total
}

/// `None` if no solution refines the plan. This also notes the stretch that each slide covers.
#[inline(always)]
pub(super) fn estimate(
    board: &StartBoard,
    plan: &[OpenSlide],
    metric: Metric,
    stretches: &mut [Stretch; MAX_SLIDES],
) -> Option<Estimate> {
    let moved = moved(plan);
    let mut cost = 0;
    let mut broken_start = None;
    let mut blockers = 0;
    let mut blocked_slides = 0u64;
    for (index, (slide, stretch)) in plan.iter().zip(&mut *stretches).enumerate() {
        let mover = board.mover(slide.vehicle);
        let origin = origin(board, plan, slide);
        cost += price(origin, slide.target(), metric);
        *stretch = Stretch::between(mover, origin, slide.target());
        let in_the_way = board.standing_on(mover, *stretch) & !moved;
        blockers |= in_the_way;
        blocked_slides |= u64::from(in_the_way != 0) << index;
        if (slide.from >> origin) & 1 == 0 {
            broken_start = Some(index);
        }
    }

    let mut estimate = Estimate { cost, counted: moved | blockers, broken_start, blocker: None };
    let mut highest_price = 0;
    // The newest slides come first, which gives a higher bound than the other order.
    while blocked_slides != 0 {
        let slide = blocked_slides.ilog2() as usize;
        blocked_slides ^= 1 << slide;
        let mover = board.mover(plan[slide].vehicle);
        let unpriced = board.standing_on(mover, stretches[slide]) & blockers;
        blockers &= !unpriced;
        for vehicle in members(unpriced) {
            let blocker = board.mover(vehicle);
            let counted = estimate.counted;
            let Clearing { exits, prices, share } = clearing(
                board,
                blocker,
                ways_out(mover, stretches[slide], blocker),
                counted,
                metric,
                #[inline(always)]
                |met, stretch| further_share(board, blocker, stretch, met, counted, metric),
            );
            if share.cost == IMPOSSIBLE {
                return None;
            }
            estimate.cost += share.cost;
            estimate.counted |= share.vehicles;
            // The blocker with the dearest way goes first: that way is soon cut off, if there is
            // one at all.
            let dearer_price = prices[0].max(prices[1]);
            if dearer_price > highest_price {
                highest_price = dearer_price;
                let cheaper_way = if prices[1] < prices[0] { Way::Forward } else { Way::Back };
                let regret = dearer_price - share.cost;
                estimate.blocker = Some(Blocker { vehicle, slide, exits, cheaper_way, regret });
            }
        }
    }
    Some(estimate)
}
