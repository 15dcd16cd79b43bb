//! `throughway grade`

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::Console;
use super::exit::{Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Threads, duration};
use super::output::print_verdict;
use super::programs::{Exports, MemoryLimit, Programs};
use crate::error::Error;
use crate::harness::Grades;
use crate::input::display_name;

#[derive(clap::Args)]
#[command(
    mut_arg("commands", |argument| argument.required(true)),
    after_help = "\
Examples:
  throughway grade tests --cmd ./first --cmd 'python3 second.py' --export-csv grades.csv
  throughway grade rooms.in --per-scenario --time-limit 1s --cmd ./one-room"
)]
pub(super) struct Arguments {
    /// Inputs, or folders that are searched for .in files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// The CPU time that one run may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "10s")]
    time_limit: Duration,
    #[command(flatten)]
    memory: MemoryLimit,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    exports: Exports,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let (entrants, pool, mut files) = (self.programs.entrants()?, self.threads.pool(), Vec::new());
        for path in &self.paths {
            let found = if path.is_dir() { inputs_in(path)? } else { vec![path.clone()] };
            if found.is_empty() {
                return Err(Failure::Message(format!("{} holds no .in file", display_name(path))));
            }
            files.extend(found);
        }
        let exports = self.exports.open(&files)?;
        let cases =
            files.iter().map(|file| self.programs.prepare(file, &pool)).collect::<Result<Vec<_>, _>>()?;
        let console = Console::with_steps((entrants.len() * cases.len()) as u64);
        let grades =
            Grades::collect(&entrants, &cases, self.memory.with_time(self.time_limit), &pool, &|| {
                console.step();
            });
        console.close();
        exports.write(&grades)?;
        let code = if grades.all_are_right() { SUCCESS } else { NEGATIVE_VERDICT };
        if self.exports.take_stdout() { Ok(code) } else { print_verdict(&grades.to_text(), code) }
    }
}

/// The `.in` files of a folder and its subfolders, sorted by path. Links to folders are not followed.
fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut files = Vec::new();
    for entry in entries.map_err(|source| Error::Read { name: display_name(folder), source })? {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(inputs_in(&entry.path())?);
        } else if entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in")) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
