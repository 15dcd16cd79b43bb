//! Inputs that the user brings: a file, or what a generator prints.

use std::ffi::{OsStr, OsString};
use std::io;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::api::{Registered, Solver};
use crate::error::Error;
use crate::harness::run::attempt::last_errors;
use crate::harness::run::handover::{Given, mentions};
use crate::harness::run::program::Program;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::input::Input;
use crate::puzzle::StressTest;

const SEED: &str = "{seed}";
/// Every language reads a seed below this as an `int`.
const SEED_BOUND: u64 = 1 << 31;
const LIMITS: RunLimits =
    RunLimits { cpu: Duration::from_secs(30), memory_bytes: None, stack_bytes: None };
const MAX_OUTPUT_BYTES: usize = 64 << 20;

pub(crate) fn scenarios_of<P: Registered>(
    solver: &Solver,
    input: Input,
) -> Result<Vec<P::Scenario>, Error> {
    let mut scenarios = Vec::new();
    solver.open(input)?.batches::<P>(&mut |batch| {
        scenarios.extend(batch.into_iter().map(|(_, scenario)| scenario));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(scenarios)
}

/// Why `validate` would refuse these scenarios as judge text, if it would.
pub(crate) fn breach_of_statement<P: Registered>(
    name: &str,
    scenarios: &[P::Scenario],
) -> Result<Option<String>, Error> {
    if scenarios.is_empty() {
        return Ok(Some("it has no scenario".into()));
    }
    let (options, mut text) = (P::Options::default(), Vec::new());
    if scenarios.iter().any(|it| P::write(it, &options, &mut text).is_err()) {
        return Ok(Some("the judge's format cannot hold it".into()));
    }
    text.extend_from_slice(P::terminator(&options));
    let first = Arc::new(OnceLock::new());
    let keeper = Arc::clone(&first);
    let solver =
        Solver::new().threads(1).puzzle(P::KIND).on_warning(move |warning| _ = keeper.set(warning));
    solver.open(Input::from_bytes(name, text))?.validate(None)?;
    Ok(first.get().map(ToString::to_string))
}

type Reader<S> = dyn Fn(Input) -> Result<Vec<S>, Error> + Sync;

/// The command of `stress --gen`.
pub(crate) struct Generator<P: StressTest> {
    words: Vec<OsString>,
    read: Box<Reader<P::Scenario>>,
}

impl<P: StressTest + Registered> Generator<P> {
    /// `solver` says how to read its output. A program that prints moves may get boards beyond the statement.
    pub fn new(
        words: Vec<OsString>,
        solver: Solver,
        keeps_to_statement: bool,
    ) -> Result<Self, Error> {
        if !mentions(&words, SEED) {
            return Err(Error::Invalid(format!(
                "the command of --gen needs {SEED}, so that its inputs differ and can be made again"
            )));
        }
        let solver = solver.threads(1).on_warning(drop);
        let read = move |input| {
            let scenarios = scenarios_of::<P>(&solver, input)?;
            let breach = if keeps_to_statement || scenarios.is_empty() {
                breach_of_statement::<P>("output", &scenarios)?
            } else {
                None
            };
            breach.map_or(Ok(scenarios), |breach| Err(Error::Invalid(breach)))
        };
        Ok(Self { words, read: Box::new(read) })
    }
}

/// The seed of the generator's run with this index.
pub(super) fn nth_seed(first: u64, index: usize) -> u64 {
    first.wrapping_add(index as u64) % SEED_BOUND
}

/// A failure that is the generator's, and no verdict on the program.
pub(super) fn blame(seed: u64, fault: &str) -> io::Error {
    io::Error::other(format!("the generator is at fault with seed {seed}: {fault}"))
}

impl<P: StressTest> Generator<P> {
    pub(super) fn run(&self, seed: u64) -> io::Result<Vec<P::Scenario>> {
        let fill = |word: &OsString| word.to_string_lossy().replace(SEED, &seed.to_string()).into();
        let program = Program::new(self.words.iter().map(fill).collect(), "the generator", drop);
        let nothing = Given::bytes(b"", OsStr::new("input"));
        // A generator may write a file of a fixed name, as a program may.
        let attempt = || {
            let run = program.run(&nothing, LIMITS, MAX_OUTPUT_BYTES, &|| false)?;
            if run.verdict != Verdict::Accepted {
                return Ok(Err(format!("it {}{}", run.detail, last_errors(&run.errors))));
            }
            Ok((self.read)(Input::from_bytes("output", run.output))
                .map_err(|error| format!("its output is not valid: {error}")))
        };
        let verdict_of = |result: &Result<_, _>| result.is_err().then_some(Verdict::WrongAnswer);
        program.turns.take(attempt, verdict_of)?.map_err(|fault| blame(seed, &fault))
    }
}
