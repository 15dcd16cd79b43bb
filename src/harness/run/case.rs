//! One input of `compare` or `grade`: prepares it for programs, runs a program on it, and judges the run.

use std::ffi::OsString;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashSet;

use super::attempt::Attempt;
use super::handover::{Given, Text};
use super::moves::MoveKey;
use super::program::{Execution, Program, retrying_alone};
use super::verdict::{Limits, Verdict, max_output_bytes};
use crate::api::{Detected, Reading, check_output, read_boards, with_puzzle};
use crate::engine::{Observer, Settings};
use crate::error::Error;
use crate::input::Input;
use crate::parallel::Pool;
use crate::puzzle::{Transcript, WriteText};
use crate::sys::TempName;
use crate::tasks::{JudgeText, Rewrite, Rewritten};
use crate::text::{Diagnostic, Severity};

/// A solver that moves at random can print a very long list.
const MAX_MOVE_BYTES: usize = 64 << 20;

/// What programs get on their standard input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    JudgeText,
    /// One scenario, with a process for each.
    PerScenario,
    /// The file's own text, decoded.
    AsIs,
}

/// How an input is put to programs.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub delivery: Delivery,
    /// Whether some program takes `{input}`.
    pub names_input: bool,
    /// Whether programs print moves, and whether those must be optimal.
    pub moves: bool,
    pub optimal: bool,
}

/// What judging a run needs.
enum Key {
    /// Digests of outputs that are known to be right, which spare solving the input again.
    Answers(Mutex<AHashSet<u64>>),
    Moves(MoveKey),
}

pub(crate) struct Case {
    pub name: String,
    pub scenarios: u64,
    /// The length of the text that programs get.
    pub bytes: u64,
    /// It differs from what was asked for if the input has no judge text.
    pub delivery: Delivery,
    /// How to read the text that programs get, and how to read the file itself.
    pub reading: Reading,
    pub own_reading: Reading,
    /// Whether the judge's format holds every scenario.
    pub has_judge_text: bool,
    text: TempName,
    /// The file's own text, if a program needs that and it is not `text`.
    own_text: Option<TempName>,
    file_name: OsString,
    /// The whole input of each process, if each scenario gets one.
    parts: Vec<Vec<u8>>,
    max_output: usize,
    key: Key,
}

fn digest(output: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(output);
    hasher.finish()
}

fn decoded_copy(path: &Path) -> Result<TempName, Error> {
    let (mut file, name) = TempName::create().map_err(Error::Write)?;
    io::copy(&mut Input::open(path)?.into_reader()?.1, &mut file).map_err(Error::Write)?;
    Ok(name)
}

impl Case {
    /// Warnings about the input go to `observer`.
    pub fn prepare(
        path: &Path,
        reading: &Reading,
        terms: Terms,
        pool: &Arc<Pool>,
        observer: &mut dyn Observer,
    ) -> Result<Self, Error> {
        let input = Detected::new(Input::open(path)?, reading)?;
        let ((file, text), own_reading) = (TempName::create().map_err(Error::Write)?, input.reading());
        let is_archive = path.extension().is_some_and(|ending| ending == "gz" || ending == "zst");
        let mut case = Self {
            name: input.name.clone(),
            scenarios: 0,
            bytes: 0,
            delivery: terms.delivery,
            reading: Reading { puzzle: Some(input.kind), options: own_reading.options.for_judge_text() },
            own_reading,
            has_judge_text: true,
            text,
            own_text: None,
            file_name: if is_archive { path.file_stem() } else { path.file_name() }
                .unwrap_or_default()
                .into(),
            parts: Vec::new(),
            max_output: MAX_MOVE_BYTES,
            key: Key::Answers(Mutex::default()),
        };
        case.rewrite(input, file, terms, pool, observer)?;
        if terms.delivery == Delivery::AsIs || terms.delivery == Delivery::JudgeText && !case.has_judge_text {
            (case.text, case.delivery, case.reading) =
                (decoded_copy(path)?, Delivery::AsIs, case.own_reading.clone());
        } else if terms.names_input && terms.delivery == Delivery::JudgeText {
            case.own_text = Some(decoded_copy(path)?);
        }
        case.bytes = case.text.path().metadata().map_err(Error::Write)?.len();
        if terms.moves {
            case.solve_boards(path, terms.optimal, pool, observer)?;
        } else if terms.delivery != Delivery::PerScenario {
            case.solve(pool)?;
        }
        Ok(case)
    }

