//! A scenario that is solved apart from its chunk, so that the answers before it can be written meanwhile.

use std::sync::Arc;

use crossbeam_channel::{Receiver, bounded};
use crossbeam_utils::sync::WaitGroup;

use super::batch::Scenarios;
use super::settings::Context;
use crate::error::Error;
use crate::parallel::{SolveError, panicked};
use crate::text::Diagnostic;

pub(super) struct Pending {
    /// Its first line.
    pub place: Diagnostic,
    /// The scenario in slot 0, until it is started.
    scenario: Option<Box<dyn Scenarios>>,
    started: Option<Receiver<Solved>>,
}

pub(super) struct Solved {
    /// Slot 0 may hold an output.
    pub output: Box<dyn Scenarios>,
    /// The states expanded, or why there is no answer.
    pub result: Result<u64, SolveError>,
}

impl Pending {
    pub fn new(scenario: Box<dyn Scenarios>, place: Diagnostic) -> Self {
        Self { place, scenario: Some(scenario), started: None }
    }

    /// Hands the scenario to the pool, if there is one that the caller may wait for.
    pub fn start(&mut self, context: &Arc<Context>, jobs: &WaitGroup) {
        let Some(scenario) =
            self.scenario.take_if(|_| context.may_wait && context.pool.start().is_some())
        else {
            return;
        };
        let ((deliver, solved), shared, job) = (bounded(1), Arc::clone(context), jobs.clone());
        self.started = Some(solved);
        context.pool.spawn(move || {
            let _ = deliver.send(solve(&shared, scenario));
            drop((shared, job));
        });
    }

    /// Waits for the pool, or solves the scenario on this thread if it was not started.
    pub fn finish(&mut self, context: &Context) -> Result<Solved, Error> {
        let solved = self.scenario.take().map(|scenario| solve(context, scenario));
        solved.or_else(|| self.started.take()?.recv().ok()).ok_or_else(panicked)
    }
}

fn solve(context: &Context, mut scenario: Box<dyn Scenarios>) -> Solved {
    let mut budget = context.budget(context.settings.time_limit);
    let result = context
        .budget(None)
        .check()
        .and_then(|()| scenario.run(0, &mut budget))
        .map(|()| budget.states);
    Solved { output: scenario, result }
}
