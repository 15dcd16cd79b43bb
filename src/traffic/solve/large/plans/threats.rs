//! Finds the slides that may run into a vehicle that has slides of its own, and picks the threat with the fewest cases.

use super::layout::{Layout, Stretch, Way, ways_out};
use super::partial::{Link, OpenSlide, Rest, Slides};
use crate::sys::bits;
use crate::traffic::board::MAX_SIDE;
use crate::traffic::options::Metric;

/// What a case adds to a flaw's breadth. One that raises the cost is soon cut off, and one past the bound adds nothing.
pub(super) const FREE_CASE: u32 = 3;
const PAID_CASE: u32 = 1;

/// A slide whose squares overlap a rest that it is not known to precede or to follow.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub slide: usize,
    pub stretch: Stretch,
    pub rest: Rest,
    /// Where the vehicle rests.
    pub position: u8,
}

/// The threat of the least breadth, and that breadth. No slide may have a broken start. `slack` is what the plan may yet cost.
#[inline(always)]
pub(super) fn narrowest_threat(
    layout: &Layout,
    plan: &[OpenSlide],
    stretches: &[Stretch],
    metric: Metric,
    slack: u32,
) -> Option<(Threat, u32)> {
    // For each line, the slides that cover a square of it.
    let mut touching: [Slides; 2 * MAX_SIDE] = [0; _];
    for (index, (slide, stretch)) in plan.iter().zip(stretches).enumerate() {
        let mover = layout.mover(slide.vehicle);
        touching[mover.line()] |= 1 << index;
        for place in stretch.first..stretch.last + 1 {
            touching[mover.line_across(place)] |= 1 << index;
        }
    }
    let mut narrowest = None;
    for (index, slide) in plan.iter().enumerate() {
        let mover = layout.mover(slide.vehicle);
        let before = Rest { vehicle: slide.vehicle, previous: Link::NONE, next: Link::to(index) };
        let after = Rest { vehicle: slide.vehicle, previous: Link::to(index), next: slide.next };
        let rests = [(after, slide.target()), (before, mover.start)];
        for &(rest, position) in &rests[..if slide.previous == Link::NONE { 2 } else { 1 }] {
            let mut across = 0;
            for place in position..position + mover.length {
                across |= touching[mover.line_across(place)];
            }
            let earlier = rest.previous.get().map_or(0, |previous| plan[previous].earlier);
            for other in
                bits(touching[mover.line()] & across & !earlier & !(1 << index)).map(|it| it as usize)
            {
                let is_later = rest.next.get().is_some_and(|next| plan[other].follows(next));
                if is_later || plan[other].vehicle == slide.vehicle {
                    continue;
                }
                let threat = Threat { slide: other, stretch: stretches[other], rest, position };
                let breadth = threat.breadth(layout, plan, metric, slack);
                if breadth == 0 {
                    return Some((threat, 0));
                } else if narrowest.is_none_or(|(_, least)| breadth < least) {
                    narrowest = Some((threat, breadth));
                }
            }
        }
    }
    narrowest
}

impl Threat {
    /// A guess at how widely its split branches. It only picks the next flaw, so no answer depends on it.
    #[inline(always)]
    fn breadth(&self, layout: &Layout, plan: &[OpenSlide], metric: Metric, slack: u32) -> u32 {
        let previous = self.rest.previous.get();
        let next = self.rest.next.get();
        let may_come_before = previous.is_some_and(|previous| !plan[self.slide].follows(previous));
        let may_come_after = next.is_some_and(|next| !plan[next].follows(self.slide));
        let mut breadth = FREE_CASE * (u32::from(may_come_before) + u32::from(may_come_after));
        let exits =
            ways_out(layout.mover(plan[self.slide].vehicle), self.stretch, layout.mover(self.rest.vehicle));
        for way in Way::BOTH {
            let exit = exits[way as usize];
            if exit == 0 {
                continue;
            }
            let detour = if metric == Metric::Steps {
                let clear = way.nearest(exit);
                let goal = next.map(|next| plan[next].target());
                let onward = |from: u8| goal.map_or(0, |goal| goal.abs_diff(from));
                u32::from(clear.abs_diff(self.position) + onward(clear) - onward(self.position))
            } else {
                breadth +=
                    FREE_CASE * u32::from(previous.is_some_and(|previous| plan[previous].to & exit != 0));
                1
            };
            if detour == 0 {
                breadth += FREE_CASE;
            } else if detour <= slack {
                breadth += PAID_CASE;
            }
        }
        breadth
    }
}
