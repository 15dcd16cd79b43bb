//! The options that `stress`, `compare` and `grade` share.

use std::path::{Path, PathBuf};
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
pub(super) struct Programs {
    #[command(flatten)]
    pub commands: Commands,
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

/// The paths that a program's command may name. No output may replace one of them.
pub(super) fn program_files(program: &Program) -> Vec<PathBuf> {
    let folder = program.workspace.original();
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut files: Vec<_> =
        std::env::split_paths(&search_path).map(|it| it.join(&program.words[0])).collect();
    for word in &program.words {
        files.push(folder.join(word));
        // A word may be an option with its value, or a whole command for a shell.
        let is_separator = |it: char| it.is_whitespace() || "=;<|&'\"".contains(it);
        files.extend(word.to_string_lossy().split(is_separator).map(|part| folder.join(part)));
    }
    files
}

impl Programs {
    pub fn prepare(&self, path: &Path, entrants: &[Entrant], solver: &Solver) -> Result<Case, Failure> {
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
        let case = Case::prepare(path, &solver.clone().reading_as(self.recognition.reading()), terms)?;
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

/// The exports' files, in the order of the options.
pub(super) struct OpenExports([Option<Output>; 3]);

impl Exports {
    fn paths(&self) -> [Option<&Path>; 3] {
        [&self.export_json, &self.export_csv, &self.export_markdown].map(Option::as_deref)
    }

    /// Whether an export takes standard output, so that the table must not.
    pub fn take_stdout(&self) -> bool {
        self.paths().into_iter().flatten().any(is_stdin)
    }

    /// Call this before the runs, so that a bad path does not waste them.
    pub fn open(&self, outputs: &mut Outputs) -> Result<OpenExports, Failure> {
        let [json, csv, markdown] = self.paths().map(|path| outputs.open_optional(path));
        Ok(OpenExports([json?, csv?, markdown?]))
    }
}

impl OpenExports {
    pub fn write(self, results: &dyn Export) -> Result<(), Error> {
        for (output, text) in
            self.0.into_iter().zip([results.to_json(), results.to_csv(), results.to_markdown()])
        {
            output.map_or(Ok(()), |output| output.write_whole(text.as_bytes()))?;
        }
        Ok(())
    }
}
