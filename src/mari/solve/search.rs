//! The pruned depth-first search. It answers one question: can this position win within so many
//! sets?
//!
//! The answer is a plain yes or no, so threads can share the work in any order. A room starts on
//! one thread, with small tables, and soon invites idle threads. Each time that it uses up its
//! allowance, it gets larger tables and a larger allowance, and asks again. The table keeps what
//! was finished.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use arrayvec::ArrayVec;

use super::distance::Distances;
use super::landings::Landings;
use super::memo::{Memo, Reservation};
use super::node::{Node, Rules};
use super::preview::{MAX_TURNS, Preview};
use super::window::distances_with_window;
use crate::mari::room::Room;
use crate::parallel::{Budget, Deadline, SolveError};
use crate::sys::{Cpu, bits, with_best_instructions};

/// Positions that a room may expand before it counts as hard.
pub(super) const FIRST_ALLOWANCE: u64 = 1 << 11;
const ALLOWANCE_GROWTH: u64 = 8;
/// Up to this allowance, a room is not split while idle threads could take whole rooms.
const MAX_UNSHARED: u64 = FIRST_ALLOWANCE * ALLOWANCE_GROWTH;
/// The last two sets are cheaper to search than to look up.
const FEWEST_TABLED: u32 = 3;
const FIRST_WINDOW: u32 = 6;
const MAX_WINDOW: u32 = 17;
/// Positions that a thread expands between two looks at the clock and at the other threads.
const POLL_INTERVAL: u64 = 64;
const SUBTREES_PER_THREAD: usize = 24;

/// The tables that every room starts with. They are kept from room to room for their memory alone.
#[derive(Default)]
pub(super) struct Scratch {
    memo: Memo,
    distances: Distances,
}

pub(super) struct Search<'a, 'e> {
    room: &'a Room,
    pub rules: &'a Rules,
    scratch: &'a mut Scratch,
    larger_memo: Option<Memo>,
    wider_distances: Option<(Distances, Reservation)>,
    landings: Option<Landings>,
    /// The size that the window was last allowed.
    window_size: u32,
    pub expanded: u64,
    allowance: u64,
    /// Other threads are invited once this many positions have been expanded.
    share_after: u64,
    budget: &'a mut Budget<'e>,
}

/// Why a descent ended before it had seen everything.
enum Stop {
    Won,
    /// The allowance is spent, the time is up, or another thread has won.
    Interrupted,
}

/// What the threads on one question share.
struct Shared<'a> {
    rules: &'a Rules,
    distances: &'a Distances,
    landings: Option<&'a Landings>,
    memo: &'a Memo,
    deadline: Deadline<'a>,
    allowance: u64,
    expanded: AtomicU64,
    is_won: AtomicBool,
    is_interrupted: AtomicBool,
}

impl Shared<'_> {
    #[inline(always)]
    fn fill_preview(&self, cpu: Cpu, node: &Node, sets: u32, preview: &mut Preview) {
        self.rules.preview(cpu, node, self.distances, sets, preview);
        if let Some(landings) = self.landings {
            landings.prune(node, sets, preview);
            // A room that has these has a table beyond the caches too.
            if sets >= FEWEST_TABLED && preview.promising != 0 {
                self.memo.prefetch(node.key());
            }
        }
    }

    fn preview(&self, node: &Node, sets: u32, preview: &mut Preview) {
        with_best_instructions(
            #[inline(always)]
            move |cpu| self.fill_preview(cpu, node, sets, preview),
        );
    }

    /// Previews all children before it enters any, so that the processor can work on several at
    /// once. `uncounted` is this thread's expansions that are not yet in the shared count.
    fn descend(
        &self,
        node: &Node,
        preview: &Preview,
        sets: u32,
        uncounted: &mut u64,
    ) -> ControlFlow<Stop> {
        with_best_instructions(
            #[inline(always)]
            move |cpu| {
                let is_tabled = sets >= FEWEST_TABLED;
                if is_tabled && self.memo.is_known_to_fail(node.key(), sets) {
                    return ControlFlow::Continue(());
                }
                let (mut children, mut previews, mut with_turns) =
                    (ArrayVec::<Node, MAX_TURNS>::new(), ArrayVec::<Preview, MAX_TURNS>::new(), 0);
                self.rules.children(
                    node,
                    preview,
                    self.distances,
                    sets,
                    #[inline(always)]
                    |child| {
                        if self.rules.geometry.is_won(child.world) {
                            return ControlFlow::Break(Stop::Won);
                        }
                        if sets > 1 {
                            let index = children.len();
                            children.push(*child);
                            previews.push(Preview::default());
                            self.fill_preview(cpu, child, sets - 1, &mut previews[index]);
                            with_turns |= u64::from(previews[index].promising != 0) << index;
                        }
                        ControlFlow::Continue(())
                    },
                )?;
                *uncounted += children.len() as u64;
                if *uncounted >= POLL_INTERVAL {
                    let expanded = self.expanded.fetch_add(std::mem::take(uncounted), Relaxed);
                    if expanded >= self.allowance
                        || self.is_won.load(Relaxed)
                        || self.deadline.check().is_err()
                    {
                        return ControlFlow::Break(Stop::Interrupted);
                    }
                }
                for index in bits(with_turns).map(|index| index as usize) {
                    self.descend(&children[index], &previews[index], sets - 1, uncounted)?;
                }
                if is_tabled {
                    self.memo.record_failure(node.key(), sets);
                }
                ControlFlow::Continue(())
            },
        )
    }

    /// Searches the subtrees that `next` hands to this thread.
    fn work(&self, subtrees: &[Node], sets: u32, next: impl Fn() -> usize) {
        let mut uncounted = 0;
        while let Some(node) = subtrees.get(next()) {
            let mut preview = Preview::default();
            self.preview(node, sets, &mut preview);
            uncounted += 1;
            if let ControlFlow::Break(stop) = self.descend(node, &preview, sets, &mut uncounted) {
                if matches!(stop, Stop::Won) { &self.is_won } else { &self.is_interrupted }
                    .store(true, Relaxed);
                break;
            }
        }
        self.expanded.fetch_add(uncounted, Relaxed);
    }

    /// Expands the top of the tree until it has `wanted` subtrees. Returns them, and the sets left
    /// to each.
    fn split(&self, root: &Node, mut sets: u32, wanted: usize) -> (Vec<Node>, u32) {
        let mut level = vec![*root];
        while level.len() < wanted && sets > 2 {
            let mut below = Vec::new();
            let mut seen = ahash::AHashSet::new();
            for node in level.iter().filter(|node| !self.memo.is_known_to_fail(node.key(), sets)) {
                let mut preview = Preview::default();
                self.preview(node, sets, &mut preview);
                let _ = self.rules.children::<()>(node, &preview, self.distances, sets, |&child| {
                    self.is_won.fetch_or(self.rules.geometry.is_won(child.world), Relaxed);
                    if seen.insert(child.key()) {
                        below.push(child);
                    }
                    ControlFlow::Continue(())
                });
            }
            level = below;
            sets -= 1;
        }
        (level, sets)
    }
}

