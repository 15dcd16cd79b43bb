//! A folder that someone has handed in. It is never changed: each run gets a whole copy of its own.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::interference::lock_starting;
use crate::input::display_name;
use crate::sys::{TempFolder, contents, link_to};

/// A larger folder is refused, since it would be copied for every run.
const MAX_ENTRIES: usize = 10_000;
const MAX_BYTES: u64 = 512 << 20;

enum Kind {
    Folder,
    File,
    /// A link to this path within the submission.
    Link(PathBuf),
}

pub(crate) struct Submission {
    root: PathBuf,
    /// The paths within the root. A folder comes before its contents.
    entries: Vec<(PathBuf, Kind)>,
    /// A sentence for each entry that the copies lack.
    pub omissions: Vec<String>,
    /// The copy that `root` lies in, once the submission has been built.
    _build: Option<Arc<WorkingCopy>>,
}

/// A copy of a submission, which is removed on drop.
pub(crate) struct WorkingCopy {
    path: PathBuf,
    /// The copy lies one level down, so that what a run writes to `..` is removed too.
    parent: TempFolder,
}

impl WorkingCopy {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A folder beside the copy, for the temporary files of a run and the by-products of a build.
    pub fn scratch_folder(&self) -> PathBuf {
        self.parent.path().join(".scratch")
    }
}

/// Git's history and Python's virtual environments are large, and no run needs a copy of them.
fn is_left_out(folder: &Path) -> bool {
    folder.ends_with(".git")
        || folder.join("pyvenv.cfg").is_file()
        || folder.join("conda-meta").is_dir()
}

/// Where a link leads, even if nothing is there yet.
fn destination(link: &Path) -> io::Result<PathBuf> {
    if let Ok(path) = link.canonicalize() {
        return Ok(path);
    }
    let mut path = PathBuf::new();
    for part in link.with_file_name("").join(link.read_link()?).components() {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
    }
    Ok(path)
}

impl Submission {
    /// Lists a folder. The error says why it cannot be graded.
    pub fn open(folder: &Path) -> Result<Self, String> {
        let root =
            folder.canonicalize().map_err(|error| format!("cannot read the folder: {error}"))?;
        let unreadable = |path: &Path, error: &io::Error| {
            let inner = path.strip_prefix(&root).unwrap_or(path);
            format!("cannot read {}: {error}", display_name(&Path::new(".").join(inner)))
        };
        let mut submission =
            Self { root: root.clone(), entries: Vec::new(), omissions: Vec::new(), _build: None };
        let mut bytes = 0;
        let walk = contents(&root).into_iter();
        for entry in
            walk.filter_entry(|entry| !entry.file_type().is_dir() || !is_left_out(entry.path()))
        {
            let entry = entry.map_err(|error| match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) => unreadable(path, cause),
                _ => error.to_string(),
            })?;
            bytes += submission
                .add(entry.relative_path())
                .map_err(|error| unreadable(entry.path(), &error))?;
            if submission.entries.len() > MAX_ENTRIES {
                return Err(format!("it has more than {MAX_ENTRIES} files and folders, the limit"));
            }
            if bytes > MAX_BYTES {
                return Err(format!("it holds more than {} MiB, the limit", MAX_BYTES >> 20));
            }
        }
        Ok(submission)
    }

    /// Lists one entry, and returns the bytes that a copy of it takes.
    fn add(&mut self, path: &Path) -> io::Result<u64> {
        let original = self.root.join(path);
        let metadata = original.symlink_metadata()?;
        let mut omit =
            |reason| self.omissions.push(format!("{} is not copied: {reason}", display_name(path)));
        if metadata.is_file() {
            File::open(&original)?;
            self.entries.push((path.into(), Kind::File));
            return Ok(metadata.len());
        } else if metadata.is_dir() {
            self.entries.push((path.into(), Kind::Folder));
        } else if !metadata.is_symlink() {
            omit("it is no file, folder or link");
        } else if let Ok(inside) = destination(&original)?.strip_prefix(&self.root) {
            self.entries.push((path.into(), Kind::Link(inside.into())));
        } else {
            omit("it is a link that leaves the folder");
        }
        Ok(0)
    }

    /// The submission as a build has left it in a copy.
    pub fn built_in(&self, copy: Arc<WorkingCopy>) -> Result<Self, String> {
        let mut built = Self::open(copy.path())?;
        built.omissions.extend_from_slice(&self.omissions);
        Ok(Self { _build: Some(copy), ..built })
    }

    /// The paths of its files within the root.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter(|(_, kind)| matches!(kind, Kind::File)).map(|(path, _)| &**path)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn copy(&self) -> io::Result<WorkingCopy> {
        let parent = TempFolder::create()?;
        let root = parent.path().join(self.root.file_name().unwrap_or("submission".as_ref()));
        fs::create_dir(&root)?;
        for (path, kind) in &self.entries {
            let target = root.join(path);
            match kind {
                Kind::Folder => fs::create_dir(target)?,
                Kind::File => copy_file(&self.root.join(path), &target)?,
                Kind::Link(inside) => link_to(&root.join(inside), &target)?,
            }
        }
        let copy = WorkingCopy { path: root, parent };
        fs::create_dir(copy.scratch_folder())?;
        Ok(copy)
    }
}

fn copy_file(original: &Path, target: &Path) -> io::Result<()> {
    let _no_start = lock_starting();
    fs::copy(original, target)?;
    // Build tools and Python's cache compare these times.
    let modified = original.metadata()?.modified()?;
    let file = File::options().read(true).write(cfg!(windows)).open(target);
    let _ = file.and_then(|file| file.set_modified(modified));
    Ok(())
}
