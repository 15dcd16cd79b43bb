//! Python, which needs no build, but must find the submission's own modules.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::harness::grade::build::{Build, Words};

/// The command, and the folders in which it finds modules.
pub(super) fn python(build: &Build, entry: &Path) -> io::Result<(Words, OsString)> {
    let folder = entry.parent().unwrap_or(Path::new(""));
    let mut folders: Vec<PathBuf> =
        folder.ancestors().map(|ancestor| Path::new(".").join(ancestor)).collect();
    // The folder that was handed in may itself be a package.
    folders.push("..".into());
    let mut words = Words::of("python3").paths([entry]);

    // Only as a module can a package's `__main__` import its neighbours by relative names.
    let package = build.copy.path().join(folder);
    if entry.ends_with("__main__.py")
        && package.join("__init__.py").is_file()
        && let Some(name) = package.file_name().and_then(|name| name.to_str())
        && !name.contains('.')
    {
        folders.swap(0, 1);
        words = Words::of("python3 -m").word(name);
    }
    Ok((words, std::env::join_paths(folders).unwrap_or(".".into())))
}
