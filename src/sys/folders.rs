//! Lists, searches and removes folders.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

/// Whether a name belongs to a tool or a system, and not to the folder's owner.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// A walk over all that a folder holds, in the order of the names. It follows no link.
pub(crate) fn contents(folder: &Path) -> WalkDir {
    WalkDir::new(folder).min_depth(1).sort_by_file_name()
}

/// When a file's contents or name last changed. Unix keeps a time that no program can set.
pub(crate) fn last_change(path: &Path) -> io::Result<SystemTime> {
    let metadata = path.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let seconds = u64::try_from(metadata.ctime()).unwrap_or(0);
        Ok(SystemTime::UNIX_EPOCH + Duration::new(seconds, metadata.ctime_nsec() as u32))
    }
    #[cfg(not(unix))]
    metadata.modified()
}

/// Whether the system refuses to run any program from this folder.
pub(crate) fn forbids_programs(folder: &Path) -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(mount) = rustix::fs::statvfs(folder) {
        return mount.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
    }
    let _ = folder;
    false
}

/// Gives us back the rights to a folder and to those within it. A walk cannot do that, since it
/// opens a folder before it names it.
fn unlock(folder: &Path) {
    let mut folders = vec![folder.to_path_buf()];
    while let Some(folder) = folders.pop() {
        #[cfg(unix)]
        let _ = fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            }
        }
    }
}

/// Removes a folder of ours, even if a program has made parts of it read-only, or is still dying
/// in it.
pub(super) fn remove_folder(folder: &Path) {
    const ATTEMPTS: usize = 20;
    for _ in 0..ATTEMPTS {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => unlock(folder),
            Err(_) if folder.exists() => std::thread::sleep(Duration::from_millis(10)),
            _ => return,
        }
    }
}

/// Removes a folder that other threads may be filling. The new name puts it out of their reach.
pub(super) fn remove_busy_folder(folder: &Path) {
    let renamed: PathBuf = folder.with_added_extension("removed");
    if fs::rename(folder, &renamed).is_ok() {
        remove_folder(&renamed);
    } else {
        remove_folder(folder);
    }
}
