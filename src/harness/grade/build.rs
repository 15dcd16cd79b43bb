//! Builds each submission once, so that no test is charged for it.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::harness::report::excerpt::excerpt;
use crate::harness::run::attempt::{Attempt, Evidence};
use crate::harness::run::entrant::Entrant;
use crate::harness::run::handover::Given;
use crate::harness::run::program::Program;
use crate::harness::run::submission::Submission;
use crate::harness::run::turns::is_programs_fault;
use crate::harness::run::verdict::{RunLimits, Verdict};
use crate::parallel::Pool;
use crate::text::{printable, push_escaped};

const LIMITS: RunLimits =
    RunLimits { cpu: Duration::from_secs(120), memory_bytes: None, stack_bytes: None };
const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Refuses a command whose first word is a tool that this machine lacks. A path is the submission's own file.
pub(crate) fn require_tool(words: &[OsString], needed_by: &str) -> io::Result<()> {
    let Some(tool) = words.first().filter(|&word| Path::new(word).components().count() == 1) else {
        return Ok(());
    };
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let name = [tool, OsStr::new(std::env::consts::EXE_SUFFIX)].join(OsStr::new(""));
    if std::env::split_paths(&search_path)
        .any(|folder| folder.join(tool).is_file() || folder.join(&name).is_file())
    {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} needs {}, which is not installed, so nobody is graded",
        printable(needed_by),
        tool.display()
    )))
}

/// CE, with the first error as its detail and the start of the message as its evidence.
fn compile_error(how: &str, message: &[u8]) -> Attempt {
    let mut detail = format!("the build {how}");
    let text = String::from_utf8_lossy(message);
    if let Some(line) = text.lines().find(|line| line.contains("error")).or(text.lines().next()) {
        detail += ": ";
        push_escaped(&mut detail, line.trim().as_bytes(), 160);
    }
    let errors = if text.trim().is_empty() {
        String::new()
    } else {
        excerpt(message, Evidence::SHOWN_LINES)
    };
    let evidence = Evidence { fault: format!("the build {how}"), errors, ..Evidence::default() };
    Attempt { evidence: Some(Box::new(evidence)), ..Attempt::new(Verdict::CompileError, detail) }
}

/// What the command leaves in a copy of the submission, or else the submission's verdict.
fn build(submission: &Submission, words: &[OsString]) -> io::Result<Result<Submission, Attempt>> {
    let copy = submission.copy()?;
    let builder = Program::new(words.into(), "the build", drop);
    let nothing = Given::bytes(b"", OsStr::new("input"));
    let run = match builder.run_in(
        Some(&copy),
        &nothing,
        LIMITS,
        LIMITS.stack(),
        MAX_OUTPUT_BYTES,
        &|| false,
    ) {
        Err(error) if is_programs_fault(&error) => {
            return Ok(Err(compile_error("did not start", error.to_string().as_bytes())));
        }
        run => run?,
    };
    if run.verdict != Verdict::Accepted {
        return Ok(Err(compile_error(&run.detail, &[run.errors, run.output].concat())));
    }
    Ok(submission
        .built_in(copy)
        .map_err(|reason| Attempt::new(Verdict::Refused, format!("once it is built, {reason}"))))
}

/// Runs the build command of each entrant that has one. An error is trouble of our own.
pub(crate) fn build_all(entrants: &mut [Entrant], pool: &Pool) -> io::Result<()> {
    let entrants: Vec<_> =
        entrants.iter_mut().map(|entrant| Mutex::new((entrant, Ok(())))).collect();
    pool.start();
    pool.for_each(entrants.len(), &|index| {
        let (entrant, result) =
            &mut *entrants[index].lock().unwrap_or_else(PoisonError::into_inner);
        let Some(submission) =
            entrant.program.submission.clone().filter(|_| !entrant.build.is_empty())
        else {
            return;
        };
        *result = build(&submission, &entrant.build).map(|built| match built {
            Ok(built) => entrant.program.submission = Some(Arc::new(built)),
            Err(failure) => entrant.failure = Some(failure),
        });
    });
    entrants
        .into_iter()
        .try_for_each(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner).1)
}
