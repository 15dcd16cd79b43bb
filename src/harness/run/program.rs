//! Runs somebody's program once, within limits.
//!
//! Its outputs are pipes, because reopening `/dev/stdout` would truncate a file.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::capture::{Capture, Keep};
use super::handover::{Given, Handover, INPUT, OUTPUT, mentions};
use super::verdict::{Limits, Verdict};
use crate::sys::{Child, Usage, inherited_cause, is_unrunnable, may_be_overflow, quote_word, stack_bytes};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const KEPT_ERROR_BYTES: usize = 2048;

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
#[derive(Clone, Debug)]
pub(crate) struct Program(pub Vec<OsString>);

/// One run. Its verdict is `Accepted` if only its output is left to judge.
#[derive(Clone)]
pub(crate) struct Execution {
    pub verdict: Verdict,
    pub detail: String,
    pub usage: Usage,
    pub output: Vec<u8>,
    /// The end of what it wrote to standard error.
    pub errors: Vec<u8>,
    /// Whether it printed nothing, and was given no file to write.
    pub may_write_elsewhere: bool,
}

/// What was seen of a program while it ran.
#[derive(Default)]
struct Observed {
    cpu: Duration,
    peak_bytes: u64,
    is_past_wall_limit: bool,
}

impl Program {
    /// The command as a shell would need it.
    pub fn quoted(&self) -> String {
        self.0.iter().map(|word| quote_word(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
    }

    pub fn names_input(&self) -> bool {
        mentions(&self.0, INPUT)
    }

    fn start(
        &self,
        words: &[OsString],
        given: &Given,
        limits: Limits,
        max_output: usize,
    ) -> io::Result<(Child, [Capture; 2])> {
        // macOS cannot make a pipe and mark it close-on-exec in one step, so no other thread may start a child meanwhile.
        static STARTING: Mutex<()> = Mutex::new(());
        let (stdin, _starting) =
            (given.open_stdin()?, STARTING.lock().unwrap_or_else(PoisonError::into_inner));
        let (output, stdout) = Capture::start(max_output + 1, Keep::Start)?;
        let (errors, stderr) = Capture::start(KEPT_ERROR_BYTES, Keep::End)?;
        // Windows's shell looks in the current folder first, and the standard library does not.
        let local = Path::new(".").join(&words[0]);
        let is_local = cfg!(windows) && local.with_extension("exe").is_file();
        let mut command = Command::new(if is_local { local.as_os_str() } else { &words[0] });
        command.args(&words[1..]).stdin(stdin).stdout(stdout).stderr(stderr);
        let blame = |error| {
            if is_unrunnable(&error) { io::Error::other(Unrunnable(self.quoted(), error)) } else { error }
        };
        Ok((Child::spawn(command, limits.stack()).map_err(blame)?, [output, errors]))
    }

    /// The program is stopped early once `is_unwanted` holds, and its result is then meaningless.
    pub fn run(
        &self,
        given: &Given,
        limits: Limits,
        max_output: usize,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Execution> {
        let handover = Handover::new(&self.0, given)?;
        let (mut child, [stdout, errors]) = self.start(&handover.words, given, limits, max_output)?;
        let length = || handover.output_length().unwrap_or_else(|| stdout.length() as u64);
        let seen = watch(&mut child, limits, &|| length() > max_output as u64 || is_unwanted());
        let ((status, mut usage), seen) = (child.finish()?, seen?);
        let (stdout, errors) = (stdout.finish(), errors.finish());
        let output = handover.read_output(max_output + 1)?.unwrap_or(stdout);

        let most_held = usage.peak_bytes.max(seen.peak_bytes);
        usage.cpu = usage.cpu.max(seen.cpu);
        let known_peak = seen.peak_bytes.max(if usage.peak_is_upper_bound { 0 } else { usage.peak_bytes });
        if known_peak > 0 {
            usage.peak_bytes = known_peak;
        }
        let times = format!("{:.2} s CPU, {:.2} s wall", usage.cpu.as_secs_f64(), usage.wall.as_secs_f64());
        let too_slow = |limit, what| {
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
            let remark = if looks_like_overflow(status, most_held, &errors, limits) {
                ", which looks like a stack overflow"
            } else {
                ""
            };
            (Verdict::RuntimeError, format!("ended with {status}{remark}"))
        } else {
            (Verdict::Accepted, String::new())
        };
        let may_write_elsewhere = output.trim_ascii().is_empty() && !mentions(&self.0, OUTPUT);
        Ok(Execution { verdict, detail, usage, output, errors, may_write_elsewhere })
    }
}

fn looks_like_overflow(status: ExitStatus, peak_bytes: u64, errors: &[u8], limits: Limits) -> bool {
    const SIGNS: [&str; 5] =
        ["stack overflow", "stack-overflow", "stackoverflow", "recursionerror", "call stack size"];
    let errors = String::from_utf8_lossy(errors).to_lowercase();
    may_be_overflow(status) && stack_bytes(limits.stack()).is_some_and(|stack| peak_bytes >= stack / 2)
        || SIGNS.iter().any(|sign| errors.contains(sign))
}

/// Returns when the program ends or passes a limit, or when `must_stop` holds.
fn watch(child: &mut Child, limits: Limits, must_stop: &dyn Fn() -> bool) -> io::Result<Observed> {
    let (started, mut seen) = (Instant::now(), Observed::default());
    let (mut idle, mut last_look, mut last_resident) = (Duration::ZERO, started, 0);
    while !child.has_ended(WATCH_INTERVAL) && !must_stop() {
        let now = child.snapshot(limits.memory_bytes.is_some())?;
        let interval = std::mem::replace(&mut last_look, Instant::now()).elapsed();
        if !now.is_runnable {
            idle += interval.saturating_sub(now.cpu.saturating_sub(seen.cpu));
        }
        // A process that has just been forked can count twice, so a sum must show in two looks in a row.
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
