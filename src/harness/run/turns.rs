//! Decides which runs may share the machine.
//!
//! A program that writes a fixed file disturbs its own other runs. So a failure that was seen beside another run counts only
//! once it has been seen alone.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use super::verdict::Verdict;

/// Runs share this lock, and a run that must be alone takes it for itself.
static TURNS: RwLock<()> = RwLock::new(());
static STARTED: AtomicU64 = AtomicU64::new(0);
static ENDED: AtomicU64 = AtomicU64::new(0);

/// Hold this while starting a program. A file that a new process holds open for writing cannot be run, and on macOS a
/// pipe cannot be made and marked close-on-exec in one step.
pub(super) fn lock_starting() -> MutexGuard<'static, ()> {
    static STARTING: Mutex<()> = Mutex::new(());
    STARTING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The one kind of failure to run a program that is its own fault.
#[derive(Debug, thiserror::Error)]
#[error("cannot run {0}: {1}")]
pub(super) struct Unrunnable(pub String, pub io::Error);

pub(crate) fn is_programs_fault(error: &io::Error) -> bool {
    matches!(error.get_ref(), Some(inner) if inner.is::<Unrunnable>())
}

/// What the runs of one program have shown about running side by side.
pub(crate) struct Turns {
    needs_to_be_alone: AtomicBool,
    /// Called once, when a failure goes away.
    on_conflict: Box<dyn Fn() + Send + Sync>,
}

impl Turns {
    pub fn new(on_conflict: impl Fn() + Send + Sync + 'static) -> Self {
        Self { needs_to_be_alone: AtomicBool::new(false), on_conflict: Box::new(on_conflict) }
    }

    /// Runs and judges the program by `work`, whose result has the verdict that `verdict_of` gives, or none if it is of no interest.
    ///
    /// The work is done again alone if another run may have caused its failure, or if we failed at it, as for lack of file
    /// descriptors.
    pub fn take<T>(
        &self,
        work: impl Fn() -> io::Result<T>,
        verdict_of: impl Fn(&T) -> Option<Verdict>,
    ) -> io::Result<T> {
        let is_suspect = |found: &T| {
            matches!(verdict_of(found), Some(Verdict::WrongAnswer | Verdict::RuntimeError))
        };
        let mut was_suspect = false;
        let shared = TURNS.read();
        if !self.needs_to_be_alone.load(SeqCst) {
            let ended_before = ENDED.load(SeqCst);
            STARTED.fetch_add(1, SeqCst);
            let result = work();
            let had_company = STARTED.load(SeqCst) > ended_before + 1;
            ENDED.fetch_add(1, SeqCst);
            match &result {
                Ok(found) if had_company && is_suspect(found) => was_suspect = true,
                Err(error) if !is_programs_fault(error) => {}
                _ => return result,
            }
        }
        drop(shared);

        let _alone = TURNS.write();
        let found = work().map_err(|error| {
            if is_programs_fault(&error) {
                return error;
            }
            io::Error::new(
                error.kind(),
                format!("cannot test the program, so there is no verdict: {error}"),
            )
        })?;
        let has_gone_away = was_suspect && verdict_of(&found).is_some() && !is_suspect(&found);
        if has_gone_away && !self.needs_to_be_alone.swap(true, SeqCst) {
            (self.on_conflict)();
        }
        Ok(found)
    }
}
