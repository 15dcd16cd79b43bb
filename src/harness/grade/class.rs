//! Turns the folder of a class into programs: finds each submission, and builds it once, so that no
//! test is charged for that.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::{BUILD_TIME, Build, BuildError, Words, compile_error};
use super::entry::Sources;
use super::language::Language;
use super::toolchains::{Launch, build_entry, find_entry};
use crate::error::Error;
use crate::harness::report::excerpt::error_summary;
use crate::harness::run::entrant::{Entrant, Label};
use crate::harness::run::execution::{RunRequest, Runner};
use crate::harness::run::handover::Given;
use crate::harness::run::program::{Program, Workplace, quote_command};
use crate::harness::run::result::TestResult;
use crate::harness::run::submission::Submission;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::input::{display_name, names_any_archive};
use crate::parallel::Pool;
use crate::sys::{TempFolder, contents, is_hidden};

/// The teacher's own commands, which replace those of the languages.
#[derive(Clone)]
pub(crate) struct Commands {
    /// It is empty if there is nothing to build.
    pub build: Vec<OsString>,
    pub run: Vec<OsString>,
    /// The command as it was typed.
    pub shown: String,
}

/// How submissions are built and run.
#[derive(Clone, Default)]
pub(crate) struct Recipe {
    pub commands: Option<Commands>,
    /// The names of entries that come before `main`.
    pub preferred: Vec<String>,
    pub output_file: Option<PathBuf>,
}

/// One thing in the folder of a class.
struct HandIn {
    name: String,
    /// The error says why it cannot be graded.
    submission: Result<Arc<Submission>, String>,
}

pub(crate) struct Class {
    hand_ins: Vec<HandIn>,
    recipe: Recipe,
}

/// The paths that a command may name. A word may be an option with its value, or a whole command
/// for a shell.
pub(crate) fn named_paths(words: &[OsString]) -> Vec<PathBuf> {
    let is_separator =
        |character: char| character.is_whitespace() || "=;<|&'\"".contains(character);
    let mut paths: Vec<_> = words.iter().map(PathBuf::from).collect();
    for word in words {
        paths.extend(word.to_string_lossy().split(is_separator).map(PathBuf::from));
    }
    paths
}

fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in contents(folder).max_depth(1) {
        let entry = entry?;
        if !is_hidden(entry.file_name()) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

impl Recipe {
    /// A folder that holds only one folder stands for that one, unless a command names it.
    fn innermost(&self, mut folder: PathBuf) -> PathBuf {
        let named = self
            .commands
            .as_ref()
            .map(|commands| [named_paths(&commands.build), named_paths(&commands.run)].concat());
        let first_parts: Vec<&OsStr> = named
            .iter()
            .flatten()
            .filter_map(|path| path.iter().find(|&part| part != "."))
            .collect();
        while let Ok([only]) = visible_entries(&folder).as_deref()
            && only.symlink_metadata().is_ok_and(|found| found.is_dir())
            && !first_parts.contains(&only.file_name().unwrap_or_default())
        {
            folder.clone_from(only);
        }
        folder
    }

    fn open(&self, path: PathBuf) -> Result<Arc<Submission>, String> {
        if path.is_dir() {
            Submission::open(&self.innermost(path)).map(Arc::new)
        } else if names_any_archive(&path) {
            Err("it is an archive; unpack it into a folder".into())
        } else {
            Err("it is a loose file; put it in a folder of its own".into())
        }
    }

    /// Builds in a copy. `label` gets the entry as soon as that is known.
    fn build(
        &self,
        submission: &Submission,
        sources: &Sources,
        label: &mut Label,
    ) -> Result<(Build, Launch), BuildError> {
        let build = Build::start(submission)?;
        if let Some(commands) = &self.commands {
            if !commands.build.is_empty() {
                build.step(Words(commands.build.clone()))?;
            }
            return Ok((
                build,
                Launch { words: Words(commands.run.clone()), variables: Vec::new() },
            ));
        }
        let entry = sources.entry(&self.preferred).ok_or(BuildError::NoEntry)?;
        let file = find_entry(&build, sources, &entry, &self.preferred)?;
        label.entry = Some(file.path.to_string_lossy().into_owned());
        let launch = build_entry(&build, sources, entry.language(), &file)?;
        label.command = quote_command(&launch.words.0);
        Ok((build, launch))
    }

    fn runner(&self, launch: Launch, submission: Arc<Submission>) -> Arc<dyn Runner> {
        let program = Program::new(launch.words.0, Workplace::CopyOf(submission));
        Arc::new(Program {
            variables: launch.variables,
            output_file: self.output_file.clone(),
            ..program
        })
    }

    /// Also returns whether the build failed in a way that other builds beside it may have caused.
    fn entrant(&self, hand_in: &HandIn) -> io::Result<(Entrant, bool)> {
        let command = self.commands.as_ref().map_or("", |commands| &commands.shown);
        let mut label = Label::new(&hand_in.name, command);
        let refusal = |reason: String| TestResult::without_run(Verdict::Refused, reason);
        let submission = match &hand_in.submission {
            Ok(submission) => submission,
            Err(reason) => {
                let runner = Err(refusal(reason.clone()).into());
                return Ok((Entrant { label, runner, omissions: Vec::new() }, false));
            }
        };
        let sources = Sources::new(submission.files());
        let mut omissions = submission.omissions.clone();
        let built = self.build(submission, &sources, &mut label);
        let may_be_disturbed =
            matches!(built, Err(BuildError::Failed { .. } | BuildError::NoEntry));
        let runner = match built {
            Ok((build, launch)) if !build.has_run() => {
                Ok(self.runner(launch, Arc::clone(submission)))
            }
            Ok((build, launch)) => match submission.built_in(build.copy) {
                Ok(built) => {
                    omissions.clone_from(&built.omissions);
                    Ok(self.runner(launch, Arc::new(built)))
                }
                Err(reason) => Err(refusal(format!("once it is built, {reason}"))),
            },
            Err(BuildError::NoEntry) => Err(refusal(sources.refusal())),
            Err(BuildError::Failed { how, message }) => Err(compile_error(&how, &message)),
            Err(BuildError::OutOfTime) => Err(compile_error(
                &format!("took more than {}", humantime::format_duration(BUILD_TIME)),
                b"",
            )),
            Err(BuildError::System(error)) => return Err(error),
        };
        Ok((Entrant { label, runner: runner.map_err(Box::new), omissions }, may_be_disturbed))
    }
}

/// Builds and runs a program that is known to be right. Returns what went wrong, if anything did.
fn try_language(language: Language) -> io::Result<Option<String>> {
    const MAX_OUTPUT_BYTES: usize = 1 << 20;
    let folder = TempFolder::create()?;
    for (name, text) in language.right_program() {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        std::fs::write(path, text)?;
    }
    let hand_in =
        HandIn { name: String::new(), submission: Submission::open(folder.path()).map(Arc::new) };
    let runner = match Recipe::default().entrant(&hand_in)?.0.runner {
        Ok(runner) => runner,
        Err(failure) => return Ok(Some(failure.detail)),
    };
    let run = runner.run(&RunRequest::new(
        Given::nothing(),
        RunLimits::of_tool(BUILD_TIME),
        MAX_OUTPUT_BYTES,
    ))?;
    if run.verdict != Verdict::Accepted {
        let said = if run.errors.is_empty() { &run.output } else { &run.errors };
        return Ok(Some(format!("it {}{}", run.detail, error_summary(said))));
    }
    Ok((run.output.trim_ascii() != b"ok").then(|| "it printed something else".into()))
}

/// Refuses to go on if the language does not work here, since that would look like everybody's CE
/// or RE.
fn require_language(language: Language) -> io::Result<()> {
    let trouble = try_language(language).unwrap_or_else(|error| Some(error.to_string()));
    let Some(trouble) = trouble else { return Ok(()) };
    Err(io::Error::other(format!(
        "a right {} program fails on this machine, so nobody is graded: {trouble}",
        language.name()
    )))
}

/// The first word of a command, if it is a tool that this machine lacks. A path is the submission's
/// own file.
fn missing_tool(word: &OsStr) -> Option<&OsStr> {
    let is_tool = Path::new(word).components().count() == 1;
    (is_tool && which::which(word).is_err()).then_some(word)
}

fn not_installed(needed_by: &str, tool: &OsStr) -> io::Error {
    io::Error::other(format!(
        "{needed_by} needs {}, which is not installed, so nobody is graded",
        tool.display()
    ))
}

impl Class {
    /// Lists all in the folder that is not hidden and is not among our `own` outputs.
    pub fn find(folder: &Path, recipe: Recipe, own: &[PathBuf]) -> Result<Self, Error> {
        let own: Vec<_> = own.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let paths = visible_entries(folder)
            .map_err(|source| Error::Read { name: display_name(folder), source })?;
        let mut hand_ins = Vec::new();
        for path in paths {
            if !path.canonicalize().is_ok_and(|path| own.contains(&path)) {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                hand_ins.push(HandIn { name, submission: recipe.open(path) });
            }
        }
        if hand_ins.is_empty() {
            return Err(Error::Invalid(format!("{} holds no folder", display_name(folder))));
        }
        Ok(Self { hand_ins, recipe })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.hand_ins.iter().map(|hand_in| hand_in.name.as_str())
    }

    fn submissions(&self) -> impl Iterator<Item = &Submission> {
        self.hand_ins.iter().filter_map(|hand_in| hand_in.submission.as_deref().ok())
    }

    /// Every file that was handed in. No output may replace one of them.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.submissions()
            .flat_map(|submission| submission.files().map(|file| submission.root().join(file)))
    }

    /// The languages that must work. Under the teacher's commands, they are those whose tools are
    /// there.
    fn needed_languages(&self) -> io::Result<BTreeSet<Language>> {
        let entries = self.submissions().filter_map(|submission| {
            Sources::new(submission.files()).entry(&self.recipe.preferred)
        });
        let mut languages: BTreeSet<_> = entries.map(|entry| entry.language()).collect();
        let lacks = |language: &Language| {
            language.tools().iter().find_map(|tool| missing_tool(tool.as_ref()))
        };
        let Some(commands) = &self.recipe.commands else {
            return match languages.iter().find_map(|language| Some((language, lacks(language)?))) {
                Some((language, tool)) => Err(not_installed(language.name(), tool)),
                None => Ok(languages),
            };
        };
        for (option, words) in [("‹build›", &commands.build), ("‹cmd›", &commands.run)] {
            if let Some(tool) = words.first().and_then(|word| missing_tool(word)) {
                return Err(not_installed(option, tool));
            }
        }
        languages.retain(|language| lacks(language).is_none());
        Ok(languages)
    }

    /// Builds every submission. An error is trouble of our own, and then nobody gets a verdict.
    pub fn build(&self, pool: &Pool) -> io::Result<Vec<Entrant>> {
        let languages = self.needed_languages()?;
        languages.iter().copied().try_for_each(require_language)?;
        let is_parallel = pool.threads() > 1 && self.hand_ins.len() > 1;
        let first_tries = pool.map(&self.hand_ins, |hand_in| self.recipe.entrant(hand_in));
        let mut entrants = Vec::new();
        let mut has_failed_build = false;
        for (hand_in, first_try) in self.hand_ins.iter().zip(first_tries) {
            // Builds side by side may have taken each other's memory or room.
            let (entrant, has_failed) = match first_try {
                Ok((_, true)) | Err(_) if is_parallel => self.recipe.entrant(hand_in)?,
                first_try => first_try?,
            };
            has_failed_build |= has_failed;
            entrants.push(entrant);
        }
        // The builds may have filled the temporary folder since the first check.
        if has_failed_build {
            languages
                .into_iter()
                .filter(|language| language.is_compiled())
                .try_for_each(require_language)?;
        }
        Ok(entrants)
    }
}

#[cfg(test)]
mod tests {
    use crate::harness::run::environment::PASSED;

    #[test]
    fn the_manual_lists_every_variable_that_a_submission_gets() {
        let manual = include_str!("../../../docs/grading.md");
        for name in PASSED {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
