//! The steps of one submission's build, which share a copy of it and a limit on time.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::harness::report::excerpt::excerpt;
use crate::harness::run::execution::{RunRequest, Runner};
use crate::harness::run::handover::Given;
use crate::harness::run::interference::is_programs_fault;
use crate::harness::run::program::{Program, Workplace};
use crate::harness::run::result::{Evidence, TestResult};
use crate::harness::run::submission::{Submission, WorkingCopy};
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::text::push_escaped;

pub(super) const BUILD_TIME: Duration = Duration::from_secs(120);
const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Why a build gives no program.
pub(super) enum BuildError {
    /// A step has failed: how it ended, and what it printed.
    Failed {
        how: String,
        message: Vec<u8>,
    },
    OutOfTime,
    /// The toolchain finds no entry point, or several.
    NoEntry,
    /// The trouble is ours.
    System(io::Error),
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl BuildError {
    /// Sets a failed step apart from the errors that end the whole build.
    pub fn catch<T>(result: Result<T, Self>) -> Result<Result<T, Vec<u8>>, Self> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Failed { message, .. }) => Ok(Err(message)),
            Err(other) => Err(other),
        }
    }
}

/// CE, with the first error as its detail and the start of the message as its evidence.
pub(super) fn compile_error(how: &str, message: &[u8]) -> TestResult {
    let fault = format!("the build {how}");
    let mut detail = fault.clone();
    let mut errors = String::new();
    let text = String::from_utf8_lossy(message);
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    // A linker names the cause above the line that has the word "error".
    let names_cause = |line: &&str| line.contains("error") || line.contains("undefined reference");
    if let Some(line) = lines.clone().find(names_cause).or(lines.next()) {
        detail += ": ";
        push_escaped(&mut detail, line.as_bytes(), 160);
        errors = excerpt(message, Evidence::SHOWN_LINES);
    }
    let evidence = Some(Box::new(Evidence { fault, errors, ..Evidence::default() }));
    TestResult { evidence, ..TestResult::without_run(Verdict::CompileError, detail) }
}

/// The words of a command.
#[derive(Clone, Default)]
pub(super) struct Words(pub Vec<OsString>);

impl Words {
    /// Fixed words, with spaces between them.
    pub fn of(words: &str) -> Self {
        Self(words.split(' ').map(OsString::from).collect())
    }

    pub fn word(mut self, word: impl AsRef<OsStr>) -> Self {
        self.0.push(word.as_ref().into());
        self
    }

    /// Paths within the submission. The dot in front keeps a name from being taken for an option.
    pub fn paths(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0.extend(paths.into_iter().map(|path| Path::new(".").join(path).into()));
        self
    }
}

pub(super) struct Build {
    pub copy: Arc<WorkingCopy>,
    time_left: Cell<Duration>,
    has_run: Cell<bool>,
}

impl Build {
    pub fn start(submission: &Submission) -> io::Result<Self> {
        Ok(Self {
            copy: Arc::new(submission.copy()?),
            time_left: Cell::new(BUILD_TIME),
            has_run: Cell::new(false),
        })
    }

    /// Whether any step has run, so that the copy may differ from the submission.
    pub fn has_run(&self) -> bool {
        self.has_run.get()
    }

    /// A path for a by-product, which the runs get no copy of.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.copy.scratch_folder().join(name)
    }

    /// Runs a command in the copy, and returns its standard output.
    pub fn step(&self, words: Words) -> Result<Vec<u8>, BuildError> {
        self.has_run.set(true);
        let program = Program::new(words.0, Workplace::Within(Arc::clone(&self.copy)));
        let limits = RunLimits::of_tool(self.time_left.get());
        let run = match program.run(&RunRequest::new(Given::nothing(), limits, MAX_OUTPUT_BYTES)) {
            Ok(run) => run,
            Err(error) if is_programs_fault(&error) => {
                return Err(BuildError::Failed {
                    how: "did not start".into(),
                    message: error.to_string().into(),
                });
            }
            Err(error) => return Err(error.into()),
        };
        self.time_left.set(self.time_left.get().saturating_sub(run.usage.cpu));
        match run.verdict {
            Verdict::Accepted => Ok(run.output),
            Verdict::TimeLimit => Err(BuildError::OutOfTime),
            _ => Err(BuildError::Failed {
                how: run.detail,
                message: [run.errors, run.output].concat(),
            }),
        }
    }
}
