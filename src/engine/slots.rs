//! Hides the types of a puzzle and a task from the engine's stages, at one indirect call a
//! scenario.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::task::Task;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cut, Item, Puzzle};
use crate::sys::locked;
use crate::text::{Cursor, Fault};

/// Some outputs in a row: a [`Task::Batch`] whose type is hidden.
pub(super) type AnyBatch = Box<dyn Any + Send>;

/// All that the engine knows about one run's puzzle, its format and its task.
pub(super) trait AnyTask: Send + Sync {
    fn next_cut(&self, text: &[u8], from: usize) -> Option<Cut>;
    fn new_slots(self: Arc<Self>) -> Box<dyn Slots>;
    fn new_batch(&self) -> AnyBatch;
    /// See [`Task::complete`]. Returns the bytes that the batch holds.
    fn complete(&self, batch: &mut AnyBatch) -> usize;
    /// See [`Task::mark_first`].
    fn mark_first(&self, batch: &mut AnyBatch);
}

/// What [`Slots::emit`] has found in a slot.
pub(super) enum Emitted {
    Answer,
    /// The scenario has no answer, though the task may have emitted something for it.
    Failure(SolveError),
    /// The scenario has not been solved yet.
    Nothing,
}

/// The scenarios of a chunk, each in a slot where its result later replaces it. Threads may solve
/// and emit different slots at the same time. A lock takes a quarter as long as reading a board,
/// so a thread that has the list to itself calls the `_unshared` methods.
pub(super) trait Slots: Any + Send + Sync {
    /// Reads one item. A scenario goes into a new slot, whose index is returned.
    fn read(&mut self, cursor: &mut Cursor) -> Item<usize>;
    /// Reads the rest of a scenario into slot 0. The list must be empty.
    fn read_continuation(&mut self, cursor: &mut Cursor) -> Result<(), Fault>;
    /// Moves the last slot to a list of its own.
    fn split_off_last(&mut self) -> Box<dyn Slots>;
    /// Adds the only slot of another list, and returns its index here.
    fn append(&mut self, other: Box<dyn Slots>) -> usize;
    /// See [`Puzzle::is_unbounded`].
    fn is_unbounded(&mut self, slot: usize) -> bool;
    /// Adds the continuation in slot 0 of `part` to the scenario in slot 0.
    fn join(&mut self, part: Box<dyn Slots>, budget: &mut Budget) -> Result<(), SolveError>;
    /// Runs the task on a scenario. Returns whether that has given an answer.
    fn solve(&self, slot: usize, budget: &mut Budget) -> bool;
    fn solve_unshared(&mut self, slot: usize, budget: &mut Budget) -> bool;
    /// Gives a scenario an error for its result.
    fn fail(&self, slot: usize, error: SolveError);
    /// Moves a slot's output to a batch.
    fn emit(&self, slot: usize, number: u64, batch: &mut AnyBatch) -> Emitted;
    fn emit_unshared(&mut self, slot: usize, number: u64, batch: &mut AnyBatch) -> Emitted;
}

pub(super) struct TypedTask<P: Puzzle, T> {
    pub format: P::Dialect,
    pub task: T,
}

enum Slot<S, O> {
    Scenario(S),
    Answered(O),
    /// The error, and the task's partial output.
    Failed(Box<(SolveError, Option<O>)>),
    Empty,
}

type SlotOf<P, T> = Slot<<P as Puzzle>::Scenario, <T as Task<P>>::Output>;

struct TypedSlots<P: Puzzle, T: Task<P>> {
    typed: Arc<TypedTask<P, T>>,
    slots: Vec<Mutex<SlotOf<P, T>>>,
}

fn unshared<T>(slot: &mut Mutex<T>) -> &mut T {
    slot.get_mut().unwrap_or_else(PoisonError::into_inner)
}

fn downcast<B: 'static>(batch: &mut AnyBatch) -> &mut B {
    batch.downcast_mut().expect("a batch from the same run")
}

impl<P: Puzzle, T: Task<P>> AnyTask for TypedTask<P, T> {
    fn next_cut(&self, text: &[u8], from: usize) -> Option<Cut> {
        P::next_cut(self.format, text, from)
    }

    fn new_slots(self: Arc<Self>) -> Box<dyn Slots> {
        Box::new(TypedSlots { typed: self, slots: Vec::new() })
    }

    fn new_batch(&self) -> AnyBatch {
        Box::new(T::Batch::default())
    }

    fn complete(&self, batch: &mut AnyBatch) -> usize {
        let batch = downcast(batch);
        self.task.complete(batch);
        self.task.bytes(batch)
    }

    fn mark_first(&self, batch: &mut AnyBatch) {
        self.task.mark_first(downcast(batch));
    }
}

