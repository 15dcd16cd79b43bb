//! Puts results that arrive in any order through one serial step, in order.
//!
//! No thread waits for an earlier result. It leaves its own in the buffer, and whichever thread
//! brings the next one in order takes the step for all that are ready.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::sys::locked;

pub(crate) struct ReorderBuffer<T, C>(Mutex<State<T, C>>);

struct State<T, C> {
    early: BTreeMap<usize, T>,
    next: usize,
    /// What the step carries from one result to the next. A thread that takes the step holds it.
    carry: Option<C>,
}

impl<T, C> ReorderBuffer<T, C> {
    pub fn new(carry: C) -> Self {
        Self(Mutex::new(State { early: BTreeMap::new(), next: 0, carry: Some(carry) }))
    }

    /// Adds the result with this index, from 0. `step` must not panic.
    pub fn insert(&self, index: usize, result: T, mut step: impl FnMut(&mut C, T)) {
        let mut state = locked(&self.0);
        state.early.insert(index, result);
        let Some(mut carry) = state.carry.take() else { return };
        while let next = state.next
            && let Some(result) = state.early.remove(&next)
        {
            state.next += 1;
            drop(state);
            step(&mut carry, result);
            state = locked(&self.0);
        }
        state.carry = Some(carry);
    }
}
