//! One input of `compare` or `grade`: prepares it for programs, runs a program on it, and judges the run.

use std::ffi::OsString;

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use ahash::AHashSet;

use super::attempt::Attempt;
use super::handover::{Given, Text};
use super::moves::MoveKey;
use super::program::{Execution, Program, retrying_alone};
use super::verdict::{RunLimits, Verdict, max_output_bytes};
use crate::api::{AnswerFormat, Reading, Registered, Run, Solver, with_puzzle};
use crate::error::Error;
use crate::input::Input;
use crate::puzzle::{Puzzle, Transcript};
use crate::sys::TempName;
use crate::traffic::Format;
use crate::traffic::formats::move_lists::max_text_bytes;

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
    /// `solver` says how to read the file, and receives the warnings about it.
    pub fn prepare(path: &Path, solver: &Solver, terms: Terms) -> Result<Self, Error> {
        let run = solver.open(Input::open(path)?)?;
        let (file, text) = TempName::create().map_err(Error::Write)?;
        let own_reading = run.reading();
        let is_archive = path.extension().is_some_and(|ending| ending == "gz" || ending == "zst");
        let file_name = if is_archive { path.file_stem() } else { path.file_name() };
        let mut case = Self {
            name: run.name().into(),
            scenarios: 0,
            bytes: 0,
            delivery: terms.delivery,
            reading: Reading { puzzle: Some(run.puzzle()), options: own_reading.options.for_judge_text() },
            own_reading,
            has_judge_text: true,
            text,
            own_text: None,
            file_name: file_name.unwrap_or_default().into(),
            parts: Vec::new(),
            max_output: 0,
            key: Key::Answers(Mutex::default()),
        };
        let own_format = run.board_format();
        with_puzzle!(run.puzzle(), P => case.rewrite::<P>(run, &mut BufWriter::new(file)))?;

        let quiet = solver.clone().on_warning(drop);
        let needs_own_format = terms.moves || !case.has_judge_text;
        match terms.delivery {
            Delivery::PerScenario if needs_own_format => {
                case.split_in_own_format(path, own_format, &quiet)?;
            }
            Delivery::PerScenario => {}
            Delivery::JudgeText if !needs_own_format => {
                case.own_text = terms.names_input.then(|| decoded_copy(path)).transpose()?;
            }
            Delivery::JudgeText | Delivery::AsIs => {
                case.text = decoded_copy(path)?;
                case.delivery = Delivery::AsIs;
                case.reading = case.own_reading.clone();
            }
        }
        case.bytes = case.text.path().metadata().map_err(Error::Write)?.len();
        let quiet = quiet.reading_as(case.reading.clone());
        if terms.moves {
            case.solve_boards(path, terms.optimal, &quiet)?;
        } else if terms.delivery != Delivery::PerScenario {
            case.solve(&quiet)?;
        }
        Ok(case)
    }

    /// Writes the input as judge text, as far as that can hold it.
    fn rewrite<P: Registered>(&mut self, run: Run, file: &mut dyn Write) -> Result<(), Error> {
        let options = P::Options::default();
        let summary = run.batches::<P>(&mut |batch| {
            for (_, scenario) in batch {
                let mut text = Vec::new();
                self.has_judge_text &= P::write(&scenario, &options, &mut text).is_ok();
                file.write_all(&text).map_err(Error::Write)?;
                if self.delivery == Delivery::PerScenario {
                    self.parts.push([&text[..], P::terminator(&options)].concat());
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.scenarios = summary.scenarios();
        file.write_all(P::terminator(&options)).and_then(|()| file.flush()).map_err(Error::Write)
    }

    /// Gives each board a text of its own in the file's format, which is the one that its name promises.
    fn split_in_own_format(
        &mut self,
        path: &Path,
        format: Option<Format>,
        solver: &Solver,
    ) -> Result<(), Error> {
        self.parts.clear();
        self.reading = self.own_reading.clone();
        if self.scenarios == 1 {
            self.parts.push(std::fs::read(decoded_copy(path)?.path()).map_err(Error::Write)?);
            return Ok(());
        }
        // Writing gives the own car its format's usual letter.
        self.reading.options.traffic.own_car = None;
        let format = format.unwrap_or(Format::Judge);
        solver.open(Input::open(path)?)?.boards(&mut |batch| {
            for (_, scenario) in batch {
                let board = scenario.board();
                let text = board.to_text(format).unwrap_or_else(|_| board.to_string());
                self.parts.push((text + if format == Format::Judge { "0\n" } else { "" }).into());
            }
            Ok(())
        })?;
        Ok(())
    }

    fn solve(&mut self, solver: &Solver) -> Result<(), Error> {
        let mut hasher = DefaultHasher::new();
        let mut length = 0;
        solver.open(Input::open(self.text.path())?)?.write_answers(AnswerFormat::Judge, &mut |answers| {
            hasher.write(answers);
            length += answers.len();
            Ok(())
        })?;
        self.max_output = max_output_bytes(length);
        self.key = Key::Answers(Mutex::new(AHashSet::from([hasher.finish()])));
        Ok(())
    }

    /// The boards are read from the text that programs get, so that they have the names that programs see.
    fn solve_boards(&mut self, path: &Path, optimal: bool, solver: &Solver) -> Result<(), Error> {
        let mut inputs: Vec<_> =
            self.parts.iter().map(|part| Input::from_bytes(&self.name, &part[..])).collect();
        if self.delivery != Delivery::PerScenario {
            inputs.push(Input::open(path)?);
        }
        let mut boards = Vec::new();
        for input in inputs {
            solver.open(input)?.boards(&mut |batch| {
                boards.extend(batch.into_iter().map(|(_, board)| board));
                Ok(())
            })?;
        }
        self.max_output = max_text_bytes(self.scenarios) as usize;
        self.key = Key::Moves(MoveKey::new(boards, optimal, solver.shared_pool()));
        Ok(())
    }

    /// Whether programs print moves.
    pub fn has_moves(&self) -> bool {
        matches!(self.key, Key::Moves(_))
    }

    /// The least cost of all its boards, if programs print moves and each board is decided.
    pub fn optimum(&self) -> Option<u64> {
        if let Key::Moves(key) = &self.key { key.optimum() } else { None }
    }

    /// Runs a program and judges it. An error means that it could not be run at all.
    pub fn run(&self, program: &Program, limits: RunLimits) -> io::Result<Attempt> {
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
                    Key::Moves(key) => Ok(key.judge(index..index + 1, &run(max_text_bytes(1) as usize)?)),
                    Key::Answers(_) => {
                        self.judge(Input::from_bytes(&self.name, &part[..]), &run(max_output_bytes(0))?)
                    }
                }
            })?);
        }
        Ok(total)
    }

    fn run_whole(&self, program: &Program, limits: RunLimits) -> io::Result<Attempt> {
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
        let mut transcript = Transcript::new(&run.output[..]);
        let opened = Solver::new().threads(1).reading_as(self.reading.clone()).open(input);
        let judgement = opened
            .and_then(|it| it.check("output".into(), &mut transcript, true))
            .map_err(io::Error::other)?;
        let mut attempt =
            Attempt::of(run, judgement.right, (!judgement.is_accepted()).then(|| judgement.on_one_line()));
        if let Some((evidence, (scenario, mismatch))) = attempt.evidence.as_mut().zip(judgement.mismatch) {
            evidence.scenario = scenario;
            if run.verdict == Verdict::Accepted {
                let reason =
                    if mismatch.reason.is_empty() { String::new() } else { format!(": {}", mismatch.reason) };
                evidence.fault = format!(
                    "line {} of the output is wrong; found {}{reason}",
                    mismatch.line, mismatch.found
                );
            }
        }
        Ok(attempt)
    }

    /// The text that programs get, or of several scenarios the one with this number.
    pub fn text_of(&self, scenario: Option<u64>) -> Result<Vec<u8>, Error> {
        const MOST_BYTES: u64 = 1 << 20;
        if let Some(part) = scenario.and_then(|number| self.parts.get(number as usize - 1)) {
            return Ok(part.clone());
        }
        let mut text = Vec::new();
        let Some(wanted) = scenario.filter(|_| self.scenarios > 1) else {
            Input::open(self.text.path())?
                .into_reader()?
                .1
                .take(MOST_BYTES)
                .read_to_end(&mut text)
                .map_err(Error::Write)?;
            return Ok(text);
        };
        let run = Solver::new()
            .threads(1)
            .reading_as(self.reading.clone())
            .up_to(wanted)
            .open(Input::open(self.text.path())?)?;
        with_puzzle!(run.puzzle(), P => run.batches::<P>(&mut |batch| {
        batch.iter().filter(|(number, _)| *number == wanted).for_each(|(_, it)| P::write_own_text(it, &mut text));
        Ok(ControlFlow::Continue(()))
        }))?;
        Ok(text)
    }
}
