//! Runs somebody's program once, within limits.
//!
//! Its outputs are pipes, because reopening `/dev/stdout` would truncate a file.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use super::capture::{Capture, Keep};
use super::handover::{Given, Handover, INPUT, OUTPUT, mentions};
use super::verdict::{RunLimits, Verdict};
use super::workspace::{Workspace, lock_starting};
use crate::sys::{
    Child, Stack, Usage, inherited_cause, is_address_space_limited, is_unrunnable, may_be_overflow,
    quote_word, stack_bytes,
};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const KEPT_ERROR_BYTES: usize = 256 << 10;

/// The one kind of failure to run a program that is its own fault.
#[derive(Debug, thiserror::Error)]
#[error("cannot run {0}: {1}")]
struct Unrunnable(String, io::Error);

pub(crate) fn is_programs_fault(error: &io::Error) -> bool {
    matches!(error.get_ref(), Some(inner) if inner.is::<Unrunnable>())
}

/// Does some work with programs. If we fail at it, as for lack of file descriptors, it is tried again with no other
/// work beside it.
pub(crate) fn retrying_alone<T>(work: impl Fn() -> io::Result<T>) -> io::Result<T> {
    static TURNS: RwLock<()> = RwLock::new(());
    let shared = TURNS.read();
    match work() {
        Err(error) if !is_programs_fault(&error) => drop(shared),
        result => return result,
    }
    let _alone = TURNS.write();
    work().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot test the program, so there is no verdict: {error}"))
    })
}

/// A command and its arguments. No shell ever sees them.
#[derive(Clone)]
pub(crate) struct Program {
    pub words: Vec<OsString>,
    /// The folder that it starts in.
    pub workspace: Arc<Workspace>,
    /// Whether it ends by printing its own wall and CPU seconds on standard error. throughway does that under Python, so
    /// that the interpreter's start does not count.
    pub times_itself: bool,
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
    /// Whether it printed nothing, and was given no file to write.
    pub may_write_elsewhere: bool,
    pub has_overflowed: bool,
}

/// What was seen of a program while it ran.
#[derive(Default)]
struct Observed {
    cpu: Duration,
    peak_bytes: u64,
    is_past_wall_limit: bool,
}

impl Program {
    pub fn new(words: Vec<OsString>, workspace: &Arc<Workspace>) -> Self {
        Self { words, workspace: Arc::clone(workspace), times_itself: false }
    }

    pub fn names_input(&self) -> bool {
        mentions(&self.words, INPUT)
    }

    /// The command for a run in `folder`.
    fn command(&self, words: &[OsString], folder: &Path) -> Command {
        // A path that leads out of the copy, as `../solve` does, must still find its file.
        let resolve = |word: &OsString| {
            let original = self.workspace.original().join(word);
            let is_missing = !word.is_empty()
                && original.exists()
                && (Path::new(word).starts_with("..") || !folder.join(word).exists());
            if is_missing { original.into() } else { word.clone() }
        };
        let name = Path::new(&words[0]);
        // Windows's shell looks in the current folder first, and the standard library does not.
        let is_local = name.components().count() > 1
            || cfg!(windows) && folder.join(name).with_extension("exe").is_file();
        let mut command = Command::new(if is_local { folder.join(resolve(&words[0])) } else { name.into() });
        command.args(words[1..].iter().map(resolve)).current_dir(folder).env("PWD", folder);
        command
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
        let handover = Handover::new(&self.words, given)?;
        let copy = self.workspace.acquire()?;
        let (mut child, [stdout, errors]) =
            self.start(self.command(&handover.words, copy.path()), given, stack, max_output)?;
        let length = || handover.output_length().unwrap_or_else(|| stdout.length() as u64);
        let seen = watch(&mut child, limits, &|| length() > max_output as u64 || is_unwanted());
        let (status, mut usage) = child.finish()?;
        let seen = seen?;
        self.workspace.release(copy);
        let stdout = stdout.finish();
        let errors = errors.finish();
        let output = handover.read_output(max_output + 1)?.unwrap_or(stdout);

        let has_overflowed = !status.success()
            && looks_like_overflow(status, usage.peak_bytes.max(seen.peak_bytes), &errors, stack);
        usage.cpu = usage.cpu.max(seen.cpu);
        // A peak that may be our own size is never reported: the samples, which all follow the `exec`, take its place.
        let known_peak = seen.peak_bytes.max(if usage.peak_is_upper_bound { 0 } else { usage.peak_bytes });
        usage.peak_bytes = known_peak;
        if let Some([wall, cpu]) = self.times_itself.then(|| own_times(&errors)).flatten() {
            usage = Usage { wall, cpu, ..usage };
        }

        let too_slow = |limit, what| {
            let times =
                format!("{:.2} s CPU, {:.2} s wall", usage.cpu.as_secs_f64(), usage.wall.as_secs_f64());
            (
                Verdict::TimeLimit,
                format!("went over the {what} limit of {} ({times})", humantime::format_duration(limit)),
            )
        };
        let (verdict, detail) = if limits.memory_bytes.is_some_and(|limit| known_peak > limit) {
            (Verdict::MemoryLimit, format!("used {:.1} MiB", known_peak as f64 / f64::from(1 << 20)))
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
        let may_write_elsewhere = output.trim_ascii().is_empty() && !mentions(&self.words, OUTPUT);
        Ok(Execution { verdict, detail, usage, output, errors, may_write_elsewhere, has_overflowed })
    }
}

/// Some runtimes set their own stack and heap, so our limits do not help. This names the option that does.
fn runtime_advice(verdict: Verdict, words: &[OsString], errors: &[u8]) -> Option<&'static str> {
    const JAVA_HEAP: &str = "Java sets its own heap, so try `java -Xmx`";
    const NODE_HEAP: &str = "Node sets its own heap, so try `node --max-old-space-size`";
    const SIGNS: [(&str, &str); 5] = [
        ("java.lang.StackOverflowError", "Java sets its own stack, so try `java -Xss512m`"),
        ("java.lang.OutOfMemoryError", JAVA_HEAP),
        ("Maximum call stack size exceeded", "Node sets its own stack, so try `node --stack-size=200000`"),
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
fn watch(child: &mut Child, limits: RunLimits, must_stop: &dyn Fn() -> bool) -> io::Result<Observed> {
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
        let resident = now.resident_bytes.min(std::mem::replace(&mut last_resident, now.resident_bytes));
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