impl<P: Puzzle, T: Task<P>> TypedTask<P, T> {
    #[inline(always)]
    fn solve(&self, slot: &mut SlotOf<P, T>, budget: &mut Budget) -> bool {
        let Slot::Scenario(scenario) = slot else { return false };
        let output = self.task.run(scenario, budget);
        // An answer that comes after the time limit does not count.
        // Each arm assigns for itself, which spares a copy of the whole slot.
        match output.and_then(|output| budget.check().map(|()| output)) {
            Ok(output) => *slot = Slot::Answered(output),
            Err(error) => *slot = self.failure(scenario, error),
        }
        matches!(slot, Slot::Answered(_))
    }

    #[cold]
    fn failure(&self, scenario: &P::Scenario, error: SolveError) -> SlotOf<P, T> {
        let partial = self.task.partial_output(scenario, &error);
        Slot::Failed(Box::new((error, partial)))
    }

    #[inline(always)]
    fn emit(&self, slot: &mut SlotOf<P, T>, number: u64, batch: &mut AnyBatch) -> Emitted {
        if matches!(slot, Slot::Scenario(_)) {
            return Emitted::Nothing;
        }
        match std::mem::replace(slot, Slot::Empty) {
            Slot::Answered(output) => {
                self.task.emit(output, number, downcast(batch));
                Emitted::Answer
            }
            Slot::Failed(failure) => {
                let (error, partial) = *failure;
                if let Some(output) = partial {
                    self.task.emit(output, number, downcast(batch));
                }
                Emitted::Failure(error)
            }
            Slot::Scenario(_) | Slot::Empty => Emitted::Nothing,
        }
    }
}

impl<P: Puzzle, T: Task<P>> TypedSlots<P, T> {
    fn from_same_run(other: Box<dyn Slots>) -> Box<Self> {
        (other as Box<dyn Any>).downcast().expect("a list from the same run")
    }

    fn scenario(&mut self, slot: usize) -> Option<&mut P::Scenario> {
        match unshared(&mut self.slots[slot]) {
            Slot::Scenario(scenario) => Some(scenario),
            _ => None,
        }
    }
}

impl<P: Puzzle, T: Task<P>> Slots for TypedSlots<P, T> {
    fn read(&mut self, cursor: &mut Cursor) -> Item<usize> {
        P::read(self.typed.format, cursor).map(|scenario| {
            self.slots.push(Slot::Scenario(scenario).into());
            self.slots.len() - 1
        })
    }

    fn read_continuation(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        P::read_continuation(cursor).map(|part| self.slots.push(Slot::Scenario(part).into()))
    }

    fn split_off_last(&mut self) -> Box<dyn Slots> {
        let slots = self.slots.split_off(self.slots.len() - 1);
        Box::new(Self { typed: Arc::clone(&self.typed), slots })
    }

    fn append(&mut self, other: Box<dyn Slots>) -> usize {
        self.slots.append(&mut Self::from_same_run(other).slots);
        self.slots.len() - 1
    }

    fn is_unbounded(&mut self, slot: usize) -> bool {
        self.scenario(slot).is_some_and(|scenario| P::is_unbounded(scenario))
    }

    fn join(&mut self, part: Box<dyn Slots>, budget: &mut Budget) -> Result<(), SolveError> {
        let needs_detail = self.typed.task.needs_detail();
        match (self.scenario(0), Self::from_same_run(part).scenario(0)) {
            (Some(scenario), Some(part)) => P::join(scenario, part, needs_detail, budget),
            _ => Ok(()),
        }
    }

    fn solve(&self, slot: usize, budget: &mut Budget) -> bool {
        self.typed.solve(&mut locked(&self.slots[slot]), budget)
    }

    fn solve_unshared(&mut self, slot: usize, budget: &mut Budget) -> bool {
        self.typed.solve(unshared(&mut self.slots[slot]), budget)
    }

    fn fail(&self, slot: usize, error: SolveError) {
        let mut slot = locked(&self.slots[slot]);
        if let Slot::Scenario(scenario) = &*slot {
            *slot = self.typed.failure(scenario, error);
        }
    }

    fn emit(&self, slot: usize, number: u64, batch: &mut AnyBatch) -> Emitted {
        // A thread that solves a slot holds its lock.
        let Ok(mut slot) = self.slots[slot].try_lock() else { return Emitted::Nothing };
        self.typed.emit(&mut slot, number, batch)
    }

    fn emit_unshared(&mut self, slot: usize, number: u64, batch: &mut AnyBatch) -> Emitted {
        self.typed.emit(unshared(&mut self.slots[slot]), number, batch)
    }
}
