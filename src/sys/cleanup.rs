//! Kills our children and removes our temporary files when the program is interrupted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, Once};

use tempfile::TempPath;

use super::folders::{remove_busy_folder, remove_folder};
#[cfg(unix)]
use super::unix::signals::on_interrupt;
#[cfg(windows)]
use super::windows::signals::on_interrupt;
use crate::sys::lock::locked;

/// The names of our temporary files and folders start with this, or with a dot and this.
const TEMPORARY_PREFIX: &str = "throughway-";

/// Whether a name is one that we give to a temporary file or folder.
pub(crate) fn is_temporary(name: &std::ffi::OsStr) -> bool {
    name.to_string_lossy().trim_start_matches('.').starts_with(TEMPORARY_PREFIX)
}

type Action = Box<dyn Fn() + Send>;

#[derive(Default)]
pub(super) struct Cleanup {
    actions: BTreeMap<u64, Action>,
    next_id: u64,
}

static CLEANUP: Mutex<Cleanup> = Mutex::new(Cleanup { actions: BTreeMap::new(), next_id: 0 });

impl Cleanup {
    /// Hold the lock while making something that needs cleaning up, so that no interrupt comes in
    /// between.
    pub fn lock() -> MutexGuard<'static, Self> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| {
            on_interrupt(|exit| {
                // The lock is held until the end, so that nothing new is made meanwhile.
                let cleanup = locked(&CLEANUP);
                cleanup.run();
                exit();
            });
        });
        locked(&CLEANUP)
    }

    pub fn add(&mut self, action: impl Fn() + Send + 'static) -> u64 {
        self.next_id += 1;
        self.actions.insert(self.next_id, Box::new(action));
        self.next_id
    }

    pub fn remove(&mut self, id: u64) {
        self.actions.remove(&id);
    }

    /// For an exit from a thread that may hold the lock already.
    pub fn run_if_unlocked() {
        if let Ok(cleanup) = CLEANUP.try_lock() {
            cleanup.run();
        }
    }

    /// The latest first, so that a program is ended before the files that it writes are tidied.
    fn run(&self) {
        self.actions.values().rev().for_each(|action| action());
    }
}

/// Does some work to its end, even if an interrupt comes. It must make and drop no temporary file.
pub(crate) fn without_interrupt<T>(work: impl FnOnce() -> T) -> T {
    let _held = Cleanup::lock();
    work()
}

/// Work to do on an interrupt, until this is dropped. It must make and drop no temporary file.
pub(crate) struct OnInterrupt(u64);

impl OnInterrupt {
    pub fn new(action: impl Fn() + Send + 'static) -> Self {
        Self(Cleanup::lock().add(action))
    }
}

impl Drop for OnInterrupt {
    fn drop(&mut self) {
        Cleanup::lock().remove(self.0);
    }
}

/// The name of a temporary file, which is removed on drop and on an interrupt.
pub(crate) struct TempName {
    path: Option<TempPath>,
    id: u64,
}

impl TempName {
    /// A new file in the system's temporary folder.
    pub fn create() -> io::Result<(File, Self)> {
        Self::create_with(|builder| builder.tempfile())
    }

    pub(super) fn create_with(
        make: impl FnOnce(&mut tempfile::Builder) -> io::Result<tempfile::NamedTempFile>,
    ) -> io::Result<(File, Self)> {
        let mut cleanup = Cleanup::lock();
        let prefix = format!(".{TEMPORARY_PREFIX}");
        let (file, path) = make(tempfile::Builder::new().prefix(&prefix))?.into_parts();
        let copy = path.to_path_buf();
        let id = cleanup.add(move || _ = std::fs::remove_file(&copy));
        Ok((file, Self { path: Some(path), id }))
    }

    pub fn path(&self) -> &Path {
        self.path.as_ref().expect("present until it is persisted or dropped")
    }

    /// Renames the file to `target`, which it replaces.
    pub(super) fn persist(mut self, target: &Path) -> io::Result<()> {
        Ok(self.path.take().map_or(Ok(()), |path| path.persist(target))?)
    }
}

impl Drop for TempName {
    fn drop(&mut self) {
        let mut cleanup = Cleanup::lock();
        self.path.take();
        cleanup.remove(self.id);
    }
}

/// A temporary folder, which is removed with its contents on drop and on an interrupt.
pub(crate) struct TempFolder {
    folder: tempfile::TempDir,
    id: u64,
}

impl TempFolder {
    /// A new folder in the system's temporary folder.
    pub fn create() -> io::Result<Self> {
        Self::create_named(&std::env::temp_dir(), TEMPORARY_PREFIX)
    }

    /// A new hidden folder among the user's files.
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        Self::create_named(parent, &format!(".{TEMPORARY_PREFIX}"))
    }

    /// Only its owner can read the folder.
    fn create_named(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut cleanup = Cleanup::lock();
        // Course programs look for a size such as `6x6` in the whole path, so the name has no
        // digits.
        let number = ahash::RandomState::new().hash_one(cleanup.next_id);
        let letter = |nibble: u32| char::from(b'a' + ((number >> (4 * nibble)) & 15) as u8);
        let letters: String = (0..16).map(letter).collect();
        let name = format!("{prefix}{letters}");
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(&name).rand_bytes(0).tempdir_in(parent)?;
        let copy = folder.path().to_path_buf();
        Ok(Self { folder, id: cleanup.add(move || remove_busy_folder(&copy)) })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        remove_folder(self.path());
        Cleanup::lock().remove(self.id);
    }
}
