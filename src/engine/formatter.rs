//! Turns a numbered chunk's outputs into batches: on the pool up to the first pending scenario, and then as each ends.

use std::sync::Arc;

use super::batch::Emitted;
use super::chunk::{Outcome, Unfinished};
use super::pending::Solved;
use super::sequencer::NumberedChunk;
use super::settings::Context;
use crate::error::Error;
use crate::text::Diagnostic;

pub(super) struct Formatter {
    pub chunk: NumberedChunk,
    /// The outputs that have not been handed over, and how many of them are answers.
    pub emitted: Emitted,
    pub answered: u64,
    /// The index of the next outcome.
    next: usize,
    /// The scenario of the fault that ends the run.
    first_unwanted: u64,
}

impl Formatter {
    pub fn new(context: &Arc<Context>, mut chunk: NumberedChunk) -> Self {
        let (mut emitted, mut answered) = (context.runner.new_emitted(), 0);
        if let Some(Unfinished { scenario: Some(mut scenario), place, time_left, .. }) =
            chunk.joined.take()
        {
            let result = time_left.and_then(|time_left| {
                let mut budget = context.budget(time_left);
                scenario
                    .run(0, &mut budget)
                    .inspect(|()| chunk.report.costs.states += budget.states)
            });
            if let Err(error) = &result {
                scenario.fail(0, error);
                chunk.report.faults.insert(0, context.explain(error, place));
            }
            let has_output =
                scenario.emit(0, chunk.first_number - 1, chunk.follows_an_answer, &mut emitted);
            answered += u64::from(has_output && result.is_ok());
        }
        let last_fault = chunk.report.faults.iter().find(|fault| context.settings.ends_run(fault));
        let first_unwanted = last_fault.map_or(u64::MAX, |fault| fault.scenario.unwrap_or(0));
        if !chunk.pending.is_empty() {
            for (_, outcome) in (chunk.first_number..first_unwanted).zip(&chunk.outcomes) {
                if let &Outcome::Pending(index) = outcome {
                    chunk.pending[index].start(context, &chunk.jobs);
                }
            }
        }
        let mut formatter = Self { chunk, emitted, answered, next: 0, first_unwanted };
        if formatter.chunk.follows_an_answer {
            formatter.emit_ready();
        }
        formatter
    }

    fn number(&self) -> u64 {
        self.chunk.first_number + self.next as u64
    }

    /// Completes a batch with the outputs before the next pending scenario, and returns the index of that one.
    pub fn emit_ready(&mut self) -> Option<usize> {
        let pending = self.emit_until_pending();
        self.chunk.scenarios.complete(&mut self.emitted);
        pending
    }

    fn emit_until_pending(&mut self) -> Option<usize> {
        while let (Some(&outcome), number) = (self.chunk.outcomes.get(self.next), self.number())
            && number <= self.first_unwanted
        {
            let NumberedChunk { scenarios, follows_an_answer, .. } = &mut self.chunk;
            match outcome {
                Outcome::Failed(Some(slot)) => {
                    _ = scenarios.emit(slot, number, *follows_an_answer, &mut self.emitted);
                }
                _ if number == self.first_unwanted => break,
                Outcome::Pending(index) => return Some(index),
                Outcome::Done(slot) => {
                    self.answered += u64::from(scenarios.emit(
                        slot,
                        number,
                        *follows_an_answer,
                        &mut self.emitted,
                    ));
                    *follows_an_answer = true;
                }
                Outcome::Skipped => *follows_an_answer = true,
                Outcome::Failed(None) | Outcome::Invalid => {}
            }
            self.next += 1;
        }
        None
    }

    /// Waits for the pending scenario that is next, and emits its output. Returns its fault, if it has one.
    pub fn emit_pending(
        &mut self,
        index: usize,
        context: &Context,
    ) -> Result<Option<Diagnostic>, Error> {
        let (Solved { mut output, result }, number) =
            (self.chunk.pending[index].finish(context)?, self.number());
        let has_output = output.emit(0, number, self.chunk.follows_an_answer, &mut self.emitted);
        self.next += 1;
        match result {
            Ok(states) => {
                self.answered += u64::from(has_output);
                self.chunk.report.costs.states += states;
                self.chunk.follows_an_answer = true;
                Ok(None)
            }
            Err(error) => {
                let fault = context.explain(&error, self.chunk.pending[index].place.clone());
                if context.settings.ends_run(&fault) {
                    self.first_unwanted = number;
                }
                Ok(Some(fault))
            }
        }
    }
}
