//! Runs somebody's program as a process, within limits.
//!
//! Its outputs are pipes, because reopening `/dev/stdout` would truncate a file.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

use super::capture::{Capture, Keep};
use super::diagnosis::{looks_like_overflow, runtime_advice};
use super::environment;
use super::execution::{Execution, RunRequest, Runner};
use super::handover::{Handover, OUTPUT, mentions};
use super::interference::{SharedFolder, Unrunnable, lock_starting, run_isolated};
use super::output_file::{Reservation, clear};
use super::submission::{Submission, WorkingCopy};
use super::verdict::{RunLimits, Verdict};
use super::watch::Watch;
use crate::input::display_name;
use crate::sys::{
    Child, Stack, Usage, forbids_programs, inherited_cause, is_address_space_limited,
    is_unrunnable, quote_word,
};

const KEPT_ERROR_BYTES: usize = 256 << 10;
const OVERFLOW_REMARK: &str = ", which looks like a stack overflow";

/// Where a program runs.
#[derive(Clone)]
pub(crate) enum Workplace {
    /// In the current folder, as it does by hand.
    CurrentFolder(Arc<SharedFolder>),
    /// In a fresh copy of this submission each time.
    CopyOf(Arc<Submission>),
    /// In this one copy, as the steps of a build do.
    Within(Arc<WorkingCopy>),
}

