//! Inputs that the user brings: a file, or what a generator prints.

use std::ffi::OsString;
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::api::{Registered, Solver};
use crate::error::Error;
use crate::harness::report::excerpt::error_summary;
use crate::harness::run::execution::{Execution, RunRequest, Runner};
use crate::harness::run::handover::{Given, mentions};
use crate::harness::run::program::Program;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::input::Input;
use crate::puzzle::StressTest;

const SEED: &str = "{seed}";
/// Every language reads a seed below this as an `int`.
const SEED_BOUND: u64 = 1 << 31;
const LIMITS: RunLimits = RunLimits::of_tool(Duration::from_secs(30));
const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Why `validate` would refuse these scenarios as judge text, if it would.
pub(crate) fn breach_of_statement<P: Registered>(
    name: &str,
    scenarios: &[P::Scenario],
) -> Result<Option<String>, Error> {
    if scenarios.is_empty() {
        return Ok(Some("it has no scenario".into()));
    }
    let options = P::Options::default();
    let mut text = Vec::new();
    if scenarios.iter().any(|scenario| P::write(scenario, &options, &mut text).is_err()) {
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
    program: Program,
    read: Box<Reader<P::Scenario>>,
}

impl<P: StressTest + Registered> Generator<P> {
    /// `solver` says how to read its output. A program that prints moves may get boards beyond the
    /// statement.
    pub fn new(program: Program, solver: Solver, keeps_to_statement: bool) -> Result<Self, Error> {
        if !mentions(&program.words, SEED) {
            return Err(Error::Invalid(format!(
                "the command of --gen needs {SEED}, so that its inputs differ and can be made again"
            )));
        }
        let solver = solver.threads(1).on_warning(drop);
        let read = move |input| {
            let scenarios = solver.open(input)?.collect::<P>()?;
            if (keeps_to_statement || scenarios.is_empty())
                && let Some(breach) = breach_of_statement::<P>("output", &scenarios)?
            {
                return Err(Error::Invalid(breach));
            }
            Ok(scenarios)
        };
        Ok(Self { program, read: Box::new(read) })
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
    /// The generator is stopped once its input `is_unwanted`.
    pub(super) fn run(
        &self,
        seed: u64,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Vec<P::Scenario>> {
        let fill = |word: &OsString| word.to_string_lossy().replace(SEED, &seed.to_string()).into();
        let program = Program {
            words: self.program.words.iter().map(fill).collect(),
            ..self.program.clone()
        };
        // The output is read within the run, so that the runner can repeat one whose output is bad.
        let scenarios = std::cell::Cell::new(Vec::new());
        let check_output = &|run: &mut Execution| {
            if run.verdict != Verdict::Accepted {
                run.detail = format!("it {}{}", run.detail, error_summary(&run.errors));
                return;
            }
            match (self.read)(Input::from_bytes("output", std::mem::take(&mut run.output))) {
                Ok(read) => scenarios.set(read),
                Err(error) => {
                    run.verdict = Verdict::WrongAnswer;
                    run.detail = format!("its output is not valid: {error}");
                }
            }
        };
        let request = RunRequest {
            is_unwanted,
            check_output,
            ..RunRequest::new(Given::nothing(), LIMITS, MAX_OUTPUT_BYTES)
        };
        let run = program.run(&request)?;
        if run.verdict != Verdict::Accepted {
            return Err(blame(seed, &run.detail));
        }
        Ok(scenarios.take())
    }
}
