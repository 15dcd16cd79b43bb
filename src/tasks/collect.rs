//! Hands scenarios over unsolved.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{Effort, Halt, Recognised, Settings, Task, Workers};
use crate::puzzle::Puzzle;
use crate::{Error, Input, PuzzleKind};

pub(crate) struct Collect;

impl<P: Puzzle> Task<P> for Collect {
    const NEEDS_DETAIL: bool = true;

    type Output = P::Scenario;
    type Batch = Vec<(u64, P::Scenario)>;

    fn run(&self, scenario: &mut P::Scenario, _: &mut Effort) -> Result<P::Scenario, Halt> {
        Ok(scenario.clone())
    }

    fn emit(&self, scenario: P::Scenario, number: u64, _: bool, batch: &mut Self::Batch) {
        batch.push((number, scenario));
    }
}

/// Every scenario of a text, read on this thread. Warnings are dropped.
pub(crate) fn read_all<P: Puzzle>(text: &[u8]) -> Result<Vec<P::Scenario>, Error> {
    let kind = PuzzleKind::ALL.iter().copied().find(|kind| kind.name() == P::NAME);
    let workers = Arc::new(Workers::new(Some(NonZeroUsize::MIN)));
    let mut scenarios = Vec::new();
    let input = Recognised::new(Input::from_bytes("<text>", text), kind)?;
    input.run::<P, _>(Collect, &workers, &Settings::default(), &mut drop::<Diagnostic>, |batch| {
        scenarios.extend(batch.into_iter().map(|(_, scenario)| scenario));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(scenarios)
}

/// The scenario of a text that has exactly one.
pub(crate) fn read_one<P: Puzzle>(text: &str) -> Result<P::Scenario, Error> {
    let [scenario] = read_all::<P>(text.as_bytes())?.try_into().map_err(|all: Vec<_>| {
        let mut fault =
            Diagnostic::general(Severity::Error, format!("found {} scenarios; expected 1", all.len()));
        fault.source = "<text>".into();
        Error::Input(Box::new(fault))
    })?;
    Ok(scenario)
}
