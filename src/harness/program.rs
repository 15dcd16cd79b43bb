//! Runs somebody's program once, within limits.
//!
//! Its three streams are files, not pipes. So a program that never reads, or a child that keeps a stream
//! open, cannot block anything, and a flood is seen in the file's size.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::time::Duration;

use crate::sys::{Child, Usage};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const KEPT_ERROR_BYTES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
    MemoryLimit,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        ["AC", "WA", "TLE", "RE", "MLE"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory_bytes: Option<u64>,
    pub output_bytes: u64,
}

/// A command and its arguments. No shell ever sees them.
#[derive(Clone, Debug)]
pub(crate) struct Program(pub Vec<OsString>);

/// One run. Its verdict is `Accepted` if all that is left is to judge its output.
pub(crate) struct Execution {
    pub verdict: Verdict,
    pub detail: String,
    pub usage: Usage,
    output: File,
    /// The start of what it wrote to standard error.
    pub errors: Vec<u8>,
}

impl Execution {
    /// The output, from its start.
    pub fn output(&self) -> io::Result<File> {
        let mut output = self.output.try_clone()?;
        output.rewind()?;
        Ok(output)
    }

    pub fn output_bytes(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.output()?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Program {
    /// The command as a shell would need it.
    pub fn quoted(&self) -> String {
        let words: Vec<_> = self.0.iter().map(|word| word.to_string_lossy()).collect();
        shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_else(|_| words.join(" "))
    }

    pub fn run(&self, input: File, limits: Limits) -> io::Result<Execution> {
        let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);
        let mut child = Child::spawn(&mut command).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot run {}: {error}", self.quoted()))
        })?;

        let size = |file: &File| file.metadata().map_or(0, |metadata| metadata.len());
        let is_over_memory = |bytes: u64| limits.memory_bytes.is_some_and(|limit| bytes > limit);
        let mut resident = 0;
        while !child.has_ended(WATCH_INTERVAL)
            && child.elapsed() <= limits.time
            && size(&output) <= limits.output_bytes
        {
            if limits.memory_bytes.is_some() {
                resident = child.resident_bytes();
                if is_over_memory(resident) {
                    break;
                }
            }
            // Chatter on standard error is no fault, but it must not fill the disk.
            if size(&errors) > 1 << 20 {
                let _ = errors
                    .set_len(KEPT_ERROR_BYTES as u64)
                    .and_then(|()| (&errors).seek(io::SeekFrom::End(0)));
            }
        }
        let (status, usage) = child.finish()?;

        // The system's figure starts at the size of the process that forked, so below that it proves nothing.
        let peak =
            if usage.peak_bytes > own_peak_bytes() { usage.peak_bytes.max(resident) } else { resident };
        let (verdict, detail) = if is_over_memory(peak) {
            (Verdict::MemoryLimit, format!("used {:.1} MiB", peak as f64 / f64::from(1 << 20)))
        } else if size(&output) > limits.output_bytes {
            (Verdict::WrongAnswer, format!("wrote more than {} bytes", limits.output_bytes))
        } else if usage.wall > limits.time {
            (Verdict::TimeLimit, format!("ran for more than {}", humantime::format_duration(limits.time)))
        } else if !status.success() {
            (Verdict::RuntimeError, format!("ended with {status}"))
        } else {
            (Verdict::Accepted, String::new())
        };
        let mut kept = vec![0; KEPT_ERROR_BYTES];
        let length = errors.read_at(&mut kept, 0)?;
        kept.truncate(length);
        Ok(Execution { verdict, detail, usage, output, errors: kept })
    }
}

fn own_peak_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let field = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    field.unwrap_or(0) * 1024
}
