//! One input of `compare` or `grade`: prepares it for programs, and runs a program on it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::counters::Counters;
use super::entrant::Entrant;
use super::execution::{RunRequest, Runner};
use super::handover::{Given, Text};
use super::result::TestResult;
use super::verdict::{RunLimits, Verdict};
use crate::api::{Judge, Reading, Registered, Run, Solver, with_puzzle};
use crate::error::Error;
use crate::input::{Input, without_archive_ending};
use crate::puzzle::Puzzle;
use crate::sys::TempName;
use crate::traffic::Format;
use crate::traffic::puzzle::Traffic;

const PER_SCENARIO_HINT: &str =
    ". It answers only the first scenario; if it reads one at a time, give --per-scenario";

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
    /// Whether programs print moves.
    pub moves: bool,
    /// Whether those must be optimal.
    pub optimal: bool,
}

/// The text that programs get, and the facts about it.
pub(crate) struct TestInput {
    pub name: String,
    pub scenarios: u64,
    pub bytes: u64,
    /// The CRC-32 of the text, in hexadecimal. Exports store it.
    pub digest: String,
    /// It differs from what was asked for if the input has no judge text.
    pub delivery: Delivery,
    /// How to read the text that programs get.
    pub reading: Reading,
    /// How to read the file itself.
    pub own_reading: Reading,
    /// The format of a file of boards.
    pub own_format: Option<Format>,
    /// Whether the judge's format holds every scenario.
    pub has_judge_text: bool,
    text: TempName,
    /// The file's own text, if a program needs that and it is not `text`.
    own_text: Option<TempName>,
    /// The name under which `{input}` gives the file.
    pub file_name: OsString,
    /// The whole input of each process, if each scenario gets one.
    parts: Vec<Vec<u8>>,
}

pub(crate) struct TestCase {
    pub input: TestInput,
    pub judge: Judge,
}

fn decoded_copy(path: &Path) -> Result<TempName, Error> {
    let (mut file, name) = TempName::create().map_err(Error::Write)?;
    io::copy(&mut Input::open(path)?.into_reader()?.1, &mut file).map_err(Error::Write)?;
    Ok(name)
}

impl TestInput {
    fn prepare(path: &Path, solver: &Solver, terms: Terms) -> Result<Self, Error> {
        let run = solver.open(Input::open(path)?)?;
        if terms.moves {
            run.require_boards("‹moves›")?;
        }
        let (file, text) = TempName::create().map_err(Error::Write)?;
        let own_reading = run.reading();
        let mut input = Self {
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
            own_format: run.board_format(),
            has_judge_text: true,
            text,
            own_text: None,
            file_name: without_archive_ending(path).file_name().unwrap_or_default().into(),
            parts: Vec::new(),
        };
        let mut file = BufWriter::new(file);
        with_puzzle!(run.puzzle(), P => input.write_judge_text::<P>(run, &mut file))?;

        let needs_own_format = terms.moves || !input.has_judge_text;
        match terms.delivery {
            Delivery::PerScenario if needs_own_format => input.split_in_own_format(path, solver)?,
            Delivery::PerScenario => {}
            Delivery::JudgeText if !needs_own_format => {
                input.own_text = terms.names_input.then(|| decoded_copy(path)).transpose()?;
            }
            Delivery::JudgeText | Delivery::AsIs => {
                input.text = decoded_copy(path)?;
                input.delivery = Delivery::AsIs;
                input.reading = input.own_reading.clone();
            }
        }
        input.measure_text().map_err(Error::Write)?;
        Ok(input)
    }

