//! A partial plan: some slides, and the orderings between them that are forced.
//!
//! # What it stands for
//!
//! A solution *refines* a partial plan if each of the plan's slides can be matched with a slide of
//! its own in the solution: one of the same vehicle and way, that starts in `from` and ends in
//! `to`, with all the orderings kept. The solution may have more slides.
//!
//! Every position of `from` lies before every position of `to`. So a matching slide passes the
//! nearest position of `to`, which is its *target*. The plan is read as if each slide ended at its
//! target, and started at the target of the vehicle's slide before it.

use super::start::{Positions, StartBoard, Vehicles, Way, range_of};

/// A plan that needs more slides is left to the other methods.
pub(super) const MAX_SLIDES: usize = 64;

/// A bit for each slide.
pub(super) type Slides = u64;

/// The index of a slide, or none. It is a byte, so that a slide takes two words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(u8);

impl Link {
    pub const NONE: Self = Self(u8::MAX);

    #[inline(always)]
    pub fn to(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub fn get(self) -> Option<usize> {
        (self != Self::NONE).then_some(usize::from(self.0) % MAX_SLIDES)
    }
}

#[derive(Clone, Copy)]
pub(super) struct OpenSlide {
    /// The slides that must come before it. The relation is kept transitive.
    pub earlier: Slides,
    /// An unbroken run of positions.
    pub from: Positions,
    pub to: Positions,
    pub vehicle: u8,
    pub way: Way,
    /// The known slides of the same vehicle before and after it.
    pub previous: Link,
    pub next: Link,
}

impl OpenSlide {
    #[inline(always)]
    pub fn target(&self) -> u8 {
        self.way.nearest(self.to)
    }

    #[inline(always)]
    pub fn follows(&self, other: usize) -> bool {
        (self.earlier >> other) & 1 == 1
    }
}

/// A vehicle's rest between two of its known slides, or before the first or after the last.
#[derive(Clone, Copy)]
pub(super) struct Rest {
    pub vehicle: u8,
    pub previous: Link,
    pub next: Link,
}

impl Rest {
    /// That of a vehicle with no known slide.
    #[inline(always)]
    pub fn whole(vehicle: u8) -> Self {
        Self { vehicle, previous: Link::NONE, next: Link::NONE }
    }

    /// That which a slide ends.
    #[inline(always)]
    pub fn before(plan: &[OpenSlide], slide: usize) -> Self {
        Self { vehicle: plan[slide].vehicle, previous: plan[slide].previous, next: Link::to(slide) }
    }
}

/// The plans that wait to be looked at, one after another. The methods change the last, and give
/// `None` if no solution can then refine it.
#[derive(Default)]
pub(super) struct Stack {
    slides: Vec<OpenSlide>,
    /// Where each plan starts.
    starts: Vec<usize>,
    /// Where the plan starts that is being made.
    start: usize,
}

impl Stack {
    pub fn clear(&mut self) {
        self.slides.clear();
        self.starts.clear();
    }

    /// Moves the last plan into `plan`, and returns whether there was one.
    #[inline(always)]
    pub fn pop_into(&mut self, plan: &mut Vec<OpenSlide>) -> bool {
        let Some(start) = self.starts.pop() else { return false };
        plan.clear();
        plan.extend_from_slice(&self.slides[start..]);
        self.slides.truncate(start);
        true
    }

    /// Adds a copy of `parent`, if `change` succeeds on it.
    #[inline(always)]
    pub fn push(&mut self, parent: &[OpenSlide], change: impl FnOnce(&mut Self) -> Option<()>) {
        self.start = self.slides.len();
        self.slides.extend_from_slice(parent);
        if change(self).is_some() {
            self.starts.push(self.start);
        } else {
            self.slides.truncate(self.start);
        }
    }

    #[inline(always)]
    fn plan(&mut self) -> &mut [OpenSlide] {
        &mut self.slides[self.start..]
    }

    #[inline(always)]
    pub fn order(&mut self, first: Link, second: Link) -> Option<()> {
        order(self.plan(), first, second)
    }

    #[inline(always)]
    pub fn start_within(&mut self, slide: usize, positions: Positions) -> Option<()> {
        let from = &mut self.plan()[slide].from;
        *from &= positions;
        (*from != 0).then_some(())
    }

    #[inline(always)]
    pub fn end_within(&mut self, slide: usize, positions: Positions) -> Option<()> {
        let to = &mut self.plan()[slide].to;
        *to &= positions;
        (*to != 0).then_some(())
    }

    /// Adds the first slide of a rest that ends within `goal`, an unbroken run of positions. It
    /// comes before the slide `user`.
    #[inline(always)]
    pub fn insert(
        &mut self,
        board: &StartBoard,
        rest: Rest,
        way: Way,
        goal: Positions,
        user: Link,
    ) -> Option<()> {
        let from = range_of(board.mover(rest.vehicle)) & way.before(way.nearest(goal));
        if goal == 0 || from == 0 {
            return None;
        }
        let new = Link::to(self.plan().len());
        let mut earlier = 0;
        if let Some(previous) = rest.previous.get() {
            self.end_within(previous, !goal)?;
            self.plan()[previous].next = new;
            earlier = self.plan()[previous].earlier | (1 << previous);
        }
        if let Some(next) = rest.next.get() {
            self.plan()[next].previous = new;
        }
        let Rest { vehicle, previous, next } = rest;
        self.slides.push(OpenSlide { earlier, from, to: goal, vehicle, way, previous, next });
        self.order(new, next)?;
        self.order(new, user)
    }
}

/// Puts one slide before another, if both exist. `None` if the second comes before the first
/// already.
#[inline(always)]
pub(super) fn order(plan: &mut [OpenSlide], first: Link, second: Link) -> Option<()> {
    let (Some(first), Some(second)) = (first.get(), second.get()) else { return Some(()) };
    if plan[first].follows(second) {
        return None;
    }
    let earlier = plan[first].earlier | (1 << first);
    for slide in plan.iter_mut() {
        slide.earlier |= if slide.follows(second) { earlier } else { 0 };
    }
    plan[second].earlier |= earlier;
    Some(())
}

/// The vehicles that have a slide.
#[inline(always)]
pub(super) fn moved(plan: &[OpenSlide]) -> Vehicles {
    plan.iter().fold(0, |all, slide| all | (1 << (slide.vehicle % 128)))
}

/// Where a slide starts, as the plan is read.
#[inline(always)]
pub(super) fn origin(board: &StartBoard, plan: &[OpenSlide], slide: &OpenSlide) -> u8 {
    match slide.previous.get() {
        Some(previous) => plan[previous].target(),
        None => board.mover(slide.vehicle).start,
    }
}
