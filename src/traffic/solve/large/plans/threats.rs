//! Finds the slides that may run into a vehicle that has slides of its own, and prices the cases of
//! each such threat.
//!
//! A price is a lower bound on what the case adds to the plan's [estimate](super::estimate). It has
//! the new slide of a vehicle, and 1 for each vehicle that starts on its way clear and that the
//! estimate has not counted. [`split_threat`](super::flaws::split_threat) says why the cases are
//! complete.

use super::estimate::detour;
use super::partial::{Link, OpenSlide, Rest, Slides, order};
use super::round::{FREE_CASE, IMPOSSIBLE, Round};
use super::start::{Positions, StartBoard, Stretch, Vehicles, Way, below, ways_out};
use crate::sys::bits;
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;

/// A slide that shares a square with a rest that it is not known to precede or to follow.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub slide: usize,
    pub rest: Rest,
    /// The starts from which the slide covers the square.
    pub covering: Positions,
    /// Whether the step that leaves the square must become a slide of its own. That is never so in
    /// moves.
    pub needs_step: bool,
    /// The price if the slide starts past the square.
    pub start_past: u32,
    /// By way: the positions of the resting vehicle that are clear of the square.
    pub exits: [Positions; 2],
    /// By way: the price if a new slide takes it there, and if its slide before the rest ends
    /// there.
    pub new_slide: [u32; 2],
    pub longer_slide: [u32; 2],
}

impl Threat {
    /// Whether the plan's orderings have dealt with it by now.
    #[inline(always)]
    fn is_settled(&self, plan: &[OpenSlide]) -> bool {
        self.rest.previous.get().is_some_and(|previous| plan[previous].follows(self.slide))
            || self.rest.next.get().is_some_and(|next| plan[self.slide].follows(next))
    }

    /// Whether the square can still be covered before the rest begins.
    #[inline(always)]
    pub fn may_come_before(&self, plan: &[OpenSlide]) -> bool {
        // A new step follows only what the vehicle's slide before it follows.
        let latest =
            if self.needs_step { plan[self.slide].previous.get() } else { Some(self.slide) };
        self.rest
            .previous
            .get()
            .is_some_and(|previous| !latest.is_some_and(|action| plan[action].follows(previous)))
    }

    #[inline(always)]
    pub fn may_come_after(&self, plan: &[OpenSlide]) -> bool {
        self.rest.next.get().is_some_and(|next| !plan[next].follows(self.slide))
    }

    /// Those of the cases that are more than an ordering.
    #[inline(always)]
    fn prices(&self) -> [u32; 5] {
        [
            self.start_past,
            self.new_slide[0],
            self.new_slide[1],
            self.longer_slide[0],
            self.longer_slide[1],
        ]
    }
}

/// A plan with no broken start, and what its estimate has noted.
pub(super) struct Node<'a> {
    pub board: &'a StartBoard,
    pub plan: &'a [OpenSlide],
    pub stretches: &'a [Stretch],
    pub counted: Vehicles,
    pub metric: Metric,
}

