//! Verdicts, and the limits that decide them.

use std::time::Duration;

use crate::sys::Stack;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Verdict {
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

    /// Of two verdicts on parts of a test, the one for the whole: the first failure, or else one that is undecided.
    pub fn and(self, later: Self) -> Self {
        if self.is_failure() || later == Self::Accepted { self } else { later }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunLimits {
    pub cpu: Duration,
    pub memory_bytes: Option<u64>,
    pub stack_bytes: Option<u64>,
}

/// Deep recursion fits in this, and endless recursion fills it well within a time limit.
const LIFTED_STACK_BYTES: u64 = 512 << 20;

impl RunLimits {
    /// With no limit of its own, the stack may take all the memory that is allowed.
    pub fn stack(self) -> Stack {
        self.stack_bytes.map_or(
            Stack::Lifted(self.memory_bytes.unwrap_or(0).max(LIFTED_STACK_BYTES)),
            Stack::Exactly,
        )
    }

    /// The limit on wall time. Time in which the program runs or waits for a core does not count, so a busy
    /// machine causes no time-out.
    pub fn wall(self) -> Duration {
        self.cpu.saturating_add(self.cpu.max(Duration::from_secs(1)))
    }

    /// The limit on all wall time, in case the program seems runnable but uses no CPU time that we can see.
    pub fn hard_wall(self) -> Duration {
        self.wall().saturating_mul(20)
    }
}

/// The most output that is accepted, given the length of the right output.
pub(crate) fn max_output_bytes(answer_bytes: usize) -> usize {
    (1 << 20) + 4 * answer_bytes
}

impl serde::Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}
