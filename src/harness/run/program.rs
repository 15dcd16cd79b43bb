//! Runs somebody's program once, within limits.
//!
//! Its outputs are pipes, because reopening `/dev/stdout` would truncate a file.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::capture::{Capture, Keep};
use super::counters::{Counts, last_count};
use super::handover::{Given, Handover, INPUT, OUTPUT, mentions};
use super::output_file::{Reservation, clear};
use super::submission::{Submission, WorkingCopy};
use super::turns::{Turns, Unrunnable, lock_starting};
use super::verdict::{RunLimits, Verdict};
use crate::api::{Checking, Judgement, Reading, Solver};
use crate::error::Error;
use crate::input::{Input, display_name};
use crate::sys::{
    Child, Stack, Usage, inherited_cause, is_address_space_limited, is_unrunnable, may_be_overflow,
    quote_word, stack_bytes,
};
use crate::text::printable;

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const KEPT_ERROR_BYTES: usize = 256 << 10;

/// A command and its arguments. No shell ever sees them.
#[derive(Clone)]
pub(crate) struct Program {
    pub words: Vec<OsString>,
    /// The folder that each run gets a copy of. With none, it runs in the current folder, as it does by hand.
    pub submission: Option<Arc<Submission>>,
    pub turns: Arc<Turns>,
    /// Whether it ends by printing its own wall and CPU seconds on standard error. throughway does that under Python, so
    /// that the interpreter's start does not count.
    pub times_itself: bool,
    /// The names of the counters to read from its standard error.
    pub counters: Vec<String>,
    /// The file that it writes in the folder where it runs, in place of printing.
    pub output_file: Option<PathBuf>,
}