impl Node<'_> {
    #[inline(always)]
    pub fn list_threats(&self, threats: &mut Vec<Threat>) {
        let Self { board, plan, .. } = *self;
        threats.clear();
        // For each line, the slides that cover a square of it.
        let mut touching: [Slides; 2 * MAX_SIDE] = [0; _];
        for (index, (slide, stretch)) in plan.iter().zip(self.stretches).enumerate() {
            let mover = board.mover(slide.vehicle);
            touching[mover.line()] |= 1 << index;
            for place in stretch.first..stretch.last + 1 {
                touching[mover.line_across(place)] |= 1 << index;
            }
        }
        for (index, slide) in plan.iter().enumerate() {
            let mover = board.mover(slide.vehicle);
            let before = Rest::before(plan, index);
            let after =
                Rest { vehicle: slide.vehicle, previous: Link::to(index), next: slide.next };
            let rests = [(after, slide.target()), (before, mover.start)];
            for &(rest, position) in &rests[..if slide.previous == Link::NONE { 2 } else { 1 }] {
                let mut across = 0;
                for place in position..position + mover.length {
                    across |= touching[mover.line_across(place)];
                }
                let earlier = rest.previous.get().map_or(0, |previous| plan[previous].earlier);
                for other in bits(touching[mover.line()] & across & !earlier & !(1 << index))
                    .map(|bit| bit as usize)
                {
                    let is_later = rest.next.get().is_some_and(|next| plan[other].follows(next));
                    if !is_later && plan[other].vehicle != slide.vehicle {
                        threats.push(self.threat(other, rest, position));
                    }
                }
            }
        }
    }

    /// The vehicle rests at `position`.
    #[inline(always)]
    fn threat(&self, index: usize, rest: Rest, position: u8) -> Threat {
        let Self { board, plan, metric, .. } = *self;
        let slide = &plan[index];
        let mover = board.mover(slide.vehicle);
        let other = board.mover(rest.vehicle);
        // In a shared lane, the square that takes the most clearing is the one furthest into the
        // other vehicle.
        let place = if mover.is_horizontal != other.is_horizontal {
            other.lane
        } else if other.start > mover.start {
            self.stretches[index].last.min(position + other.length - 1)
        } else {
            self.stretches[index].first.max(position)
        };
        let covering = match slide.way {
            Way::Forward => below(place + 1),
            Way::Back => !below((place + 1).saturating_sub(mover.length)),
        };
        let may_end_within = |slide: Link, positions: Positions| {
            metric == Metric::Moves
                && slide.get().is_some_and(|slide| plan[slide].to & positions != 0)
        };

        let past = slide.from & !covering;
        let needs_step = past != 0 && metric == Metric::Steps;
        let start_past = if past == 0 || needs_step {
            IMPOSSIBLE
        } else {
            u32::from(!may_end_within(slide.previous, past))
        };

        let exits = ways_out(mover, Stretch { first: place, last: place }, other);
        let mut new_slide = [IMPOSSIBLE; 2];
        let mut longer_slide = [IMPOSSIBLE; 2];
        for way in Way::BOTH {
            let exit = exits[way as usize];
            if exit != 0 {
                let clear = way.nearest(exit);
                let met = board.standing_on(other, Stretch::between(other, position, clear))
                    & !self.counted;
                new_slide[way as usize] =
                    met.count_ones() + detour(plan, position, clear, rest.next, metric);
                if may_end_within(rest.previous, exit) {
                    longer_slide[way as usize] = met.count_ones();
                }
            }
        }
        Threat {
            slide: index,
            rest,
            covering,
            needs_step,
            start_past,
            exits,
            new_slide,
            longer_slide,
        }
    }
}

/// What is left of a plan's threats.
pub(super) enum Remaining {
    None,
    /// The one of the least breadth.
    Narrowest {
        threat: Threat,
        breadth: u32,
    },
    /// Some threat cannot be resolved within this round's bound.
    Fatal,
}

/// Adds each ordering to the plan that is a threat's only case in this round. That changes neither
/// the estimate nor the other threats' squares, so it needs no node of its own.
#[inline(always)]
pub(super) fn add_forced_orderings(
    plan: &mut [OpenSlide],
    threats: &[Threat],
    round: &mut Round,
) -> Remaining {
    loop {
        let mut narrowest = Remaining::None;
        let mut least_breadth = u32::MAX;
        let mut has_changed = false;
        for threat in threats {
            if threat.is_settled(plan) {
                continue;
            }
            let may_come_before = threat.may_come_before(plan);
            let orderings = u32::from(may_come_before) + u32::from(threat.may_come_after(plan));
            let cheapest = threat.prices().into_iter().fold(IMPOSSIBLE, u32::min);
            let is_ordering_enough = orderings == 1 && !threat.needs_step;
            if (orderings == 0 || is_ordering_enough) && !round.admits(cheapest) {
                if orderings == 0 {
                    return Remaining::Fatal;
                }
                plan[threat.slide].from &= threat.covering;
                if may_come_before {
                    order(plan, Link::to(threat.slide), threat.rest.previous);
                } else {
                    order(plan, threat.rest.next, Link::to(threat.slide));
                }
                has_changed = true;
                continue;
            }
            let breadth = FREE_CASE * orderings
                + threat.prices().map(|price| round.breadth(price)).iter().sum::<u32>();
            if breadth < least_breadth {
                least_breadth = breadth;
                narrowest = Remaining::Narrowest { threat: *threat, breadth };
            }
        }
        if !has_changed {
            return narrowest;
        }
    }
}
