//! `throughway grade`

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::commands::{NamedCommand, entrant};
use super::console::{Console, say};
use super::exit::{Failure, Outcome};
use super::options::{Threads, duration};
use super::output::{Outputs, print_verdict};
use super::programs::{Exports, MemoryLimits, Programs, program_files, verdict_code};
use crate::api::{PuzzleKind, Reading, Solver};
use crate::error::Error;
use crate::harness::{Entrant, Grades, Workspace, page_names};
use crate::input::{Input, display_name};

#[derive(clap::Args)]
#[command(
    mut_arg("commands", |argument| argument.required(true)),
    after_help = "\
Examples:
  throughway grade tests --cmd ./first --cmd 'python3 second.py' --export-csv grades.csv
  throughway grade rooms.in --per-scenario --time-limit 1s --cmd ./one-room
  throughway grade --moves boards --cmd 'python3 main.py {input} {output}'
  throughway grade --moves boards --submissions class --cmd 'python3 main.py {input}' --feedback pages"
)]
pub(super) struct Arguments {
    /// Inputs, or folders that are searched for .in files, or with --moves for all boards
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// Take each folder in DIR as a program with that name, and run the one --cmd in a private copy of it
    #[arg(long, value_name = "DIR", conflicts_with = "names")]
    submissions: Option<PathBuf>,
    /// Write a Markdown page for each program's author to DIR
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Replace the pages that an earlier run left in DIR
    #[arg(long, requires = "feedback")]
    force: bool,
    /// The CPU time that one run may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "10s")]
    time_limit: Duration,
    #[command(flatten)]
    memory: MemoryLimits,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    exports: Exports,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let entrants = match &self.submissions {
            Some(folder) => self.submissions_in(folder)?,
            None => self.programs.commands.entrants(&Workspace::current()?)?,
        };
        let solver = self.threads.solver();
        let mut files = Vec::new();
        for path in &self.paths {
            files.extend(if path.is_dir() { self.inputs_in(path)? } else { vec![path.clone()] });
        }
        let mut outputs = Outputs::beside(
            files.iter().cloned().chain(entrants.iter().flat_map(|it| program_files(&it.program))),
        );
        let exports = self.exports.open(&mut outputs)?;
        if !self.exports.take_stdout() {
            outputs.claim(None)?;
        }
        let page_names = page_names(entrants.iter().map(|entrant| entrant.name.as_str()));
        let is_page = |name: &str| page_names.iter().any(|page| page == name);
        let pages = self
            .feedback
            .as_deref()
            .map(|folder| outputs.folder(folder, self.force, 1, &is_page))
            .transpose()?;
        let cases = files
            .iter()
            .map(|file| self.programs.prepare(file, &entrants, &solver))
            .collect::<Result<Vec<_>, _>>()?;
        let console = Console::with_steps((entrants.len() * cases.len()) as u64);
        let grades = Grades::collect(
            &entrants,
            &cases,
            self.memory.with_time(self.time_limit),
            solver.shared_pool(),
            &|| {
                console.step();
            },
        );
        console.close();
        let grades = grades?;
        exports.write(&grades)?;
        if let Some(mut folder) = pages {
            page_names
                .iter()
                .zip(grades.feedback()?)
                .try_for_each(|(name, page)| folder.write(name, page.as_bytes()))?;
        }
        grades.remarks().for_each(say);
        let code = verdict_code(grades.verdict());
        if self.exports.take_stdout() { Ok(code) } else { print_verdict(&grades.to_text(), code) }
    }

    /// Hidden folders are left out, and so are the folder of the pages and the one that macOS adds to an archive.
    fn submissions_in(&self, folder: &Path) -> Result<Vec<Entrant>, Failure> {
        let [NamedCommand { command, .. }] = &self.programs.commands.0[..] else {
            return Err(Failure::Message("--submissions needs exactly one --cmd".into()));
        };
        let pages = self.feedback.as_ref().and_then(|path| path.canonicalize().ok());
        let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entrants = Vec::new();
        for entry in entries.map_err(|source| Error::Read { name: display_name(folder), source })? {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.')
                || name == "__MACOSX"
                || pages.is_some() && entry.path().canonicalize().ok() == pages
            {
                continue;
            } else if entry.path().is_dir() {
                entrants.push(entrant(command, Some(&name), &Workspace::of_submission(&entry.path())?)?);
            } else {
                say(format_args!(
                    "{}: warning: it is left out, as it is no folder",
                    display_name(&entry.path())
                ));
            }
        }
        if entrants.is_empty() {
            return Err(Failure::Message(format!("{} holds no folder", display_name(folder))));
        }
        entrants.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entrants)
    }

    fn inputs_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Failure> {
        let mut files = files_in(folder)?;
        if self.programs.moves {
            let is_hidden = |path: &Path| {
                path.strip_prefix(folder)
                    .is_ok_and(|it| it.iter().any(|name| name.as_encoded_bytes()[0] == b'.'))
            };
            files.retain(|path| !is_hidden(path) && path.is_file() && self.holds_boards(path));
        } else {
            files.retain(|path| {
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
            });
        }
        if files.is_empty() {
            let kind = if self.programs.moves { "board" } else { ".in" };
            return Err(Failure::Message(format!("{} holds no {kind} file", display_name(folder))));
        }
        Ok(files)
    }

    /// Whether a file is meant as boards. A damaged one is, so that it is refused later and not passed over.
    fn holds_boards(&self, path: &Path) -> bool {
        // Options such as --metric would make any text a guess at boards.
        let open = |reading: Reading| Solver::new().threads(1).reading_as(reading).open(Input::open(path)?);
        let looks_like_boards =
            open(Reading::default()).is_ok_and(|run| run.puzzle() == PuzzleKind::Traffic && !run.is_guess());
        let cause =
            match open(self.programs.recognition.reading()).and_then(|run| run.boards(&mut |_| Ok(()))) {
                Ok(summary) if summary.scenarios() > 0 => return true,
                Err(Error::Input(fault)) if fault.position().is_none() => String::new(),
                Err(Error::Input(fault)) if looks_like_boards || fault.scenario() > Some(1) => return true,
                Err(Error::Input(fault)) => format!(" (line {}: {})", fault.line, fault.message),
                _ => String::new(),
            };
        say(format_args!(
            "{}: warning: it is left out, as it is not read as boards{cause}",
            display_name(path)
        ));
        false
    }
}

/// The files of a folder and its subfolders, sorted by path. Links to folders are not followed.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut files = Vec::new();
    for entry in entries.map_err(|source| Error::Read { name: display_name(folder), source })? {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(files_in(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
