//! What keeps a partial plan from being a solution, and the cases that each flaw splits into.
//!
//! Each split is complete: a solution that refines the plan refines one of its children. The argument stands with each split.
//! Children are pushed in the reverse of the order in which they are tried.
//!
//! In steps, a solution is cut into single steps, and a known slide is matched with the step on to its target. So no slide ever
//! "ends further on": a new slide covers that case at the same cost. This halves the nodes.
//!
//! A plan with no flaw is a solution in every order that keeps its orderings. Each slide starts where its vehicle stands, no vehicle
//! without a slide is in its way, and every rest of another vehicle on its squares ends before it or begins after it.

use super::estimate::Blocker;
use super::layout::{Layout, Stretch, Way, below, ways_out};
use super::partial::{Link, OpenSlide, Rest, Stack};
use super::threats::Threat;
use crate::traffic::options::Metric;

/// The blocker leaves the slide's way before that slide ends, to one side or the other. Its first slide that ends clear starts
/// where it is not clear.
#[inline(always)]
pub(super) fn split_blocker(layout: &Layout, plan: &[OpenSlide], blocker: Blocker, stack: &mut Stack) {
    let dearer_way = if blocker.cheaper_way == Way::Back { Way::Forward } else { Way::Back };
    for way in [dearer_way, blocker.cheaper_way] {
        let exit = blocker.exits[way as usize];
        if exit != 0 {
            stack.push(plan, |child| {
                child.insert(layout, Rest::whole(blocker.vehicle), way, exit, Link::to(blocker.slide))
            });
        }
    }
}

/// The vehicle stands within the slide's `from` when it starts. Either its known slide before ends there, or a later slide is the
/// first to do so, coming from one side or the other.
#[inline(always)]
pub(super) fn split_broken_start(
    layout: &Layout,
    plan: &[OpenSlide],
    index: usize,
    metric: Metric,
    stack: &mut Stack,
) {
    let slide = plan[index];
    let rest = Rest { vehicle: slide.vehicle, previous: slide.previous, next: Link::to(index) };
    for way in [Way::Forward, Way::Back] {
        stack.push(plan, |child| child.insert(layout, rest, way, slide.from, Link::NONE));
    }
    if let Some(previous) = slide.previous.get().filter(|_| metric == Metric::Moves) {
        stack.push(plan, |child| child.end_within(previous, slide.from));
    }
}

/// Take a square that the two share. The true slide either starts past that square, or covers it. If it covers it, it comes
/// before the rest, after it, or within it. Within it, the vehicle stands clear of the square on one side. Either its known slide
/// before has ended there, or a later slide is the first to do so.
///
/// In steps, a vehicle that drives right across the square has a step that leaves it. That step becomes a slide of its own, which
/// surely covers the square, so there is only one case.
#[inline(always)]
pub(super) fn split_threat(
    layout: &Layout,
    plan: &[OpenSlide],
    threat: Threat,
    metric: Metric,
    stack: &mut Stack,
) {
    let Threat { slide: index, stretch, rest, position, .. } = threat;
    let mover = layout.mover(plan[index].vehicle);
    let other = layout.mover(rest.vehicle);
    // In a shared lane, the square that takes the most clearing is the one furthest into the other vehicle.
    let place = if mover.is_horizontal != other.is_horizontal {
        other.lane
    } else if other.start > mover.start {
        stretch.last.min(position + other.length - 1)
    } else {
        stretch.first.max(position)
    };
    let covering = match plan[index].way {
        Way::Forward => below(place + 1),
        Way::Back => !below((place + 1).saturating_sub(mover.length)),
    };
    if plan[index].from & !covering != 0 {
        if metric == Metric::Steps {
            let own_rest =
                Rest { vehicle: plan[index].vehicle, previous: plan[index].previous, next: Link::to(index) };
            return stack
                .push(plan, |child| child.insert(layout, own_rest, plan[index].way, !covering, Link::NONE));
        }
        stack.push(plan, |child| child.start_within(index, !covering));
    }
    let slide = Link::to(index);
    let within_rest = |child: &mut Stack| {
        child.start_within(index, covering)?;
        child.order(rest.previous, slide)?;
        child.order(slide, rest.next)
    };
    let exits = ways_out(mover, Stretch { first: place, last: place }, other);
    for way in Way::BOTH {
        let exit = exits[way as usize];
        if exit != 0 {
            stack.push(plan, |child| {
                within_rest(child)?;
                child.insert(layout, rest, way, exit, slide)
            });
        }
    }
    if let Some(previous) = rest.previous.get().filter(|_| metric == Metric::Moves) {
        for exit in exits.into_iter().filter(|exit| plan[previous].to & exit != 0) {
            stack.push(plan, |child| {
                child.end_within(previous, exit)?;
                within_rest(child)
            });
        }
    }
    for (first, second) in [(slide, rest.previous), (rest.next, slide)] {
        if let Some((earlier, later)) = first.get().zip(second.get())
            && !plan[earlier].follows(later)
        {
            stack.push(plan, |child| {
                child.start_within(index, covering)?;
                child.order(first, second)
            });
        }
    }
}
