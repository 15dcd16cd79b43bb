//! The settings of a run, and the state that its threads share.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::slots::AnyTask;
use crate::parallel::{Budget, Cancel, Pool, SolveError, StatusLine};
use crate::puzzle::Cost;
use crate::text::{Diagnostic, Line};

/// A place between two scenarios where reading can start, and the text that lies before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checkpoint {
    pub bytes: u64,
    pub lines: u64,
    pub scenarios: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub keep_going: bool,
    /// Whether to go on after a scenario that reached a limit, though not after a bad one.
    pub passes_undecided: bool,
    /// Whether to warn about everything that the statement does not allow.
    pub strict: bool,
    /// Tests turn the fast paths off, to compare them with reading by lines.
    pub has_fast_paths: bool,
    pub time_limit: Option<Duration>,
    /// Overrides the puzzle's own choice.
    pub chunk_bytes: Option<usize>,
    /// Only scenarios that start within these bytes of the text are run. Earlier ones are only
    /// read.
    pub shard: Range<u64>,
    /// The text before this is not even read.
    pub start: Checkpoint,
    /// The run may end once the scenario with this number has been delivered.
    pub last_wanted: u64,
    pub status: Option<StatusLine>,
    pub cancel: Cancel,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            keep_going: false,
            passes_undecided: false,
            strict: false,
            has_fast_paths: true,
            time_limit: None,
            chunk_bytes: None,
            shard: 0..u64::MAX,
            start: Checkpoint::default(),
            last_wanted: u64::MAX,
            status: None,
            cancel: Cancel::new(),
        }
    }
}

impl Settings {
    /// Whether the run goes on after a scenario that was read but got no answer.
    pub(super) fn passes_failed_solves(&self) -> bool {
        self.keep_going || self.passes_undecided
    }

    pub(super) fn ends_run(&self, fault: &Diagnostic) -> bool {
        if fault.bounds.is_some() { !self.passes_failed_solves() } else { !self.keep_going }
    }
}

/// What the threads of one run share.
pub(super) struct Context {
    pub task: Arc<dyn AnyTask>,
    pub settings: Settings,
    pub pool: Arc<Pool>,
    // These come from the puzzle and its format.
    pub usual_chunk_bytes: usize,
    pub cost: Cost,
    pub allows_blank_lines: bool,
    pub is_terminated: bool,
    pub can_lose_rows: bool,
    pub is_scenario_line: fn(&Line) -> bool,
    // These come from the source.
    pub has_checksum: bool,
    pub reads_ahead: bool,
    /// Set when no more answers are wanted.
    pub cancelled: AtomicBool,
    /// Set once the text after the final 0 has been judged. Later chunks are then not parsed.
    pub is_draining: AtomicBool,
}

impl Context {
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.settings.cancel.is_cancelled()
    }

    #[inline]
    pub fn budget(&self, limit: Option<Duration>) -> Budget<'_> {
        Budget::new(&self.pool, limit)
            .cancelled_by([&self.cancelled, &self.settings.cancel.0])
            .showing(self.settings.status.as_ref())
    }

    /// The message about a scenario with no answer.
    #[cold]
    pub fn explain(&self, error: &SolveError, mut first_line: Diagnostic) -> Diagnostic {
        first_line.message = error.describe(self.settings.time_limit);
        first_line.bounds = Some(Box::new(error.undecided(self.settings.time_limit)));
        first_line
    }
}