    /// Writes the input as judge text, as far as that can hold it.
    fn write_judge_text<P: Registered>(
        &mut self,
        run: Run,
        file: &mut dyn Write,
    ) -> Result<(), Error> {
        let options = P::Options::default();
        let mut text = Vec::new();
        let summary = run.batches::<P>(&mut |batch| {
            for (_, scenario) in batch {
                text.clear();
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

    /// Gives each board a text of its own in the file's format, which is the one that its name
    /// promises.
    fn split_in_own_format(&mut self, path: &Path, solver: &Solver) -> Result<(), Error> {
        self.parts.clear();
        self.reading = self.own_reading.clone();
        if self.scenarios == 1 {
            self.parts.push(std::fs::read(decoded_copy(path)?.path()).map_err(Error::Write)?);
            return Ok(());
        }
        // Writing gives the own car its format's usual letter.
        self.reading.options.traffic.own_car = None;
        let format = self.own_format.unwrap_or(Format::Judge);
        let terminator = if format == Format::Judge { "0\n" } else { "" };
        for scenario in
            solver.clone().on_warning(drop).open(Input::open(path)?)?.collect::<Traffic>()?
        {
            let board = scenario.board();
            let text = board.to_text(format).unwrap_or_else(|_| board.to_string());
            self.parts.push((text + terminator).into());
        }
        Ok(())
    }

    fn measure_text(&mut self) -> io::Result<()> {
        let mut text = flate2::CrcReader::new(File::open(self.text.path())?);
        self.bytes = io::copy(&mut text, &mut io::sink())?;
        let mut crc = flate2::Crc::new();
        crc.combine(text.crc());
        // The judge's text holds nothing of a board that has no such text.
        if !self.has_judge_text {
            self.parts.iter().for_each(|part| crc.update(part));
        }
        self.digest = format!("{:08x}", crc.sum());
        Ok(())
    }

    /// The boards of the text that programs get, so that they have the names that programs see.
    fn solve_boards(&self, path: &Path, optimal: bool, solver: &Solver) -> Result<Judge, Error> {
        let solver = solver.clone().reading_as(self.reading.clone());
        let mut boards = Vec::new();
        for part in &self.parts {
            boards.extend(
                solver.open(Input::from_bytes(&self.name, &part[..]))?.collect::<Traffic>()?,
            );
        }
        if self.delivery != Delivery::PerScenario {
            boards = solver.open(Input::open(path)?)?.collect::<Traffic>()?;
        }
        Ok(Judge::of_boards(boards, optimal, &solver))
    }

    /// The text that programs get, or of several scenarios the one with this number.
    pub fn text_of(&self, scenario: Option<u64>) -> Result<Vec<u8>, Error> {
        const MOST_BYTES: u64 = 1 << 20;
        let mut text = Vec::new();
        let wanted = match scenario {
            Some(number) if self.delivery == Delivery::PerScenario => {
                return Ok(self.parts[number as usize - 1].clone());
            }
            Some(number) if self.scenarios > 1 => number,
            _ => {
                let file = File::open(self.text.path()).map_err(Error::Write)?;
                file.take(MOST_BYTES).read_to_end(&mut text).map_err(Error::Write)?;
                return Ok(text);
            }
        };
        let solver = Solver::new().threads(1).reading_as(self.reading.clone()).up_to(wanted);
        let run = solver.open(Input::open(self.text.path())?)?;
        with_puzzle!(run.puzzle(), P => run.batches::<P>(&mut |batch| {
            if let Some((_, scenario)) = batch.iter().find(|(number, _)| *number == wanted) {
                P::write_own_text(scenario, &mut text);
            }
            Ok(ControlFlow::Continue(()))
        }))?;
        Ok(text)
    }
}

impl TestCase {
    /// `solver` says how to read the file, and receives the warnings about it.
    pub fn prepare(path: &Path, solver: &Solver, terms: Terms) -> Result<Self, Error> {
        let input = TestInput::prepare(path, solver, terms)?;
        let quiet = solver.clone().on_warning(drop);
        let judge = if terms.moves {
            input.solve_boards(path, terms.optimal, &quiet)?
        } else {
            Judge::of_input(quiet.open(Input::open(path)?)?)?
        };
        Ok(Self { input, judge })
    }

    /// Runs a program and judges it. A scenario that was over a limit in an `earlier` result keeps
    /// that result, and is not run again. An error means that there is no verdict.
    pub fn run(
        &self,
        entrant: &Entrant,
        limits: RunLimits,
        counters: &Counters,
        earlier: &TestResult,
    ) -> io::Result<TestResult> {
        let runner = match &entrant.runner {
            Ok(runner) => &**runner,
            Err(failure) => return Ok(TestResult::clone(failure)),
        };
        let input = &self.input;
        if input.delivery != Delivery::PerScenario {
            let file = Text::File(input.own_text.as_ref().unwrap_or(&input.text).path());
            let given =
                Given { stdin: Text::File(input.text.path()), file, file_name: &input.file_name };
            return self.run_on(runner, given, self.judge.all(), limits, counters);
        }
        let mut parts = Vec::new();
        for (index, text) in input.parts.iter().enumerate() {
            parts.push(match earlier.parts.get(index) {
                Some(part) if part.verdict.is_over_limit() => part.clone(),
                _ => self.run_on(
                    runner,
                    Given::bytes(text, &input.file_name),
                    index..index + 1,
                    limits,
                    counters,
                )?,
            });
        }
        Ok(TestResult::of_parts(parts))
    }

    fn run_on(
        &self,
        runner: &dyn Runner,
        given: Given,
        scenarios: Range<usize>,
        limits: RunLimits,
        counters: &Counters,
    ) -> io::Result<TestResult> {
        let run = RunRequest::run_judged(
            runner,
            given,
            limits,
            (&self.judge, scenarios.clone()),
            &|| false,
        )?;
        let mut result = TestResult::of(&run, counters.read(&run)?);
        if run.verdict == Verdict::WrongAnswer && run.has_ended_well() {
            if let Some(evidence) = &mut result.evidence {
                evidence.has_only_stray_lines =
                    self.judge.passes_without_stray_lines(scenarios, &run.output);
            }
            if run.judgement.is_some_and(|judgement| judgement.answers_only_first) {
                result.detail += PER_SCENARIO_HINT;
            }
        }
        Ok(result)
    }

    /// The least wall seconds of three runs on a scenario that takes no search. It is `None` unless
    /// the program reads judge text, and answers it.
    pub fn start_up(&self, entrant: &Entrant, limits: RunLimits) -> io::Result<Option<f64>> {
        const MAX_OUTPUT_BYTES: usize = 1 << 20;
        let input = &self.input;
        let (Ok(runner), Some(puzzle)) = (&entrant.runner, input.reading.puzzle) else {
            return Ok(None);
        };
        if !input.has_judge_text || input.delivery == Delivery::AsIs || self.judge.expects_moves() {
            return Ok(None);
        }
        let text = with_puzzle!(puzzle, P => P::EASIEST_INPUT);
        let request = RunRequest::new(
            Given::bytes(text.as_bytes(), &input.file_name),
            limits,
            MAX_OUTPUT_BYTES,
        );
        let mut least = f64::INFINITY;
        for _ in 0..3 {
            let run = runner.run(&request)?;
            if run.verdict != Verdict::Accepted {
                return Ok(None);
            }
            least = least.min(run.usage.wall.as_secs_f64());
        }
        Ok(Some(least))
    }
}