/// A command and its arguments. No shell ever sees them.
#[derive(Clone)]
pub(crate) struct Program {
    pub words: Vec<OsString>,
    pub workplace: Workplace,
    /// Variables that it gets beside the usual ones.
    pub variables: Vec<(&'static str, OsString)>,
    /// Whether it ends by printing its own wall and CPU seconds on standard error. throughway does
    /// that under Python, so that the interpreter's start does not count.
    pub times_itself: bool,
    /// The file that it writes in the folder where it runs, in place of printing.
    pub output_file: Option<PathBuf>,
}

/// The command as a shell would need it.
pub(crate) fn quote_command(words: &[OsString]) -> String {
    words.iter().map(|word| quote_word(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
}

impl Runner for Program {
    fn run(&self, request: &RunRequest) -> io::Result<Execution> {
        let run_and_judge = || {
            let mut run = self.run_with_enough_stack(request)?;
            (request.check_output)(&mut run);
            Ok(run)
        };
        match &self.workplace {
            Workplace::CurrentFolder(folder) => folder.run(&run_and_judge, request.is_unwanted),
            Workplace::CopyOf(_) | Workplace::Within(_) => run_isolated(&run_and_judge),
        }
    }
}

/// A process that has been started, and the threads that read its two outputs.
struct Process {
    child: Child,
    stdout: Capture,
    stderr: Capture,
}

impl Program {
    pub fn new(words: Vec<OsString>, workplace: Workplace) -> Self {
        Child::prepare_parent();
        Self { words, workplace, variables: Vec::new(), times_itself: false, output_file: None }
    }

    /// A program that runs in the current folder. `name` is for warnings about it, and
    /// `own_outputs` are the files that we write ourselves.
    pub fn in_current_folder(
        words: Vec<OsString>,
        name: &str,
        own_outputs: &[PathBuf],
        warn: fn(String),
    ) -> Self {
        Self::new(
            words,
            Workplace::CurrentFolder(Arc::new(SharedFolder::new(name, own_outputs, warn))),
        )
    }

    fn run_with_enough_stack(&self, request: &RunRequest) -> io::Result<Execution> {
        let run = self.run_once(request, request.limits.stack())?;
        // Under `ulimit -v` a program first gets a small stack, so that its threads fit. An
        // overflow of that stack is not the program's fault.
        let has_overflowed = run.detail.contains(OVERFLOW_REMARK);
        if has_overflowed && request.limits.stack_bytes.is_none() && is_address_space_limited() {
            let again = self.run_once(request, Stack::Unlimited)?;
            if again.verdict != Verdict::RuntimeError {
                return Ok(again);
            }
        }
        Ok(run)
    }

    fn run_once(&self, request: &RunRequest, stack: Stack) -> io::Result<Execution> {
        let copy = match &self.workplace {
            Workplace::CurrentFolder(_) => None,
            Workplace::CopyOf(submission) => Some(Arc::new(submission.copy()?)),
            Workplace::Within(copy) => Some(Arc::clone(copy)),
        };
        let folder = copy.as_deref().map_or(Path::new(""), WorkingCopy::path);
        let output_file = self.output_file.as_ref().map(|name| folder.join(name));
        let _reservation = match &output_file {
            Some(path) if copy.is_some() => clear(path).map(|()| None)?,
            Some(path) => Some(Reservation::new(path)?),
            None => None,
        };
        let handover = Handover::new(&self.words, &request.given, output_file)?;
        let command = self.command(&handover.words, copy.as_deref());
        let Process { mut child, stdout, stderr } = self.start(command, request, stack)?;

        let output_bytes = || handover.output_length().unwrap_or_else(|| stdout.length() as u64);
        let must_stop = || output_bytes() > request.max_output as u64 || (request.is_unwanted)();
        let watch = Watch::until_end(&mut child, request.limits, &must_stop);
        let (status, usage) = child.finish()?;
        let watch = watch?;
        let printed = stdout.finish();
        let errors = stderr.finish();
        let output = handover.read_output(request.max_output + 1)?.unwrap_or(printed);

        let has_overflowed =
            looks_like_overflow(status, usage.peak_bytes.max(watch.peak_bytes), &errors, stack);
        let mut run = Execution {
            usage: self.combined_usage(usage, &watch, &errors),
            silence: self.silence(&output),
            end_of_gap: if errors.len() == KEPT_ERROR_BYTES { KEPT_ERROR_BYTES / 2 } else { 0 },
            output,
            errors,
            ..Execution::default()
        };
        if let Some((verdict, detail)) = failure(&run, status, &watch, request)? {
            run.verdict = verdict;
            run.detail = detail;
        }
        if run.verdict == Verdict::RuntimeError && has_overflowed {
            run.detail += OVERFLOW_REMARK;
        }
        if let Some(advice) = runtime_advice(run.verdict, &self.words, &run.errors) {
            run.detail += &format!("; {advice}");
        }
        Ok(run)
    }

    /// The command for a run in a copy, or else in the current folder.
    fn command(&self, words: &[OsString], copy: Option<&WorkingCopy>) -> Command {
        let folder = copy.map_or(Path::new(""), WorkingCopy::path);
        let name = Path::new(&words[0]);
        let mut command = if name.components().count() > 1 {
            Command::new(folder.join(name))
        } else if cfg!(windows) && folder.join(name).with_extension("exe").is_file() {
            // Windows's shell looks in the current folder first, and the standard library does not.
            Command::new(Path::new(".").join(folder).join(name))
        } else {
            Command::new(name)
        };
        command.args(&words[1..]);
        if let Some(copy) = copy {
            environment::restrict(&mut command, &copy.scratch_folder());
            command.current_dir(folder).env("PWD", folder);
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    fn start(
        &self,
        mut command: Command,
        request: &RunRequest,
        stack: Stack,
    ) -> io::Result<Process> {
        let copied_program = Path::new(command.get_program()).parent().map(Path::to_owned);
        let is_in_copy = command.get_current_dir().is_some();
        let stdin = request.given.open_stdin()?;
        let _starting = lock_starting();
        let (stdout, stdout_pipe) = Capture::start(request.max_output + 1, Keep::Start)?;
        let (stderr, stderr_pipe) = Capture::start(KEPT_ERROR_BYTES, Keep::BothEnds)?;
        command.stdin(stdin).stdout(stdout_pipe).stderr(stderr_pipe);
        match Child::spawn(command, stack) {
            Ok(child) => Ok(Process { child, stdout, stderr }),
            Err(_)
                if is_in_copy && copied_program.is_some_and(|folder| forbids_programs(&folder)) =>
            {
                Err(io::Error::other(
                    "the temporary folder is mounted `noexec`; set TMPDIR to another",
                ))
            }
            Err(cause) if is_unrunnable(&cause) => {
                Err(io::Error::other(Unrunnable { command: quote_command(&self.words), cause }))
            }
            Err(error) => Err(error),
        }
    }

    /// What the system reports at the end, together with what was seen on the way.
    fn combined_usage(&self, mut usage: Usage, watch: &Watch, errors: &[u8]) -> Usage {
        usage.cpu = usage.cpu.max(watch.cpu);
        // A peak that may be our own size is never reported. The samples all follow the `exec`.
        if usage.peak_is_upper_bound {
            usage.peak_bytes = 0;
        }
        usage.peak_bytes = usage.peak_bytes.max(watch.peak_bytes);
        if self.times_itself
            && let Some([wall, cpu]) = own_times(errors)
        {
            usage = Usage { wall, cpu, ..usage };
        }
        usage
    }

    fn silence(&self, output: &[u8]) -> Option<String> {
        if !output.trim_ascii().is_empty() || mentions(&self.words, OUTPUT) {
            return None;
        }
        Some(match &self.output_file {
            Some(name) => format!("It wrote nothing to {}", display_name(name)),
            None => "It printed nothing; if it writes a file, put {output} in its command or give --output-file".into(),
        })
    }
}

/// The verdict and its detail, unless only the output is left to judge.
fn failure(
    run: &Execution,
    status: ExitStatus,
    watch: &Watch,
    request: &RunRequest,
) -> io::Result<Option<(Verdict, String)>> {
    let Usage { wall, cpu, peak_bytes, .. } = run.usage;
    let limits: RunLimits = request.limits;
    let too_slow = |what: &str, limit: Duration| {
        let limit = humantime::format_duration(limit);
        let times = format!("{:.2} s CPU, {:.2} s wall", cpu.as_secs_f64(), wall.as_secs_f64());
        (Verdict::TimeLimit, format!("went over the {what} limit of {limit} ({times})"))
    };
    Ok(Some(if limits.memory_bytes.is_some_and(|limit| peak_bytes > limit) {
        (Verdict::MemoryLimit, format!("used {:.1} MiB", peak_bytes as f64 / f64::from(1 << 20)))
    } else if run.output.len() > request.max_output {
        (Verdict::WrongAnswer, format!("wrote more than {} bytes", request.max_output))
    } else if cpu > limits.cpu {
        too_slow("CPU time", limits.cpu)
    } else if watch.is_past_wall_limit(limits) {
        too_slow("wall time", limits.wall())
    } else if let Some(cause) = inherited_cause(status, cpu) {
        return Err(io::Error::other(format!(
            "it was ended by a limit that we inherited; see `{cause}`"
        )));
    } else if !status.success() {
        (Verdict::RuntimeError, format!("ended with {status}"))
    } else {
        return Ok(None);
    }))
}

/// The two numbers of seconds on the last line.
fn own_times(errors: &[u8]) -> Option<[Duration; 2]> {
    let (wall, cpu) = str::from_utf8(errors).ok()?.lines().last()?.split_once(' ')?;
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    Some([seconds(wall)?, seconds(cpu)?])
}
