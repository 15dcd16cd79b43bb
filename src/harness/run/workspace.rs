//! Gives each run a private copy of the folder that its program starts in.
//!
//! Course programs write files such as `output.csv` where they run. In a copy, no run sees another's files and none is left
//! behind, while relative paths still lead to the program and its data. A copy serves one run after another, and is put back
//! in order between them.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::sys::{TempFolder, link_to};

/// How much of the user's own folder is copied, the nearest and smallest files first. The rest is linked.
const MAX_ENTRIES: usize = 500;
const MAX_BYTES: u64 = 64 << 20;

/// Hold this while starting a program. A file that a new process holds open for writing cannot be run, and on macOS a
/// pipe cannot be made and marked close-on-exec in one step.
pub(super) fn lock_starting() -> MutexGuard<'static, ()> {
    static STARTING: Mutex<()> = Mutex::new(());
    STARTING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Folder,
    Copy,
    Link,
}

/// What shows that an entry has been changed.
#[derive(PartialEq, Eq)]
struct Stamp(fs::FileType, fs::Permissions, Option<(u64, Option<SystemTime>)>);

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        let contents = (!metadata.is_dir()).then(|| (metadata.len(), metadata.modified().ok()));
        Self(metadata.file_type(), metadata.permissions(), contents)
    }
}

pub(crate) struct Workspace {
    original: PathBuf,
    /// By their paths within the folder, so that a folder comes before its contents.
    entries: BTreeMap<PathBuf, Kind>,
    idle: Mutex<Vec<PrivateCopy>>,
}

pub(super) struct PrivateCopy {
    folder: TempFolder,
    stamps: BTreeMap<PathBuf, Stamp>,
}

/// The entries of a folder, the smallest first. One that we may not read has none.
fn listing(folder: &Path) -> io::Result<Vec<(PathBuf, Metadata)>> {
    let entries = match folder.read_dir() {
        Err(error) if is_unavailable(&error) => return Ok(Vec::new()),
        entries => entries?,
    };
    let described = entries
        .flatten()
        .filter_map(|entry| Some((PathBuf::from(entry.file_name()), entry.metadata().ok()?)));
    let mut entries: Vec<_> = described.collect();
    entries.sort_by(|(name, metadata), (other_name, other)| {
        (metadata.len(), name).cmp(&(other.len(), other_name))
    });
    Ok(entries)
}

fn is_unavailable(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
}

impl Workspace {
    /// The current folder, which may be of any size.
    pub fn current() -> io::Result<Arc<Self>> {
        Self::new(&std::env::current_dir()?, MAX_ENTRIES, MAX_BYTES)
    }

    /// A folder that holds one program, and so is copied nearly whole.
    pub fn of_submission(folder: &Path) -> io::Result<Arc<Self>> {
        Self::new(folder, 20 * MAX_ENTRIES, 8 * MAX_BYTES)
    }

    fn new(folder: &Path, mut entries_left: usize, mut bytes_left: u64) -> io::Result<Arc<Self>> {
        let original = std::path::absolute(folder)?;
        let mut entries = BTreeMap::new();
        let mut folders = VecDeque::from([PathBuf::new()]);
        while let Some(folder) = folders.pop_front() {
            let is_top = folder.as_os_str().is_empty();
            let contents = listing(&original.join(&folder))?;
            if !is_top && contents.len() > entries_left {
                continue;
            }
            entries.extend((!is_top).then(|| (folder.clone(), Kind::Folder)));
            for (name, metadata) in contents {
                let is_copied = metadata.is_file() && entries_left > 0 && metadata.len() <= bytes_left;
                bytes_left -= if is_copied { metadata.len() } else { 0 };
                entries_left = entries_left.saturating_sub(1);
                // Hidden folders hold history and environments. Our own temporary ones may lie here too.
                let is_passed_over =
                    name.to_str().is_some_and(|it| it.starts_with('.') || TempFolder::is_name(it));
                if metadata.is_dir() && !is_passed_over {
                    folders.push_back(folder.join(&name));
                }
                entries.insert(folder.join(name), if is_copied { Kind::Copy } else { Kind::Link });
            }
        }
        Ok(Arc::new(Self { original, entries, idle: Mutex::default() }))
    }

    pub fn original(&self) -> &Path {
        &self.original
    }

    /// A copy that no other run has, as the original was. Give it back with [`Workspace::release`].
    pub(super) fn acquire(&self) -> io::Result<PrivateCopy> {
        let used = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let cleaned = used.and_then(|mut copy| copy.remove_changes().ok().map(|()| copy));
        let new = || TempFolder::create().map(|folder| PrivateCopy { folder, stamps: BTreeMap::new() });
        let mut copy = cleaned.map_or_else(new, Ok)?;
        for (path, &kind) in &self.entries {
            if !copy.stamps.contains_key(path) {
                let target = copy.path().join(path);
                match create(&self.original.join(path), &target, kind)
                    .and_then(|()| target.symlink_metadata())
                {
                    Ok(metadata) => _ = copy.stamps.insert(path.clone(), Stamp::of(&metadata)),
                    Err(error) if is_unavailable(&error) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(copy)
    }

    pub(super) fn release(&self, copy: PrivateCopy) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(copy);
    }
}

fn create(original: &Path, target: &Path, kind: Kind) -> io::Result<()> {
    match kind {
        Kind::Folder => fs::create_dir(target),
        Kind::Link => link_to(original, target),
        Kind::Copy => {
            let _no_start = lock_starting();
            match fs::copy(original, target) {
                // A program may be one that can be run, but not read.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    return link_to(original, target);
                }
                copied => copied?,
            };
            // Build tools compare these times, and an old time makes any later write show.
            let modified = original.metadata()?.modified()?;
            let _ = File::options()
                .read(true)
                .write(cfg!(windows))
                .open(target)
                .and_then(|file| file.set_modified(modified));
            Ok(())
        }
    }
}

impl PrivateCopy {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes all that a run has added or changed, and keeps the stamps of what is left.
    fn remove_changes(&mut self) -> io::Result<()> {
        let mut intact = BTreeMap::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for entry in self.path().join(&folder).read_dir()?.collect::<io::Result<Vec<_>>>()? {
                let path = folder.join(entry.file_name());
                let metadata = entry.metadata()?;
                match self.stamps.remove(&path).filter(|stamp| *stamp == Stamp::of(&metadata)) {
                    Some(stamp) => {
                        folders.extend(metadata.is_dir().then(|| path.clone()));
                        intact.insert(path, stamp);
                    }
                    None if metadata.is_dir() => fs::remove_dir_all(entry.path())?,
                    None => fs::remove_file(entry.path())?,
                }
            }
        }
        self.stamps = intact;
        Ok(())
    }
}
