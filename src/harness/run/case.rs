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
use super::near_miss::near_miss;
use super::program::{Execution, Program};
use super::verdict::{RunLimits, Verdict, max_output_bytes};
use crate::api::{AnswerFormat, Reading, Registered, Run, Solver, max_text_bytes, with_puzzle};
use crate::error::Error;
use crate::input::{Input, without_archive_ending};
use crate::puzzle::Puzzle;
use crate::sys::TempName;
use crate::traffic::Format;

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
    /// The CRC-32 of that text, in hexadecimal. Exports store it.
    pub digest: String,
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
        let mut case = Self {
            name: run.name().into(),
            scenarios: 0,
            bytes: 0,
            digest: String::new(),
            delivery: terms.delivery,
            reading: Reading {
                puzzle: Some(run.puzzle()),
                options: own_reading.options.for_judge_text(),
            },
            own_reading,
            has_judge_text: true,
            text,
            own_text: None,
            file_name: without_archive_ending(path).file_name().unwrap_or_default().into(),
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
        case.measure_text().map_err(Error::Write)?;
        let quiet = quiet.reading_as(case.reading.clone());
        if terms.moves {
            case.solve_boards(path, terms.optimal, &quiet)?;
        } else if terms.delivery != Delivery::PerScenario {
            case.solve(&quiet)?;
        }
        Ok(case)
    }

    fn measure_text(&mut self) -> io::Result<()> {
        let mut text = flate2::CrcReader::new(std::fs::File::open(self.text.path())?);
        self.bytes = io::copy(&mut text, &mut io::sink())?;
        // The judge's text holds nothing of a board that has no such text.
        let mut crc = flate2::Crc::new();
        crc.combine(text.crc());
        self.parts.iter().filter(|_| !self.has_judge_text).for_each(|part| crc.update(part));
        self.digest = format!("{:08x}", crc.sum());
        Ok(())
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
        solver.open(Input::open(self.text.path())?)?.write_answers(
            AnswerFormat::Judge,
            &mut |answers| {
                hasher.write(answers);
                length += answers.len();
                Ok(())
            },
        )?;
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
        self.key = Key::Moves(MoveKey::new(boards, optimal, solver));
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
        self.run_after(&Attempt::new(Verdict::Accepted, String::new()), program, limits)
    }

    /// Like [`Case::run`], but a scenario that was over a limit in an earlier attempt keeps that result, and is not run again.
    pub fn run_after(
        &self,
        earlier: &Attempt,
        program: &Program,
        limits: RunLimits,
    ) -> io::Result<Attempt> {
        let verdict_of = |attempt: &Attempt| Some(attempt.verdict);
        if self.delivery != Delivery::PerScenario {
            return program.turns.take(|| self.run_whole(program, limits), verdict_of);
        }
        let mut total = Attempt::new(Verdict::Accepted, String::new());
        for index in 0..self.parts.len() {
            total.add(match earlier.parts.get(index).filter(|part| part.verdict.is_over_limit()) {
                Some(part) => part.clone(),
                None => program.turns.take(|| self.run_part(index, program, limits), verdict_of)?,
            });
        }
        Ok(total)
    }

    /// The least wall seconds of three runs on a scenario that takes no search, if each scenario gets a process and judge text.
    pub fn start_up(&self, program: &Program, limits: RunLimits) -> io::Result<Option<f64>> {
        let is_measured =
            self.delivery == Delivery::PerScenario && self.has_judge_text && !self.has_moves();
        let Some(puzzle) = self.reading.puzzle.filter(|_| is_measured) else { return Ok(None) };
        let given =
            Given::bytes(with_puzzle!(puzzle, P => P::EASIEST_INPUT).as_bytes(), &self.file_name);
        let mut least = f64::INFINITY;
        for _ in 0..3 {
            let run = program.run(&given, limits, max_output_bytes(0), &|| false)?;
            if run.verdict != Verdict::Accepted {
                return Ok(None);
            }
            least = least.min(run.usage.wall.as_secs_f64());
        }
        Ok(Some(least))
    }

    fn run_part(&self, index: usize, program: &Program, limits: RunLimits) -> io::Result<Attempt> {
        let part = &self.parts[index][..];
        let run = |max_output| {
            program.run(&Given::bytes(part, &self.file_name), limits, max_output, &|| false)
        };
        match &self.key {
            Key::Moves(key) => Ok(key.judge(index..index + 1, &run(max_text_bytes(1) as usize)?)),
            Key::Answers(_) => {
                self.judge(&|| Ok(Input::from_bytes(&self.name, part)), &run(max_output_bytes(0))?)
            }
        }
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
        let attempt = self.judge(&|| Input::open(self.text.path()), &run)?;
        accepted().extend((attempt.verdict == Verdict::Accepted).then_some(digest));
        Ok(attempt)
    }

    fn judge(
        &self,
        input: &dyn Fn() -> Result<Input, Error>,
        run: &Execution,
    ) -> io::Result<Attempt> {
        let judgement = run.judgement(input().map_err(io::Error::other)?, self.reading.clone())?;
        let mut attempt = Attempt::of(
            run,
            judgement.right,
            (!judgement.is_accepted()).then(|| judgement.on_one_line()),
        );
        if let Some((evidence, (scenario, mismatch))) =
            attempt.evidence.as_mut().zip(judgement.mismatch)
        {
            evidence.scenario = scenario;
            if run.verdict == Verdict::Accepted {
                let reason = if mismatch.reason.is_empty() {
                    String::new()
                } else {
                    format!(": {}", mismatch.reason)
                };
                evidence.fault = format!(
                    "line {} of the output is wrong; found {}{reason}",
                    mismatch.line, mismatch.found
                );
                evidence.fault.extend(run.silence.iter().map(|silence| format!(". {silence}")));
                evidence.near_miss = input()
                    .and_then(|input| self.near_miss(input, run))
                    .map_err(io::Error::other)?;
            }
        }
        Ok(attempt)
    }

    fn near_miss(&self, input: Input, run: &Execution) -> Result<Option<&'static str>, Error> {
        let solving = Solver::new().threads(1).reading_as(self.reading.clone()).open(input)?;
        let (puzzle, mut answers) = (solving.puzzle(), Vec::new());
        solving.write_answers(AnswerFormat::Judge, &mut |text| {
            answers.extend_from_slice(text);
            Ok(())
        })?;
        Ok(near_miss(
            puzzle,
            &String::from_utf8_lossy(&answers),
            &String::from_utf8_lossy(&run.output),
        ))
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
