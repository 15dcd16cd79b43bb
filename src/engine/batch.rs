//! Hides the types of a puzzle and a task from the engine's stages, at one indirect call a scenario.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::task::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cut, Item, Puzzle};
use crate::text::{Cursor, Fault};

/// The outputs of one chunk: a [`Task::Batch`] whose type is hidden.
pub(super) type Emitted = Box<dyn Any + Send>;

/// A runner is all that the engine knows about one run's puzzle, its layout and its task.
pub(super) trait Runner: Send + Sync {
    fn next_cut(&self, text: &[u8], from: usize) -> Option<Cut>;
    fn new_scenarios(self: Arc<Self>) -> Box<dyn Scenarios>;
    fn new_emitted(&self) -> Emitted;
}

/// The scenarios of a chunk, each in a slot where its output later replaces it.
pub(super) trait Scenarios: Any + Send + Sync {
    /// Reads one item. A scenario goes into a new slot, whose index is returned.
    fn read(&mut self, cursor: &mut Cursor) -> Item<usize>;
    /// Reads the rest of a scenario into slot 0. The list must be empty.
    fn read_continuation(&mut self, cursor: &mut Cursor) -> Result<(), Fault>;
    /// Moves a slot's content to slot 0 of a list of its own.
    fn split(&mut self, slot: usize) -> Box<dyn Scenarios>;
    fn drop_last(&mut self);
    /// See [`Puzzle::is_unbounded`].
    fn is_unbounded(&mut self, slot: usize) -> bool;
    /// Adds the continuation in slot 0 of `part` to the scenario in slot 0.
    fn join(&mut self, part: Box<dyn Scenarios>, budget: &mut Budget) -> Result<(), SolveError>;
    fn run(&mut self, slot: usize, budget: &mut Budget) -> Result<(), SolveError>;
    /// Puts what the task says of a scenario with this error in its slot.
    fn fail(&mut self, slot: usize, error: &SolveError);
    /// Like `run`, for threads that share the list. If it fails, it keeps the scenario and returns false.
    fn try_shared(&self, slot: usize, budget: &mut Budget) -> bool;
    /// Emits the slot's output. Returns false if it has none.
    fn emit(
        &mut self,
        slot: usize,
        number: u64,
        follows_an_answer: bool,
        out: &mut Emitted,
    ) -> bool;
    /// See [`Task::complete`].
    fn complete(&self, out: &mut Emitted);
}

pub(super) struct Typed<P: Puzzle, T> {
    pub layout: P::Layout,
    pub task: T,
}

enum Slot<S, O> {
    Scenario(S),
    Output(O),
    Empty,
}

struct Slots<P: Puzzle, T: Task<P>> {
    runner: Arc<Typed<P, T>>,
    slots: Vec<Mutex<Slot<P::Scenario, T::Output>>>,
}

impl<P: Puzzle, T: Task<P>> Runner for Typed<P, T> {
    fn next_cut(&self, text: &[u8], from: usize) -> Option<Cut> {
        P::next_cut(self.layout, text, from)
    }

    fn new_scenarios(self: Arc<Self>) -> Box<dyn Scenarios> {
        Box::new(Slots { runner: self, slots: Vec::new() })
    }

    fn new_emitted(&self) -> Emitted {
        Box::new(T::Batch::default())
    }
}

impl<P: Puzzle, T: Task<P>> Typed<P, T> {
    fn fail(&self, slot: &mut Slot<P::Scenario, T::Output>, error: &SolveError) {
        if let Slot::Scenario(scenario) = slot {
            *slot = self.task.partial_output(scenario, error).map_or(Slot::Empty, Slot::Output);
        }
    }

    fn run(
        &self,
        slot: &mut Slot<P::Scenario, T::Output>,
        budget: &mut Budget,
        is_last_try: bool,
    ) -> Result<(), SolveError> {
        let Slot::Scenario(scenario) = slot else { return Ok(()) };
        match self.task.run(scenario, budget).and_then(|output| budget.check().map(|()| output)) {
            Ok(output) => *slot = Slot::Output(output),
            Err(error) => {
                if is_last_try {
                    self.fail(slot, &error);
                }
                return Err(error);
            }
        }
        Ok(())
    }
}

fn unlocked<T>(slot: &mut Mutex<T>) -> &mut T {
    slot.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl<P: Puzzle, T: Task<P>> Scenarios for Slots<P, T> {
    fn read(&mut self, cursor: &mut Cursor) -> Item<usize> {
        P::read(self.runner.layout, cursor).map(|scenario| {
            self.slots.push(Slot::Scenario(scenario).into());
            self.slots.len() - 1
        })
    }

    fn read_continuation(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        P::read_continuation(cursor).map(|part| self.slots.push(Slot::Scenario(part).into()))
    }

    fn split(&mut self, slot: usize) -> Box<dyn Scenarios> {
        let slots = vec![std::mem::replace(&mut self.slots[slot], Slot::Empty.into())];
        Box::new(Self { runner: Arc::clone(&self.runner), slots })
    }

    fn is_unbounded(&mut self, slot: usize) -> bool {
        matches!(unlocked(&mut self.slots[slot]), Slot::Scenario(scenario) if P::is_unbounded(scenario))
    }

    fn drop_last(&mut self) {
        self.slots.pop();
    }

    fn join(&mut self, part: Box<dyn Scenarios>, budget: &mut Budget) -> Result<(), SolveError> {
        let mut part: Box<Self> =
            (part as Box<dyn Any>).downcast().expect("a list from the same run");
        match (unlocked(&mut self.slots[0]), unlocked(&mut part.slots[0])) {
            (Slot::Scenario(scenario), Slot::Scenario(part)) => {
                P::join(scenario, part, self.runner.task.needs_detail(), budget)
            }
            _ => Ok(()),
        }
    }

    fn run(&mut self, slot: usize, budget: &mut Budget) -> Result<(), SolveError> {
        self.runner.run(unlocked(&mut self.slots[slot]), budget, true)
    }

    fn fail(&mut self, slot: usize, error: &SolveError) {
        self.runner.fail(unlocked(&mut self.slots[slot]), error);
    }

    fn try_shared(&self, slot: usize, budget: &mut Budget) -> bool {
        self.runner
            .run(
                &mut self.slots[slot].lock().unwrap_or_else(PoisonError::into_inner),
                budget,
                false,
            )
            .is_ok()
    }

    fn emit(
        &mut self,
        slot: usize,
        number: u64,
        follows_an_answer: bool,
        out: &mut Emitted,
    ) -> bool {
        let Slot::Output(output) = std::mem::replace(unlocked(&mut self.slots[slot]), Slot::Empty)
        else {
            return false;
        };
        let out = out.downcast_mut().expect("a batch from the same run");
        self.runner.task.emit(output, number, follows_an_answer, out);
        true
    }

    fn complete(&self, out: &mut Emitted) {
        self.runner.task.complete(out.downcast_mut().expect("a batch from the same run"));
    }
}
