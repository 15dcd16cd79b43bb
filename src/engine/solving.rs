//! The second parallel stage: solves a chunk's deferred scenarios.
//!
//! The writer holds the chunk while this goes on, so it can write the answers before a slow
//! scenario and nothing has to be started again. Any thread may claim the next scenario, so the
//! ones after a slow scenario do not wait for it either. No solving thread waits for another: the
//! one that finishes last formats the chunk.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::formatter::{Formatter, Piece, Unformatted};
use super::reader::Entry;
use super::sequencer::NumberedChunk;
use super::settings::Context;
use super::slots::Slots;
use crate::error::Error;
use crate::parallel::{Permit, panicked, unless_panicked};
use crate::sys::locked;

pub(super) struct SharedChunk {
    context: Arc<Context>,
    /// How many scenarios are deferred.
    count: usize,
    /// The index of the next of them that nobody has claimed.
    next: AtomicUsize,
    /// The index of the first whose failure ends the run.
    first_failure: AtomicUsize,
    state: Mutex<State>,
    finished: Condvar,
}

struct State {
    formatter: Formatter,
    /// The slot and the time limit of each deferred scenario.
    deferred: Arc<[(usize, Option<Duration>)]>,
    /// How many of them no thread has reported as done.
    left: usize,
    is_finished: bool,
    has_panicked: bool,
    permit: Option<Permit>,
}

/// What one thread has done of a chunk.
#[derive(Default)]
struct Share {
    claimed: usize,
    states: u64,
}

impl SharedChunk {
    pub fn new(context: &Arc<Context>, chunk: NumberedChunk, permit: Option<Permit>) -> Arc<Self> {
        let NumberedChunk {
            joined,
            mut entries,
            scenarios_before,
            lines_before,
            slots,
            text,
            report,
        } = chunk;
        if let Some(fault) = report.faults.iter().find(|fault| context.settings.ends_run(fault)) {
            let first_unwanted = fault.scenario.unwrap_or(0);
            entries.truncate(first_unwanted.saturating_sub(scenarios_before + 1) as usize);
        }
        let in_entries = entries.iter().filter_map(|entry| match *entry {
            Entry::InSlot { slot, is_deferred: true, .. } => {
                Some((slot, context.settings.time_limit))
            }
            _ => None,
        });
        let deferred: Arc<[_]> =
            joined.iter().map(|joined| (joined.slot, joined.time_left)).chain(in_entries).collect();
        let count = deferred.len();
        let number = scenarios_before + 1;
        let unformatted =
            Unformatted { joined, entries: entries.into_iter(), number, lines_before, text };
        let formatter = Formatter::new(unformatted, slots, report, context);
        Arc::new(Self {
            context: Arc::clone(context),
            count,
            next: AtomicUsize::new(0),
            first_failure: AtomicUsize::new(usize::MAX),
            state: Mutex::new(State {
                formatter,
                deferred,
                left: count,
                is_finished: false,
                has_panicked: false,
                permit,
            }),
            finished: Condvar::new(),
        })
    }

    /// Whether several threads could work on it.
    pub fn can_be_shared(&self) -> bool {
        self.next.load(Relaxed) + 1 < self.count
    }

    /// Solves scenarios until all are claimed, and invites one more thread to do the same. The
    /// writer passes `flush` if it is the calling thread.
    pub fn work(self: &Arc<Self>, flush: Option<&dyn Fn()>) {
        let pool = &self.context.pool;
        if self.can_be_shared() && pool.start().is_some() {
            let chunk = Arc::clone(self);
            pool.spawn(move || chunk.work(None));
        }
        let state = locked(&self.state);
        let slots = state.formatter.slots();
        let deferred = Arc::clone(&state.deferred);
        drop(state);

        let mut share = Share::default();
        let mut has_panicked = false;
        // The claims must be counted also after a panic, or the chunk would never be finished.
        while unless_panicked(|| self.solve_claims(slots.as_deref(), &deferred, &mut share, flush))
            .is_none()
        {
            has_panicked = true;
            self.first_failure.store(0, Relaxed);
        }
        drop(slots);
        self.report(&share, has_panicked);
    }

    fn solve_claims(
        &self,
        slots: Option<&dyn Slots>,
        deferred: &[(usize, Option<Duration>)],
        share: &mut Share,
        flush: Option<&dyn Fn()>,
    ) {
        while let index = self.next.fetch_add(1, Relaxed)
            && index < self.count
        {
            share.claimed += 1;
            let Some(slots) = slots else { continue };
            if index > self.first_failure.load(Relaxed) {
                continue;
            }
            let (slot, time_limit) = deferred[index];
            let mut budget = self.context.budget(time_limit).flushing(flush);
            if self.context.is_cancelled() {
                continue;
            }
            if slots.solve(slot, &mut budget) {
                share.states += budget.states;
            } else if !self.context.settings.passes_failed_solves() {
                self.first_failure.fetch_min(index, Relaxed);
            }
        }
    }

    /// Adds a thread's share. The last one finishes the chunk.
    fn report(&self, share: &Share, has_panicked: bool) {
        let mut state = locked(&self.state);
        state.formatter.add_states(share.states);
        state.has_panicked |= has_panicked;
        state.left -= share.claimed;
        if state.left > 0 || state.is_finished {
            return;
        }
        let bytes = unless_panicked(|| state.formatter.advance(&self.context));
        state.has_panicked |= bytes.is_none();
        state.deferred = Arc::default();
        state.is_finished = true;
        if let Some(permit) = &mut state.permit {
            permit.finish(bytes.unwrap_or(0));
        }
        drop(state);
        self.finished.notify_all();
    }

    /// Waits at most this long for the chunk to be finished, and takes the answers that are ready.
    /// Also returns whether they are its last.
    pub fn take_ready(&self, patience: Duration) -> Result<(Piece, bool), Error> {
        let waited = self
            .finished
            .wait_timeout_while(locked(&self.state), patience, |state| !state.is_finished);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if state.has_panicked {
            return Err(panicked());
        }
        let is_last = state.is_finished;
        if !is_last {
            unless_panicked(|| state.formatter.advance(&self.context)).ok_or_else(panicked)?;
        }
        Ok((state.formatter.take(is_last, &self.context), is_last))
    }

    /// Waits until no thread works on it, and gives up its place in the window.
    pub fn release(&self) {
        let waited = self.finished.wait_while(locked(&self.state), |state| !state.is_finished);
        waited.unwrap_or_else(PoisonError::into_inner).permit = None;
    }
}
