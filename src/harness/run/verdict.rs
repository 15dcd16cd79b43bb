//! Verdicts, and the limits that decide them.

use std::time::Duration;

use crate::sys::Stack;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Verdict {
    #[default]
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
    MemoryLimit,
    /// Judging needs an optimum that we could not prove. That is no fault of the program.
    Undecided,
    /// The submission was not run at all.
    Refused,
    /// The submission could not be built.
    CompileError,
}

impl Verdict {
    /// The ways in which a run can fail.
    pub const FAILURES: [Self; 4] =
        [Self::WrongAnswer, Self::TimeLimit, Self::RuntimeError, Self::MemoryLimit];

    pub fn code(self) -> &'static str {
        ["AC", "WA", "TLE", "RE", "MLE", "undecided", "refused", "CE"][self as usize]
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Undecided)
    }

    pub fn is_over_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit)
    }

    /// The verdict on two parts of a test together. The first failure counts, and with none, an
    /// undecided part.
    pub fn and(self, later: Self) -> Self {
        if self.is_failure() || later == Self::Accepted { self } else { later }
    }
}

impl serde::Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunLimits {
    pub cpu: Duration,
    /// Whether idle time counts against `cpu` too. If not, it has a limit of its own.
    pub counts_idle_time: bool,
    pub memory_bytes: Option<u64>,
    pub stack_bytes: Option<u64>,
}

/// Deep recursion fits in this, and endless recursion fills it well within a time limit.
const LIFTED_STACK_BYTES: u64 = 512 << 20;

impl RunLimits {
    /// The limits of a tested program that may take any memory.
    pub const fn of_cpu(cpu: Duration) -> Self {
        Self { cpu, counts_idle_time: false, memory_bytes: None, stack_bytes: None }
    }

    /// The limits of a build or a generator, which gets this long whether it works or sleeps.
    pub const fn of_tool(time: Duration) -> Self {
        Self { counts_idle_time: true, ..Self::of_cpu(time) }
    }

    /// With no limit of its own, the stack may take all the memory that is allowed.
    pub fn stack(self) -> Stack {
        match self.stack_bytes {
            Some(bytes) => Stack::Exactly(bytes),
            None => Stack::Lifted(self.memory_bytes.unwrap_or(0).max(LIFTED_STACK_BYTES)),
        }
    }

    /// The limit on wall time. Waiting for a core never counts, so a busy machine causes no
    /// time-out.
    pub fn wall(self) -> Duration {
        if self.counts_idle_time {
            return self.cpu;
        }
        self.cpu.saturating_add(self.cpu.max(Duration::from_secs(1)))
    }
}
