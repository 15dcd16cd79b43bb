//! The options that `stress`, `compare` and `grade` share.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::commands::Commands;
use super::console::say;
use super::exit::{Failure, exit_code};
use super::options::{Recognition, byte_size, is_stdin};
use super::output::{Output, Outputs};
use crate::api::Solver;
use crate::error::Error;
use crate::harness::{Case, Delivery, Entrant, Export, Program, RunLimits, Terms, Verdict};
use crate::input::display_name;

#[derive(clap::Args)]
pub(super) struct MemoryLimits {
    /// The resident memory that one run may take, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = byte_size)]
    memory_limit: Option<u64>,
    /// Limit the stack, as some judges do, to a size such as 8M [default: 512M, or the memory limit if that is more]
    #[arg(long, value_name = "SIZE", value_parser = byte_size)]
    stack_limit: Option<u64>,
}

impl MemoryLimits {
    pub fn with_time(&self, cpu: Duration) -> RunLimits {
        RunLimits { cpu, memory_bytes: self.memory_limit, stack_bytes: self.stack_limit }
    }
}

#[derive(clap::Args)]
pub(super) struct OutputFile {
    /// Judge the file of this name that a run writes in its folder, in place of what it prints
    #[arg(long = "output-file", id = "output_file", value_name = "NAME", value_parser = name_within_folder)]
    pub name: Option<PathBuf>,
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
    /// Programs get boards in the file's own format, and print moves as `check --moves` reads them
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

/// The paths that a command may name. A word may be an option with its value, or a whole command for a shell.
pub(super) fn named_paths(words: &[OsString]) -> impl Iterator<Item = PathBuf> {
    let is_separator = |it: char| it.is_whitespace() || "=;<|&'\"".contains(it);
    let parts = move |word: &OsString| {
        word.to_string_lossy().split(is_separator).map(PathBuf::from).collect::<Vec<_>>()
    };
    words.iter().map(PathBuf::from).chain(words.iter().flat_map(parts))
}

/// The files that a program may need. No output may replace one of them.
pub(super) fn program_files(program: &Program) -> Vec<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let tools =
        std::env::split_paths(&search_path).filter_map(|it| Some(it.join(program.words.first()?)));
    match &program.submission {
        Some(submission) => tools
            .chain(
                named_paths(&program.words)
                    .chain(submission.files().map(PathBuf::from))
                    .map(|path| submission.root().join(path)),
            )
            .collect(),
        None => tools.chain(named_paths(&program.words)).collect(),
    }
}

impl Programs {
    pub fn with_output_file(&self, mut entrants: Vec<Entrant>) -> Vec<Entrant> {
        entrants
            .iter_mut()
            .for_each(|it| it.program.output_file.clone_from(&self.output_file.name));
        entrants
    }

    pub fn prepare(
        &self,
        path: &Path,
        entrants: &[Entrant],
        solver: &Solver,
    ) -> Result<Case, Failure> {
        let delivery = match (self.per_scenario, self.as_is || self.moves) {
            (true, _) => Delivery::PerScenario,
            (_, true) => Delivery::AsIs,
            _ => Delivery::JudgeText,
        };
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Failure::Message(format!("{} is not a regular file", display_name(path))));
        }
        let names_input = entrants.iter().any(|entrant| entrant.program.names_input());
        let terms = Terms { delivery, names_input, moves: self.moves, optimal: self.optimal };
        let case =
            Case::prepare(path, &solver.clone().reading_as(self.recognition.reading()), terms)?;
        if case.delivery != delivery {
            say(format_args!(
                "{}: warning: the judge's format cannot hold these boards, so programs get the file as it is",
                case.name
            ));
        }
        Ok(case)
    }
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
    pub fn write(self, results: &dyn Export) -> Result<(), Error> {
        self.0
            .into_iter()
            .try_for_each(|(output, format)| output.write_whole(format(results).as_bytes()))
    }
}
