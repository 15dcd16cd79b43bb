//! Runs somebody's program once, within limits.
//!
//! Its input is a file, so that it may map it or never read it. Its outputs are pipes, because reopening
//! `/dev/stdout` would truncate a file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::verdict::{Limits, Verdict};
use crate::sys::{Child, Usage, quote_word};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const KEPT_ERROR_BYTES: usize = 2048;

/// A command and its arguments. No shell ever sees them.
#[derive(Clone, Debug)]
pub(crate) struct Program(pub Vec<OsString>);

/// One run. Its verdict is `Accepted` if only its output is left to judge.
pub(crate) struct Execution {
    pub verdict: Verdict,
    pub detail: String,
    pub usage: Usage,
    pub output: Vec<u8>,
    /// The start of what it wrote to standard error.
    pub errors: Vec<u8>,
}

/// What was seen of a program while it ran.
#[derive(Default)]
struct Observed {
    cpu: Duration,
    peak_bytes: u64,
    is_past_wall_limit: bool,
}

/// A file that holds `bytes`, ready to be a program's input.
pub(super) fn input_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

impl Program {
    /// The command as a shell would need it.
    pub fn quoted(&self) -> String {
        self.0.iter().map(|word| quote_word(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
    }

    /// The program is stopped early once `is_unwanted` holds, and its result is then meaningless.
    pub fn run(
        &self,
        input: File,
        limits: Limits,
        max_output: usize,
        is_unwanted: &dyn Fn() -> bool,
    ) -> io::Result<Execution> {
        let ((output, stdout), (errors, stderr)) =
            (Capture::start(max_output + 1)?, Capture::start(KEPT_ERROR_BYTES)?);
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).stdin(input).stdout(stdout).stderr(stderr);
        let mut child = Child::spawn(command).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot run {}: {error}", self.quoted()))
        })?;
        let seen = watch(&mut child, limits, &|| output.length() > max_output || is_unwanted());
        let (status, mut usage) = child.finish()?;
        let (output, errors) = (output.finish(), errors.finish());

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
        } else if !status.success() {
            (Verdict::RuntimeError, format!("ended with {status}"))
        } else {
            (Verdict::Accepted, String::new())
        };
        Ok(Execution { verdict, detail, usage, output, errors })
    }
}

/// Returns when the program ends or passes a limit, or when `must_stop` holds.
fn watch(child: &mut Child, limits: Limits, must_stop: &dyn Fn() -> bool) -> Observed {
    let (started, mut seen) = (Instant::now(), Observed::default());
    let (mut idle, mut last_look, mut last_resident) = (Duration::ZERO, started, 0);
    while !child.has_ended(WATCH_INTERVAL) && !must_stop() {
        let now = child.snapshot(limits.memory_bytes.is_some());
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
    seen
}
