//! What keeps a partial plan from being a solution, and the cases that each flaw splits into.
//!
//! Each split is complete: a solution that refines the plan refines one of its children. The
//! argument stands with each split. Children are pushed in the reverse of the order in which they
//! are tried. One whose price is known to be past the round's bound is left out at once.
//!
//! In steps, a solution is cut into single steps, and a known slide is matched with the step on to
//! its target. So no slide ever "ends further on": a new slide covers that case at the same cost.
//! This halves the nodes.
//!
//! A plan with no flaw is a solution in every order that keeps its orderings. Each slide starts
//! where its vehicle stands, no vehicle without a slide is in its way, and every rest of another
//! vehicle on its squares ends before it or begins after it.

use super::estimate::{Blocker, detour};
use super::partial::{Link, OpenSlide, Rest, Stack, origin};
use super::round::Round;
use super::start::{StartBoard, Way, range_of};
use super::threats::Threat;
use crate::traffic::options::Metric;

/// The blocker leaves the slide's way before that slide ends, to one side or the other. Its first
/// slide that ends clear starts where it is not clear.
#[inline(always)]
pub(super) fn split_blocker(
    board: &StartBoard,
    plan: &[OpenSlide],
    blocker: Blocker,
    stack: &mut Stack,
) {
    let dearer_way = if blocker.cheaper_way == Way::Back { Way::Forward } else { Way::Back };
    for way in [dearer_way, blocker.cheaper_way] {
        let exit = blocker.exits[way as usize];
        if exit != 0 {
            stack.push(plan, |child| {
                child.insert(
                    board,
                    Rest::whole(blocker.vehicle),
                    way,
                    exit,
                    Link::to(blocker.slide),
                )
            });
        }
    }
}

/// The vehicle stands within the slide's `from` when it starts. Either its known slide before ends
/// there, or a later slide is the first to do so, coming from one side or the other.
#[inline(always)]
pub(super) fn split_broken_start(
    board: &StartBoard,
    plan: &[OpenSlide],
    index: usize,
    metric: Metric,
    round: &mut Round,
    stack: &mut Stack,
) {
    let slide = plan[index];
    let rest = Rest::before(plan, index);
    let position = origin(board, plan, &slide);
    for way in [Way::Forward, Way::Back] {
        let stop = way.nearest(slide.from);
        let has_room = range_of(board.mover(slide.vehicle)) & way.before(stop) != 0;
        if has_room && round.admits(detour(plan, position, stop, rest.next, metric)) {
            stack.push(plan, |child| child.insert(board, rest, way, slide.from, Link::NONE));
        }
    }
    if metric == Metric::Moves
        && let Some(previous) = slide.previous.get()
    {
        stack.push(plan, |child| child.end_within(previous, slide.from));
    }
}

/// Take a square that the two share. The true slide either starts past that square, or covers it.
/// If it covers it, it comes before the rest, after it, or within it. Within it, the vehicle stands
/// clear of the square on one side. Either its known slide before has ended there, or a later slide
/// is the first to do so.
///
/// In steps, a vehicle that drives right across the square has a step that leaves it. That step
/// becomes a slide of its own, which surely covers the square.
#[inline(always)]
pub(super) fn split_threat(
    board: &StartBoard,
    plan: &[OpenSlide],
    threat: &Threat,
    round: &mut Round,
    stack: &mut Stack,
) {
    let Threat { slide: index, rest, covering, exits, .. } = *threat;
    if round.admits(threat.start_past) {
        stack.push(plan, |child| child.start_within(index, !covering));
    }
    // The slide that covers the square in all the other cases.
    let slide = Link::to(if threat.needs_step { plan.len() } else { index });
    let cover_square = |child: &mut Stack| {
        if threat.needs_step {
            child.insert(board, Rest::before(plan, index), plan[index].way, !covering, Link::NONE)
        } else {
            child.start_within(index, covering)
        }
    };
    let cover_within_rest = |child: &mut Stack| {
        cover_square(child)?;
        child.order(rest.previous, slide)?;
        child.order(slide, rest.next)
    };
    for way in Way::BOTH {
        if round.admits(threat.new_slide[way as usize]) {
            stack.push(plan, |child| {
                cover_within_rest(child)?;
                child.insert(board, rest, way, exits[way as usize], slide)
            });
        }
    }
    for way in Way::BOTH {
        if round.admits(threat.longer_slide[way as usize]) {
            stack.push(plan, |child| {
                child.end_within(rest.previous.get()?, exits[way as usize])?;
                cover_within_rest(child)
            });
        }
    }
    if threat.may_come_before(plan) {
        stack.push(plan, |child| {
            cover_square(child)?;
            child.order(slide, rest.previous)
        });
    }
    if threat.may_come_after(plan) {
        stack.push(plan, |child| {
            cover_square(child)?;
            child.order(rest.next, slide)
        });
    }
}
