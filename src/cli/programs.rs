//! The options that `stress`, `compare` and `grade` share.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::commands::Commands;
use super::console::say;
use super::exit::{Failure, exit_code};
use super::options::{Recognition, byte_size, is_stdin};
use super::output::{Output, Outputs, unless_closed};
use crate::api::Solver;
use crate::error::Error;
use crate::harness::{
    Delivery, Entrant, Export, Label, Program, RunLimits, Terms, TestCase, Verdict, named_paths,
};
use crate::input::display_name;

#[derive(clap::Args)]
pub(super) struct MemoryLimits {
    /// The resident memory that one run may take, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = byte_size)]
    memory_limit: Option<u64>,
    /// Limit the stack, as some judges do, to a size such as 8M [default: 512M, or the memory limit
    /// if that is more]
    #[arg(long, value_name = "SIZE", value_parser = byte_size)]
    stack_limit: Option<u64>,
}

impl MemoryLimits {
    pub fn with_time(&self, cpu: Duration) -> RunLimits {
        RunLimits {
            memory_bytes: self.memory_limit,
            stack_bytes: self.stack_limit,
            ..RunLimits::of_cpu(cpu)
        }
    }
}

#[derive(clap::Args)]
pub(super) struct OutputFile {
    /// Judge the file of this name that a run writes in its folder, in place of what it prints
    #[arg(
        long = "output-file",
        id = "output_file",
        value_name = "NAME",
        value_parser = name_within_folder
    )]
    pub name: Option<PathBuf>,
}

impl OutputFile {
    /// A program that runs in the current folder. `own_outputs` are the paths that we write.
    pub fn program(&self, words: Vec<OsString>, name: &str, own_outputs: &[PathBuf]) -> Program {
        Program {
            output_file: self.name.clone(),
            ..Program::in_current_folder(words, name, own_outputs, say)
        }
    }
}

fn name_within_folder(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let stays_inside =
        path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if stays_inside && path.file_name().is_some() {
        Ok(path)
    } else {
        Err("it must name a file within the program's folder")
    }
}

#[derive(clap::Args)]
pub(super) struct Programs {
    #[command(flatten)]
    pub commands: Commands,
    #[command(flatten)]
    pub output_file: OutputFile,
    /// Start one process for each scenario, as a program for one M.A.R.I. room needs
    #[arg(long)]
    pub per_scenario: bool,
    /// Give programs the file in its own format, and not as judge text
    #[arg(long, conflicts_with = "per_scenario")]
    as_is: bool,
    /// Judge moves, not sentences: programs get boards in the file's own format, and print moves
    #[arg(long)]
    pub moves: bool,
    /// Also reject moves that cost more than the optimum
    #[arg(long, requires = "moves")]
    optimal: bool,
    #[command(flatten)]
    pub recognition: Recognition,
}

/// The exit code for the verdict on all runs.
pub(super) fn verdict_code(verdict: Verdict) -> u8 {
    exit_code(verdict.is_failure(), verdict == Verdict::Undecided)
}

/// The files that a command may need. No output may replace one of them.
pub(super) fn program_files(words: &[OsString]) -> Vec<PathBuf> {
    let mut files = named_paths(words);
    files.extend(which::which(&words[0]));
    files
}

impl Programs {
    pub fn entrant(
        &self,
        (label, words): (Label, Vec<OsString>),
        own_outputs: &[PathBuf],
    ) -> Entrant {
        let program = self.output_file.program(words, &label.name, own_outputs);
        Entrant::new(label, Arc::new(program))
    }

    /// `names_input` says whether some command has `{input}`.
    pub fn terms(&self, names_input: bool) -> Terms {
        let delivery = if self.per_scenario {
            Delivery::PerScenario
        } else if self.as_is || self.moves {
            Delivery::AsIs
        } else {
            Delivery::JudgeText
        };
        Terms { delivery, names_input, moves: self.moves, optimal: self.optimal }
    }
}

/// `solver` says how to read the file.
pub(super) fn prepare_test(
    path: &Path,
    terms: Terms,
    solver: &Solver,
) -> Result<TestCase, Failure> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Failure::Message(format!("{} is not a regular file", display_name(path))));
    }
    let case = TestCase::prepare(path, solver, terms)?;
    if case.input.delivery != terms.delivery {
        let name = &case.input.name;
        say(format_args!(
            "{name}: warning: the judge's format cannot hold these boards, so programs get the \
             file as it is"
        ));
    }
    Ok(case)
}

#[derive(clap::Args)]
pub(super) struct Exports {
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Write the results as CSV
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Write the results as a Markdown table
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
}

/// A kind of export, as the way to write it.
pub(super) type ExportFormat = fn(&dyn Export) -> String;

pub(super) struct OpenExports(Vec<(Output, ExportFormat)>);

impl Exports {
    pub fn wanted(&self) -> impl Iterator<Item = (&Path, ExportFormat)> {
        let all: [(_, ExportFormat); 3] = [
            (&self.export_json, |results| results.to_json()),
            (&self.export_csv, |results| results.to_csv()),
            (&self.export_markdown, |results| results.to_markdown()),
        ];
        all.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.wanted().map(|(path, _)| path.into()).collect()
    }

    /// Whether an export takes standard output, so that the table must not.
    pub fn take_stdout(&self) -> bool {
        self.wanted().any(|(path, _)| is_stdin(path))
    }

    /// Call this before the runs, so that a bad path does not waste them.
    pub fn open(&self, outputs: &mut Outputs) -> Result<OpenExports, Error> {
        let opened = self.wanted().map(|(path, format)| Ok((outputs.open(Some(path))?, format)));
        opened.collect::<Result<_, _>>().map(OpenExports)
    }
}

impl OpenExports {
    /// Writes every export that can be written, and returns the first error.
    pub fn write(self, results: &dyn Export) -> Result<(), Error> {
        let mut ending = Ok(());
        for (output, format) in self.0 {
            ending = ending.and(unless_closed(output.write_whole(format(results).as_bytes())));
        }
        ending
    }
}
