//! One input of `compare` or `grade`: prepares it for programs, runs a program on it, and judges the run.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashSet;

use super::program::{Execution, Program, input_file};
use super::verdict::{Limits, Verdict, max_output_bytes};
use crate::checker::check_output;
use crate::detect::{Detected, Reading};
use crate::diagnostic::Diagnostic;
use crate::engine::{Observer, Settings};
use crate::error::Error;
use crate::input::Input;
use crate::parallel::Pool;
use crate::puzzle::{Transcript, WriteText};
use crate::registry::with_puzzle;
use crate::sys::{TempName, Usage};
use crate::tasks::{JudgeInput, JudgeText};

/// How programs are given an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    JudgeText,
    /// Judge text, with one process for each scenario.
    PerScenario,
    /// The file's own text, decoded.
    AsIs,
}

pub(crate) struct Case {
    pub name: String,
    pub scenarios: u64,
    /// It differs from what was asked for if the input has no judge text.
    pub delivery: Delivery,
    text: TempName,
    /// How to read the text that programs get.
    pub reading: Reading,
    terminator: &'static [u8],
    /// The length of each scenario's text, if each gets a process.
    lengths: Vec<usize>,
    max_output: usize,
    /// Digests of outputs that are known to be right, which spare solving the input again.
    accepted: Mutex<AHashSet<u64>>,
}

/// How a program did on a case.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub verdict: Verdict,
    pub detail: String,
    pub usage: Usage,
    /// The scenarios that it answered correctly.
    pub right: u64,
}

impl Attempt {
    pub fn new(verdict: Verdict, detail: String) -> Self {
        Self { verdict, detail, usage: Usage::default(), right: 0 }
    }
}

fn digest(output: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(output);
    hasher.finish()
}

impl Case {
    /// `open` may be called twice. Warnings about the input go to `observer`.
    pub fn prepare(
        open: &dyn Fn() -> Result<Input, Error>,
        reading: &Reading,
        delivery: Delivery,
        pool: &Arc<Pool>,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        let input = Detected::new(open()?, reading)?;
        let (file, text) = TempName::create().map_err(Error::Write)?;
        let mut case = Self {
            name: input.name.clone(),
            scenarios: 0,
            delivery,
            text,
            reading: Reading { puzzle: Some(input.kind), options: input.reading().options.for_judge_text() },
            terminator: with_puzzle!(input.kind, P => P::terminator(&Default::default())),
            lengths: Vec::new(),
            max_output: 0,
            accepted: Mutex::default(),
        };
        let own_reading = input.reading();
        if !case.write_judge_text(input, &file, pool, observer)? || delivery == Delivery::AsIs {
            if delivery == Delivery::PerScenario {
                return Err(Error::Invalid(format!(
                    "{} has no judge text, so it cannot be split into scenarios",
                    case.name
                )));
            }
            let mut file = File::create(case.text.path()).map_err(Error::Write)?;
            io::copy(&mut open()?.into_reader()?.1, &mut file).map_err(Error::Write)?;
            (case.delivery, case.reading) = (Delivery::AsIs, own_reading);
        }

        let (input, mut hasher, mut length) =
            (case.detect(Input::open(case.text.path())?)?, DefaultHasher::new(), 0);
        let mut record = |answers: Vec<u8>| {
            hasher.write(&answers);
            length += answers.len();
            Ok(ControlFlow::Continue(()))
        };
        let (settings, ignore) = (Settings::default(), &mut drop::<Diagnostic>);
        let summary = with_puzzle!(input.kind, P => input.run::<P, _>(JudgeText, pool, &settings, ignore, &mut record))?;
        (case.scenarios, case.max_output) = (summary.scenarios(), max_output_bytes(length));
        case.accepted = Mutex::new(AHashSet::from([hasher.finish()]));
        Ok(case)
    }

    /// Returns false if some scenario has no judge text.
    fn write_judge_text(
        &mut self,
        input: Detected,
        file: &File,
        pool: &Arc<Pool>,
        observer: &mut dyn Observer,
    ) -> Result<bool, Error> {
        let (mut file, mut is_whole) = (BufWriter::new(file), true);
        let mut write = |texts: Vec<Option<Vec<u8>>>| {
            for text in texts {
                is_whole &= text.is_some();
                let text = text.unwrap_or_default();
                self.lengths.extend((self.delivery == Delivery::PerScenario).then_some(text.len()));
                file.write_all(&text).map_err(Error::Write)?;
            }
            Ok(ControlFlow::Continue(()))
        };
        with_puzzle!(input.kind, P => input.run::<P, _>(JudgeInput, pool, &Settings::default(), observer, &mut write))?;
        file.write_all(self.terminator).and_then(|()| file.flush()).map_err(Error::Write)?;
        Ok(is_whole)
    }

    fn detect(&self, input: Input) -> Result<Detected, Error> {
        Detected::new(input, &self.reading)
    }

    /// Runs a program and judges it. An error means that it could not be run at all.
    pub fn run(&self, program: &Program, limits: Limits) -> io::Result<Attempt> {
        let mut text = File::open(self.text.path())?;
        if self.delivery != Delivery::PerScenario {
            let run = program.run(text, limits, self.max_output, &|| false)?;
            let accepted = || self.accepted.lock().unwrap_or_else(PoisonError::into_inner);
            let digest = digest(&run.output);
            if accepted().contains(&digest) {
                return Ok(Attempt {
                    usage: run.usage,
                    right: self.scenarios,
                    ..Attempt::new(run.verdict, run.detail)
                });
            }
            let attempt = self.judge(Input::open(self.text.path()).map_err(io::Error::other)?, run)?;
            accepted().extend((attempt.verdict == Verdict::Accepted).then_some(digest));
            return Ok(attempt);
        }
        let mut total = Attempt::new(Verdict::Accepted, String::new());
        for (number, &length) in (1..).zip(&self.lengths) {
            let mut scenario = vec![0; length];
            text.read_exact(&mut scenario)?;
            scenario.extend_from_slice(self.terminator);
            let run = program.run(input_file(&scenario)?, limits, max_output_bytes(0), &|| false)?;
            let attempt = self.judge(Input::from_bytes(&self.name, scenario), run)?;
            total.usage.wall += attempt.usage.wall;
            total.usage.cpu += attempt.usage.cpu;
            total.usage.peak_bytes = total.usage.peak_bytes.max(attempt.usage.peak_bytes);
            if attempt.verdict == Verdict::Accepted {
                total.right += 1;
            } else if total.verdict == Verdict::Accepted {
                (total.verdict, total.detail) =
                    (attempt.verdict, format!("scenario {number}, run alone: {}", attempt.detail));
            }
        }
        Ok(total)
    }

    fn judge(&self, input: Input, run: Execution) -> io::Result<Attempt> {
        let (settings, ignore) = (Settings::default(), &mut drop::<Diagnostic>);
        let mut transcript = Transcript::new(&run.output[..]);
        let check = |input| {
            check_output(input, "output".into(), &mut transcript, true, Pool::serial(), &settings, ignore)
        };
        let judgement = self.detect(input).and_then(check).map_err(io::Error::other)?;
        let (verdict, detail) = if run.verdict == Verdict::Accepted && !judgement.is_accepted() {
            (Verdict::WrongAnswer, judgement.on_one_line())
        } else {
            (run.verdict, run.detail)
        };
        Ok(Attempt { verdict, detail, usage: run.usage, right: judgement.right })
    }
}
