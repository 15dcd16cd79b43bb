//! `throughway grade`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::commands::{NamedCommand, words_of};
use super::console::{Console, say};
use super::exit::{Failure, Outcome};
use super::folder::Folder;
use super::options::{Threads, duration};
use super::output::{Outputs, print_unless_closed};
use super::programs::{Exports, MemoryLimits, Programs, prepare_test, program_files, verdict_code};
use crate::error::Error;
use crate::harness::{
    Class, Commands, Entrant, Grades, INPUT, Label, Recipe, TestFinder, answer_paths,
    check_answers, mentions, page_names,
};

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
    /// Take each folder in DIR as a program with that name, and run it by its language or by the
    /// one --cmd
    #[arg(long, value_name = "DIR", conflicts_with = "names")]
    submissions: Option<PathBuf>,
    /// Start a submission from the source file of this name, in preference to main; may be repeated
    #[arg(long, value_name = "NAME", requires = "submissions", conflicts_with = "commands")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    main: Vec<String>,
    /// Run this once in a copy of each submission, before --cmd
    #[arg(
        long,
        value_name = "COMMAND",
        requires_all = ["submissions", "commands"],
        allow_hyphen_values = true
    )]
    build: Option<String>,
    /// Write a Markdown page for each program's author to DIR
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Replace the pages that an earlier run left in DIR
    #[arg(long, requires = "feedback")]
    force: bool,
    /// The CPU time for one run of a program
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
        let mut own_outputs = self.exports.paths();
        own_outputs.extend(self.feedback.clone());
        let commands = self
            .programs
            .commands
            .others
            .iter()
            .map(NamedCommand::resolve)
            .collect::<Result<Vec<_>, _>>()?;
        let class = self
            .submissions
            .as_deref()
            .map(|folder| self.class(folder, &commands, &own_outputs))
            .transpose()?;
        let tests = self.tests()?;

        // Every output is claimed first, so that a bad path wastes no grading.
        let mut inputs = tests.clone();
        inputs.extend(tests.iter().flat_map(|test| answer_paths(test)));
        inputs.extend(commands.iter().flat_map(|(_, words)| program_files(words)));
        inputs.extend(class.iter().flat_map(Class::files));
        let mut outputs = Outputs::beside(inputs);
        let exports = self.exports.open(&mut outputs)?;
        if !self.exports.take_stdout() {
            outputs.claim(None)?;
        }
        let page_names = match &class {
            Some(class) => page_names(class.names()),
            None => page_names(commands.iter().map(|(label, _)| label.name.as_str())),
        };
        let pages = self
            .feedback
            .as_deref()
            .map(|folder| Folder::claim(outputs, folder, self.force, &page_names))
            .transpose()?;

        let solver = self.threads.solver().reading_as(self.programs.recognition.reading());
        let terms = self.programs.terms(commands.iter().any(|(_, words)| mentions(words, INPUT)));
        let mut cases = Vec::new();
        for test in &tests {
            let case = prepare_test(test, terms, &solver)?;
            if !terms.moves {
                check_answers(test, &case)?;
            }
            cases.push(case);
        }
        let pool = solver.shared_pool();
        let entrants: Vec<Entrant> = match &class {
            Some(class) => class.build(pool)?,
            None => commands
                .into_iter()
                .map(|command| self.programs.entrant(command, &own_outputs))
                .collect(),
        };
        let console = Console::with_steps((entrants.len() * cases.len()) as u64);
        let limits = self.memory.with_time(self.time_limit);
        let grades =
            Grades::collect(&entrants, &cases, limits, class.is_some(), pool, &|| console.step());
        console.close();
        let grades = grades?;

        // An output that fails must not cost the others.
        grades.remarks().for_each(say);
        let table = if self.exports.take_stdout() {
            Ok(())
        } else {
            print_unless_closed(&grades.to_text())
        };
        let exports = exports.write(&grades);
        let pages = pages.map_or(Ok(()), |folder| write_pages(folder, &page_names, &grades));
        table.and(exports).and(pages)?;
        Ok(verdict_code(grades.verdict()))
    }

    fn tests(&self) -> Result<Vec<PathBuf>, Error> {
        let finder = TestFinder {
            reading: self.programs.recognition.reading(),
            takes_all_boards: self.programs.moves,
            warn: say,
        };
        let mut tests = Vec::new();
        for path in &self.paths {
            tests.extend(finder.tests_in(path)?);
        }
        Ok(tests)
    }

    fn class(
        &self,
        folder: &Path,
        commands: &[(Label, Vec<OsString>)],
        own_outputs: &[PathBuf],
    ) -> Result<Class, Failure> {
        let commands = match commands {
            [] => None,
            [(label, words)] => {
                let build = self.build.as_deref().map(words_of).transpose()?.unwrap_or_default();
                Some(Commands { build, run: words.clone(), shown: label.command.clone() })
            }
            _ => return Err(Failure::Message("--submissions takes at most one --cmd".into())),
        };
        let recipe = Recipe {
            commands,
            preferred: self.main.clone(),
            output_file: self.programs.output_file.name.clone(),
        };
        Ok(Class::find(folder, recipe, own_outputs)?)
    }
}

fn write_pages(mut folder: Folder, names: &[String], grades: &Grades) -> Result<(), Error> {
    for (name, page) in names.iter().zip(grades.feedback()?) {
        folder.write(name, page.as_bytes())?;
    }
    folder.commit()
}
