//! `throughway grade`

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::class::submissions_in;
use super::commands::{NamedCommand, words_of};
use super::console::{Console, say};
use super::exit::{Failure, Outcome};
use super::folder::Folder;
use super::options::{Threads, duration};
use super::output::{Outputs, print_verdict};
use super::programs::{Exports, MemoryLimits, Programs, program_files, verdict_code};
use crate::api::{PuzzleKind, Reading, Solver, with_puzzle};
use crate::error::Error;
use crate::harness::{Case, Entrant, Grades, Recipe, build_all, page_names};
use crate::input::{Input, display_name, without_archive_ending};

#[derive(clap::Args)]
#[command(
    mut_arg("commands", |argument| argument.required_unless_present("submissions")),
    after_help = "\
Examples:
  throughway grade tests --cmd ./first --cmd 'python3 second.py' --export-csv grades.csv
  throughway grade rooms.in --per-scenario --time-limit 1s --cmd ./one-room
  throughway grade tests --submissions class --feedback pages
  throughway grade tests --submissions class --build make --cmd ./solver
  throughway grade --moves boards --submissions class --cmd 'python3 main.py {input}' --output-file output.csv"
)]
pub(super) struct Arguments {
    /// Inputs, or folders that are searched for .in files, or with --moves for all boards
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// Take each folder in DIR as a program with that name, and run it by its language or by the one --cmd
    #[arg(long, value_name = "DIR", conflicts_with = "names")]
    submissions: Option<PathBuf>,
    /// Run this once in a copy of each submission, before --cmd
    #[arg(long, value_name = "COMMAND", requires_all = ["submissions", "commands"], allow_hyphen_values = true)]
    build: Option<String>,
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
        let mut entrants = self.programs.with_output_file(match &self.submissions {
            Some(folder) => self.submissions_in(folder)?,
            None => self.programs.commands.entrants()?,
        });
        let solver = self.threads.solver();
        let mut files = Vec::new();
        for path in &self.paths {
            files.extend(if path.is_dir() { self.inputs_in(path)? } else { vec![path.clone()] });
        }
        let mut outputs = Outputs::beside(
            files
                .iter()
                .flat_map(|file| [file.clone(), answers_path(file)])
                .chain(entrants.iter().flat_map(|it| program_files(&it.program))),
        );
        let exports = self.exports.open(&mut outputs)?;
        if !self.exports.take_stdout() {
            outputs.claim(None)?;
        }
        let page_names = page_names(entrants.iter().map(|entrant| entrant.name.as_str()));
        let claim = |folder| Folder::claim(outputs, folder, self.force, &page_names);
        let pages = self.feedback.as_deref().map(claim).transpose()?;
        let cases = files
            .iter()
            .map(|file| self.programs.prepare(file, &entrants, &solver))
            .collect::<Result<Vec<_>, _>>()?;
        if !self.programs.moves {
            files
                .iter()
                .zip(&cases)
                .try_for_each(|(file, case)| check_answers(file, case, &solver))?;
        }
        build_all(&mut entrants, solver.shared_pool())?;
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
            folder.commit()?;
        }
        grades.remarks().for_each(say);
        let code = verdict_code(grades.verdict());
        if self.exports.take_stdout() { Ok(code) } else { print_verdict(&grades.to_text(), code) }
    }

    fn submissions_in(&self, folder: &Path) -> Result<Vec<Entrant>, Failure> {
        let exports = self.exports.wanted().map(|(path, _)| path);
        let own: Vec<_> = exports.chain(self.feedback.as_deref()).collect();
        match &self.programs.commands.0[..] {
            [] => submissions_in(folder, None, &own),
            [NamedCommand { command, .. }] => {
                let build = self.build.as_deref().map(words_of).transpose()?.unwrap_or_default();
                let mut entrants =
                    submissions_in(folder, Some(&Recipe { build, run: words_of(command)? }), &own)?;
                entrants.iter_mut().for_each(|entrant| entrant.command.clone_from(command));
                Ok(entrants)
            }
            _ => Err(Failure::Message("--submissions takes at most one --cmd".into())),
        }
    }

    /// Whether a file reads as another puzzle than `--puzzle`. A damaged one does not, so that it is refused later.
    fn is_of_other_puzzle(&self, path: &Path) -> bool {
        let Some(wanted) = self.programs.recognition.reading().puzzle else { return false };
        let Ok(run) = Input::open(path).and_then(|input| Solver::new().threads(1).open(input))
        else {
            return false;
        };
        run.puzzle() != wanted
            && with_puzzle!(run.puzzle(), P => run.batches::<P>(&mut |_| Ok(ControlFlow::Continue(()))).is_ok())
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
                    && !self.is_of_other_puzzle(path)
            });
        }
        if files.is_empty() {
            let kind = if self.programs.moves { "board" } else { ".in" };
            let puzzle = self
                .programs
                .recognition
                .reading()
                .puzzle
                .map(|it| format!(" of {}", it.name()))
                .unwrap_or_default();
            return Err(Failure::Message(format!(
                "{} holds no {kind} file{puzzle}",
                display_name(folder)
            )));
        }
        Ok(files)
    }

    /// Whether a file is meant as boards. A damaged one is, so that it is refused later and not passed over.
    fn holds_boards(&self, path: &Path) -> bool {
        // Options such as --metric would make any text a guess at boards.
        let open = |reading: Reading| {
            Solver::new().threads(1).reading_as(reading).open(Input::open(path)?)
        };
        let looks_like_boards = open(Reading::default())
            .is_ok_and(|run| run.puzzle() == PuzzleKind::Traffic && !run.is_guess());
        let cause = match open(self.programs.recognition.reading())
            .and_then(|run| run.boards(&mut |_| Ok(())))
        {
            Ok(summary) if summary.scenarios() > 0 => return true,
            Err(Error::Input(fault)) if fault.position().is_none() => String::new(),
            Err(Error::Input(fault)) if looks_like_boards || fault.scenario() > Some(1) => {
                return true;
            }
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

/// `NAME.ans` for `NAME.in` and `NAME.in.gz`.
fn answers_path(input: &Path) -> PathBuf {
    without_archive_ending(input).with_extension("ans")
}

/// Programs are judged by our answers. So a file of other answers beside an input is a fault of the test.
fn check_answers(input: &Path, case: &Case, solver: &Solver) -> Result<(), Failure> {
    let answers = answers_path(input);
    if !answers.exists() || answers == input {
        return Ok(());
    }
    let solver = solver.clone().on_warning(drop).reading_as(case.own_reading.clone());
    let judgement = solver.check(Input::open(input)?, Input::open(&answers)?)?;
    if judgement.is_accepted() {
        return Ok(());
    }
    Err(Failure::Message(format!(
        "the answers beside {} are not right; mend or remove them\n{judgement}",
        case.name
    )))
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