/// The command as a shell would need it.
pub(crate) fn quote_command(words: &[OsString]) -> String {
    words.iter().map(|word| quote_word(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
}

/// One run. Its verdict is `Accepted` if only its output is left to judge.
#[derive(Clone)]
pub(crate) struct Execution {
    pub verdict: Verdict,
    pub detail: String,
    pub usage: Usage,
    pub output: Vec<u8>,
    /// What it wrote to standard error, without the middle if that is very long.
    pub errors: Vec<u8>,
    /// A sentence on where we looked, if it gave no output and may have put it elsewhere.
    pub silence: Option<String>,
    pub has_overflowed: bool,
    pub counts: Counts,
}

impl Execution {
    /// Judges its output as the answers to `input`, and counts the right ones.
    pub fn judgement(&self, input: Input, reading: Reading) -> io::Result<Judgement> {
        let run =
            Solver::new().threads(1).reading_as(reading).open(input).map_err(io::Error::other)?;
        let output = Input::from_bytes("output", &self.output[..]).verbatim(true);
        let checking = Checking { counts_all: true, ..Checking::default() };
        run.check(output, checking).map_err(|error| io::Error::other(Error::from(error)))
    }
}

/// What was seen of a program while it ran.
#[derive(Default)]
struct Observed {
    cpu: Duration,
    peak_bytes: u64,
    is_past_wall_limit: bool,
}

impl Program {
    /// `warn` is told if its runs turn out to disturb each other.
    pub fn new(words: Vec<OsString>, name: &str, warn: fn(String)) -> Self {
        Child::prepare_parent();
        let warning = format!(
            "warning: {} failed beside another run and not alone, so it now gets one input at a time",
            printable(name)
        );
        let turns = Arc::new(Turns::new(move || warn(warning.clone())));
        Self {
            words,
            submission: None,
            turns,
            times_itself: false,
            counters: Vec::new(),
            output_file: None,
        }
    }

    pub fn names_input(&self) -> bool {
        mentions(&self.words, INPUT)
    }

    fn start(
        &self,
        mut command: Command,
        given: &Given,
        stack: Stack,
        max_output: usize,
    ) -> io::Result<(Child, [Capture; 2])> {
        let stdin = given.open_stdin()?;
        let _starting = lock_starting();
        let (output, stdout) = Capture::start(max_output + 1, Keep::Start)?;
        let (errors, stderr) = Capture::start(KEPT_ERROR_BYTES, Keep::BothEnds)?;
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        let blame = |error| {
            if is_unrunnable(&error) {
                io::Error::other(Unrunnable(quote_command(&self.words), error))
            } else {
                error
            }
        };
        Ok((Child::spawn(command, stack).map_err(blame)?, [output, errors]))
    }

    /// The program is stopped early once `is_unwanted` holds, and its result is then meaningless.
    pub fn run(
        &self,
        given: &Given,
        limits: RunLimits,
        max_output: usize,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Execution> {
        let run = self.run_once(given, limits, limits.stack(), max_output, is_unwanted)?;
        // Under `ulimit -v` the stack was kept small for the sake of threads, which is not the program's fault.
        if run.has_overflowed && limits.stack_bytes.is_none() && is_address_space_limited() {
            let again = self.run_once(given, limits, Stack::Unlimited, max_output, is_unwanted)?;
            return Ok(if again.verdict == Verdict::RuntimeError { run } else { again });
        }
        Ok(run)
    }

    fn run_once(
        &self,
        given: &Given,
        limits: RunLimits,
        stack: Stack,
        max_output: usize,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Execution> {
        let copy = self.submission.as_deref().map(Submission::copy).transpose()?;
        self.run_in(copy.as_ref(), given, limits, stack, max_output, is_unwanted)
    }

    /// Runs it in a copy of a submission, or else in the current folder.
    pub fn run_in(
        &self,
        copy: Option<&WorkingCopy>,
        given: &Given,
        limits: RunLimits,
        stack: Stack,
        max_output: usize,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Execution> {
        let output_file = self
            .output_file
            .as_ref()
            .map(|name| copy.map_or(name.clone(), |it| it.path().join(name)));
        let _reservation = match &output_file {
            Some(path) if copy.is_some() => clear(path).map(|()| None)?,
            Some(path) => Some(Reservation::new(path)?),
            None => None,
        };
        let handover = Handover::new(&self.words, given, output_file)?;
        let (mut child, [stdout, errors]) =
            self.start(command(&handover.words, copy), given, stack, max_output)?;
        let length = || handover.output_length().unwrap_or_else(|| stdout.length() as u64);
        let seen = watch(&mut child, limits, &|| length() > max_output as u64 || is_unwanted());
        let (status, mut usage) = child.finish()?;
        let seen = seen?;
        let stdout = stdout.finish();
        let errors = errors.finish();
        let output = handover.read_output(max_output + 1)?.unwrap_or(stdout);

        let has_overflowed = !status.success()
            && looks_like_overflow(status, usage.peak_bytes.max(seen.peak_bytes), &errors, stack);
        usage.cpu = usage.cpu.max(seen.cpu);
        // A peak that may be our own size is never reported: the samples, which all follow the `exec`, take its place.
        let known_peak =
            seen.peak_bytes.max(if usage.peak_is_upper_bound { 0 } else { usage.peak_bytes });
        usage.peak_bytes = known_peak;
        if let Some([wall, cpu]) = self.times_itself.then(|| own_times(&errors)).flatten() {
            usage = Usage { wall, cpu, ..usage };
        }

        let too_slow = |limit, what| {
            let times = format!(
                "{:.2} s CPU, {:.2} s wall",
                usage.cpu.as_secs_f64(),
                usage.wall.as_secs_f64()
            );
            (
                Verdict::TimeLimit,
                format!(
                    "went over the {what} limit of {} ({times})",
                    humantime::format_duration(limit)
                ),
            )
        };
        let (verdict, detail) = if limits.memory_bytes.is_some_and(|limit| known_peak > limit) {
            (
                Verdict::MemoryLimit,
                format!("used {:.1} MiB", known_peak as f64 / f64::from(1 << 20)),
            )
        } else if output.len() > max_output {
            (Verdict::WrongAnswer, format!("wrote more than {max_output} bytes"))
        } else if usage.cpu > limits.cpu {
            too_slow(limits.cpu, "CPU time")
        } else if seen.is_past_wall_limit {
            too_slow(limits.wall(), "wall time")
        } else if let Some(cause) = inherited_cause(status, usage.cpu) {
            return Err(io::Error::other(format!(
                "it was ended by a limit that we inherited; see `{cause}`"
            )));
        } else if !status.success() {
            let remark = if has_overflowed { ", which looks like a stack overflow" } else { "" };
            (Verdict::RuntimeError, format!("ended with {status}{remark}"))
        } else {
            (Verdict::Accepted, String::new())
        };
        let detail = match runtime_advice(verdict, &self.words, &errors) {
            Some(advice) => format!("{detail}; {advice}"),
            None => detail,
        };
        let silence = (output.trim_ascii().is_empty() && !mentions(&self.words, OUTPUT)).then(|| match &self
            .output_file
        {
            Some(name) => format!("It wrote nothing to {}", display_name(name)),
            None => {
                "It printed nothing; if it writes a file, put {output} in its command or give --output-file"
                    .into()
            }
        });
        let counts = self
            .counters
            .iter()
            .map(|name| last_count(&String::from_utf8_lossy(&errors), name))
            .collect();
        Ok(Execution { counts, verdict, detail, usage, output, errors, silence, has_overflowed })
    }
}

/// The command for a run in a copy, or else in the current folder.
fn command(words: &[OsString], copy: Option<&WorkingCopy>) -> Command {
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
    if copy.is_some() {
        command.current_dir(folder).env("PWD", folder);
    }
    command
}

/// Some runtimes set their own stack and heap, so our limits do not help. This names the option that does.
fn runtime_advice(verdict: Verdict, words: &[OsString], errors: &[u8]) -> Option<&'static str> {
    const JAVA_HEAP: &str = "Java sets its own heap, so try `java -Xmx`";
    const NODE_HEAP: &str = "Node sets its own heap, so try `node --max-old-space-size`";
    const SIGNS: [(&str, &str); 5] = [
        ("java.lang.StackOverflowError", "Java sets its own stack, so try `java -Xss512m`"),
        ("java.lang.OutOfMemoryError", JAVA_HEAP),
        (
            "Maximum call stack size exceeded",
            "Node sets its own stack, so try `node --stack-size=200000`",
        ),
        ("JavaScript heap out of memory", NODE_HEAP),
        ("RecursionError", "Python limits its own recursion, so try `sys.setrecursionlimit`"),
    ];
    let runs = |runtime: &str| Path::new(&words[0]).file_stem().is_some_and(|name| name == runtime);
    match verdict {
        Verdict::RuntimeError => SIGNS
            .iter()
            .find(|(sign, _)| memchr::memmem::find(errors, sign.as_bytes()).is_some())
            .map(|&(_, advice)| advice),
        Verdict::MemoryLimit if runs("java") => Some(JAVA_HEAP),
        Verdict::MemoryLimit if runs("node") => Some(NODE_HEAP),
        _ => None,
    }
}

/// The two numbers of seconds on the last line.
fn own_times(errors: &[u8]) -> Option<[Duration; 2]> {
    let (wall, cpu) = str::from_utf8(errors).ok()?.lines().last()?.split_once(' ')?;
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    Some([seconds(wall)?, seconds(cpu)?])
}

fn looks_like_overflow(status: ExitStatus, peak_bytes: u64, errors: &[u8], stack: Stack) -> bool {
    const SIGNS: [&str; 5] =
        ["stack overflow", "stack-overflow", "stackoverflow", "recursionerror", "call stack size"];
    let errors = String::from_utf8_lossy(errors).to_lowercase();
    may_be_overflow(status) && stack_bytes(stack).is_some_and(|stack| peak_bytes >= stack / 2)
        || SIGNS.iter().any(|sign| errors.contains(sign))
}

/// Returns when the program ends or passes a limit, or when `must_stop` holds.
fn watch(
    child: &mut Child,
    limits: RunLimits,
    must_stop: &dyn Fn() -> bool,
) -> io::Result<Observed> {
    let started = Instant::now();
    let mut seen = Observed::default();
    let mut idle = Duration::ZERO;
    let mut last_look = started;
    let mut last_resident = 0;
    // The first looks come sooner, so that a short run has its memory sampled too.
    while !child.has_ended(started.elapsed().min(WATCH_INTERVAL)) && !must_stop() {
        let now = child.snapshot(limits.memory_bytes.is_some())?;
        let interval = std::mem::replace(&mut last_look, Instant::now()).elapsed();
        if !now.is_runnable {
            idle += interval.saturating_sub(now.cpu.saturating_sub(seen.cpu));
        }
        // Take the lower of two memory samples: a fresh fork counts twice.
        let resident =
            now.resident_bytes.min(std::mem::replace(&mut last_resident, now.resident_bytes));
        seen = Observed {
            cpu: seen.cpu.max(now.cpu),
            peak_bytes: seen.peak_bytes.max(now.peak_bytes).max(resident),
            is_past_wall_limit: idle > limits.wall() || started.elapsed() > limits.hard_wall(),
        };
        let is_over_memory = limits.memory_bytes.is_some_and(|limit| seen.peak_bytes > limit);
        if seen.cpu > limits.cpu || seen.is_past_wall_limit || is_over_memory {
            break;
        }
    }
    Ok(seen)
}