impl<'a, 'e> Search<'a, 'e> {
    pub fn new(
        room: &'a Room,
        rules: &'a Rules,
        scratch: &'a mut Scratch,
        allowance: u64,
        budget: &'a mut Budget<'e>,
    ) -> Self {
        scratch.memo.begin_room();
        scratch.distances.load_without_gears(room, &rules.geometry);
        let mut search = Self {
            room,
            rules,
            scratch,
            larger_memo: None,
            wider_distances: None,
            landings: None,
            window_size: 0,
            expanded: 0,
            allowance,
            share_after: allowance / 8,
            budget,
        };
        if allowance == 0 {
            search.escalate();
        }
        search
    }

    fn distances(&self) -> &Distances {
        self.wider_distances.as_ref().map_or(&self.scratch.distances, |(distances, _)| distances)
    }

    fn memo(&self) -> &Memo {
        self.larger_memo.as_ref().unwrap_or(&self.scratch.memo)
    }

    /// Whether some line of play from `node` wins within `sets` sets.
    pub fn wins(&mut self, node: &Node, sets: u32) -> Result<bool, SolveError> {
        loop {
            if sets == 0 || !node.is_in_range(self.distances().get(node.world), sets) {
                return Ok(false);
            }
            if let Some(answer) = self.try_within_allowance(node, sets) {
                return Ok(answer);
            }
            self.budget.check()?;
            if self.allowance >= MAX_UNSHARED {
                self.budget.flush_earlier_answers();
            }
            self.escalate();
        }
    }

    fn try_within_allowance(&mut self, node: &Node, sets: u32) -> Option<bool> {
        let shared = Shared {
            rules: self.rules,
            distances: self.distances(),
            landings: self.landings.as_ref(),
            memo: self.memo(),
            deadline: self.budget.deadline,
            allowance: self.allowance,
            expanded: self.expanded.into(),
            is_won: false.into(),
            is_interrupted: false.into(),
        };
        let next = AtomicUsize::new(0);
        let pool = self.budget.pool;
        let mut delay = Duration::ZERO;
        if self.expanded >= self.share_after
            && sets > 3
            && (self.allowance > MAX_UNSHARED || !pool.has_backlog())
            && pool.start().is_some()
        {
            let (subtrees, sets) = shared.split(node, sets, SUBTREES_PER_THREAD * pool.threads());
            let work = || shared.work(&subtrees, sets, || next.fetch_add(1, Relaxed));
            delay = pool.share(subtrees.len().saturating_sub(1), &work);
        } else {
            let next = std::cell::Cell::new(0);
            shared.work(std::slice::from_ref(node), sets, || next.replace(1));
        }
        let expanded = shared.expanded.into_inner();
        let is_won = shared.is_won.into_inner();
        let is_interrupted = shared.is_interrupted.into_inner();
        self.budget.states += expanded - std::mem::replace(&mut self.expanded, expanded);
        self.budget.extend(delay);
        (is_won || !is_interrupted).then_some(is_won)
    }

    /// Sizes the tables so that building them costs a small part of the next allowance.
    fn escalate(&mut self) {
        self.allowance = self.allowance.max(1).saturating_mul(ALLOWANCE_GROWTH);
        self.landings.get_or_insert_with(|| Landings::new(self.room));
        let buckets =
            (self.allowance / 8).min(Memo::MAX_BUCKETS as u64).next_power_of_two() as usize;
        if let Some(larger) = self.memo().enlarged(buckets) {
            self.larger_memo = Some(larger);
        }
        let size = (self.window_size + ALLOWANCE_GROWTH.ilog2()).clamp(FIRST_WINDOW, MAX_WINDOW);
        // A window that stayed below its allowed size has all that it needs.
        if size > self.window_size
            && self.distances().window_size() == self.window_size
            && self.room.gears != 0
            && let Some(reservation) = Reservation::new(Distances::bytes_for(size))
        {
            self.window_size = size;
            self.wider_distances =
                Some((distances_with_window(self.room, &self.rules.geometry, size), reservation));
        }
    }
}