    fn rewrite(
        &mut self,
        input: Detected,
        file: File,
        terms: Terms,
        pool: &Arc<Pool>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let terminator = with_puzzle!(input.kind, P => P::terminator(&Default::default()));
        let (mut file, task) = (BufWriter::new(file), Rewrite { keeps_names: terms.moves });
        let mut write = |texts: Vec<Rewritten>| {
            for (text, is_judge_text) in texts {
                self.has_judge_text &= is_judge_text;
                file.write_all(&text).map_err(Error::Write)?;
                if terms.delivery == Delivery::PerScenario {
                    self.parts.push([&text[..], if is_judge_text { terminator } else { b"" }].concat());
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        let summary = with_puzzle!(input.kind, P => input.run::<P, _>(task, pool, &Settings::default(), observer, &mut write))?;
        self.scenarios = summary.scenarios();
        file.write_all(terminator).and_then(|()| file.flush()).map_err(Error::Write)
    }

    fn solve(&mut self, pool: &Arc<Pool>) -> Result<(), Error> {
        let (input, mut hasher, mut length) =
            (self.detect(Input::open(self.text.path())?)?, DefaultHasher::new(), 0);
        let mut record = |answers: Vec<u8>| {
            hasher.write(&answers);
            length += answers.len();
            Ok(ControlFlow::Continue(()))
        };
        let (settings, ignore) = (Settings::default(), &mut drop::<Diagnostic>);
        with_puzzle!(input.kind, P => input.run::<P, _>(JudgeText, pool, &settings, ignore, &mut record))?;
        self.max_output = max_output_bytes(length);
        self.key = Key::Answers(Mutex::new(AHashSet::from([hasher.finish()])));
        Ok(())
    }

    /// The boards are read from the text that programs get, so that they have the names that programs see.
    fn solve_boards(
        &mut self,
        path: &Path,
        optimal: bool,
        pool: &Arc<Pool>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let mut inputs: Vec<_> =
            self.parts.iter().map(|part| Input::from_bytes(&self.name, &part[..])).collect();
        if self.delivery != Delivery::PerScenario {
            inputs.push(Input::open(path)?);
        }
        let mut boards = Vec::new();
        for input in inputs {
            boards.extend(read_boards(self.detect(input)?, pool, &mut drop::<Diagnostic>)?);
        }
        let mut warn = |message| {
            let mut warning = Diagnostic::general(Severity::Warning, message);
            warning.source.clone_from(&self.name);
            observer.report(warning);
        };
        let key = MoveKey::new(boards, optimal, pool, &mut warn);
        self.key = Key::Moves(key.map_err(|error| Error::Unsolved(format!("{}: {error}", self.name)))?);
        Ok(())
    }

    fn detect(&self, input: Input) -> Result<Detected, Error> {
        Detected::new(input, &self.reading)
    }

    /// The least cost of all its boards, if programs print moves.
    pub fn optimum(&self) -> Option<u64> {
        if let Key::Moves(key) = &self.key { Some(key.optimum()) } else { None }
    }

    /// Runs a program and judges it. An error means that it could not be run at all.
    pub fn run(&self, program: &Program, limits: Limits) -> io::Result<Attempt> {
        if self.delivery != Delivery::PerScenario {
            return retrying_alone(|| self.run_whole(program, limits));
        }
        let mut total = Attempt::new(Verdict::Accepted, String::new());
        for (index, part) in self.parts.iter().enumerate() {
            total.add(retrying_alone(|| {
                let run = |max_output| {
                    program.run(&Given::bytes(part, &self.file_name), limits, max_output, &|| false)
                };
                match &self.key {
                    Key::Moves(key) => Ok(key.judge(index..index + 1, &run(MAX_MOVE_BYTES)?)),
                    Key::Answers(_) => {
                        self.judge(Input::from_bytes(&self.name, &part[..]), &run(max_output_bytes(0))?)
                    }
                }
            })?);
        }
        Ok(total)
    }

    fn run_whole(&self, program: &Program, limits: Limits) -> io::Result<Attempt> {
        let file = Text::File(self.own_text.as_ref().unwrap_or(&self.text).path());
        let given = Given { stdin: Text::File(self.text.path()), file, file_name: &self.file_name };
        let run = program.run(&given, limits, self.max_output, &|| false)?;
        let accepted = match &self.key {
            Key::Moves(key) => return Ok(key.judge(0..key.len(), &run)),
            Key::Answers(accepted) => || accepted.lock().unwrap_or_else(PoisonError::into_inner),
        };
        let digest = digest(&run.output);
        if accepted().contains(&digest) {
            return Ok(Attempt::of(&run, self.scenarios, None));
        }
        let attempt = self.judge(Input::open(self.text.path()).map_err(io::Error::other)?, &run)?;
        accepted().extend((attempt.verdict == Verdict::Accepted).then_some(digest));
        Ok(attempt)
    }

    fn judge(&self, input: Input, run: &Execution) -> io::Result<Attempt> {
        let (settings, ignore) = (Settings::default(), &mut drop::<Diagnostic>);
        let mut transcript = Transcript::new(&run.output[..]);
        let check = |input| {
            check_output(input, "output".into(), &mut transcript, true, Pool::serial(), &settings, ignore)
        };
        let judgement = self.detect(input).and_then(check).map_err(io::Error::other)?;
        Ok(Attempt::of(run, judgement.right, (!judgement.is_accepted()).then(|| judgement.on_one_line())))
    }
}
