//! Tells a failure that a program's other runs have caused from one that is its own.
//!
//! A program that writes a fixed file disturbs itself when it runs on several inputs at once. A WA
//! or an RE is put down to that only on evidence: it goes away when the run is repeated alone, and
//! some file in the current folder has changed. Any other failure stands.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, OnceLock, RwLock};
use std::time::{Duration, SystemTime};

use super::execution::Execution;
use super::verdict::Verdict;
use crate::input::display_name;
use crate::sys::locked;
use crate::sys::{FileIdentity, contents, is_temporary, last_change};
use crate::text::printable;

/// Runs share this lock, and a run that must be alone takes it for itself.
static MACHINE: RwLock<()> = RwLock::new(());
static RUNS_STARTED: AtomicU64 = AtomicU64::new(0);
static RUNS_ENDED: AtomicU64 = AtomicU64::new(0);

/// A file's time lags behind the clock by up to this much.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(20);

/// Hold this while starting a program. A file that a new process holds open for writing cannot be
/// run, and on macOS a pipe cannot be made and marked close-on-exec in one step.
pub(super) fn lock_starting() -> MutexGuard<'static, ()> {
    static STARTING: Mutex<()> = Mutex::new(());
    locked(&STARTING)
}

/// The one kind of failure to run a program that is its own fault.
#[derive(Debug, thiserror::Error)]
#[error("cannot run {command}: {cause}")]
pub(super) struct Unrunnable {
    pub command: String,
    pub cause: io::Error,
}

pub(crate) fn is_programs_fault(error: &io::Error) -> bool {
    matches!(error.get_ref(), Some(inner) if inner.is::<Unrunnable>())
}

type Work<'a> = &'a dyn Fn() -> io::Result<Execution>;

/// Also returns whether any other run was under way meanwhile.
fn beside_others(work: Work) -> (io::Result<Execution>, bool) {
    let ended_before = RUNS_ENDED.load(SeqCst);
    RUNS_STARTED.fetch_add(1, SeqCst);
    let result = work();
    let had_company = RUNS_STARTED.load(SeqCst) > ended_before + 1;
    RUNS_ENDED.fetch_add(1, SeqCst);
    (result, had_company)
}

fn alone(work: Work) -> io::Result<Execution> {
    let _machine = MACHINE.write();
    work().map_err(|error| {
        if is_programs_fault(&error) {
            return error;
        }
        io::Error::new(
            error.kind(),
            format!("cannot test the program, so there is no verdict: {error}"),
        )
    })
}

/// Our own trouble, such as a lack of file descriptors, may pass once the other runs have ended.
fn is_our_trouble(result: &io::Result<Execution>) -> bool {
    result.as_ref().is_err_and(|error| !is_programs_fault(error))
}

/// For a run in a folder of its own, which no other run can disturb.
pub(super) fn run_isolated(work: Work) -> io::Result<Execution> {
    let machine = MACHINE.read();
    let (result, _) = beside_others(work);
    drop(machine);
    if is_our_trouble(&result) { alone(work) } else { result }
}

fn may_be_disturbed(run: &Execution) -> bool {
    matches!(run.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
}

/// What the runs of one program in the current folder have shown about running side by side.
pub(crate) struct SharedFolder {
    name: String,
    /// The files and folders that we write ourselves, whose changes show nothing.
    own_outputs: Vec<PathBuf>,
    warn: fn(String),
    first_start: OnceLock<SystemTime>,
    needs_to_be_alone: AtomicBool,
}

impl SharedFolder {
    pub fn new(name: &str, own_outputs: &[PathBuf], warn: fn(String)) -> Self {
        Self {
            name: printable(name),
            own_outputs: own_outputs.into(),
            warn,
            first_start: OnceLock::new(),
            needs_to_be_alone: AtomicBool::new(false),
        }
    }

    /// `work` runs the program and judges it. A run that `is_unwanted` is not repeated.
    pub(super) fn run(&self, work: Work, is_unwanted: &dyn Fn() -> bool) -> io::Result<Execution> {
        let first_start = *self.first_start.get_or_init(SystemTime::now);
        let machine = MACHINE.read();
        if self.needs_to_be_alone.load(SeqCst) {
            drop(machine);
            return alone(work);
        }
        let (result, had_company) = beside_others(work);
        drop(machine);
        if is_our_trouble(&result) {
            return alone(work);
        }
        let first = result?;
        if !had_company || !may_be_disturbed(&first) || is_unwanted() {
            return Ok(first);
        }

        // What the second run writes must bear a later time than the start.
        std::thread::sleep(
            FILE_CLOCK_LAG.saturating_sub(first_start.elapsed().unwrap_or_default()),
        );
        let second = alone(work)?;
        if may_be_disturbed(&second) || is_unwanted() || self.needs_to_be_alone.load(SeqCst) {
            return Ok(second);
        }
        let Some(file) = self.file_changed_since(first_start) else {
            return Ok(Execution { is_unsteady: true, ..first });
        };
        if !self.needs_to_be_alone.swap(true, SeqCst) {
            (self.warn)(format!(
                "warning: {} failed beside another run and not alone, and {} has changed, so it \
                 now gets one input at a time",
                self.name,
                display_name(&file)
            ));
        }
        Ok(second)
    }

    /// The first file in the current folder, at any depth, that has changed and is not our own.
    fn file_changed_since(&self, start: SystemTime) -> Option<PathBuf> {
        let folder = Path::new(".").canonicalize().ok()?;
        let own_paths: Vec<_> =
            self.own_outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let own_streams = FileIdentity::of_own_streams();
        let walk = contents(&folder).same_file_system(true).into_iter();
        let others = walk.filter_entry(|entry| {
            !is_temporary(entry.file_name()) && !own_paths.iter().any(|own| own == entry.path())
        });
        let changed = others.flatten().find(|entry| {
            let is_own_stream = || {
                FileIdentity::of_path(entry.path()).is_some_and(|file| own_streams.contains(&file))
            };
            entry.file_type().is_file()
                && last_change(entry.path()).is_ok_and(|time| time > start)
                && !is_own_stream()
        });
        changed.map(|entry| entry.relative_path().into())
    }
}
