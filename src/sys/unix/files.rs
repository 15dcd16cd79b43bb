//! What replacing a file safely needs from Linux and macOS.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The device and the number of a file.
pub(in crate::sys) fn identity_of_file(file: &File) -> Option<(u64, u64)> {
    file.metadata().ok().map(|it| (it.dev(), it.ino()))
}

pub(in crate::sys) fn identity_of_path(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|it| (it.dev(), it.ino()))
}

/// Opens a path such as `/dev/stdout`. A duplicate shares the shell's offset, which a new open would not.
#[allow(unsafe_code)]
pub(in crate::sys) fn open_stream(path: &Path) -> Option<io::Result<File>> {
    let number = match path.to_str()? {
        "/dev/stdout" => 1,
        "/dev/stderr" => 2,
        other => other
            .strip_prefix("/dev/fd/")
            .or(other.strip_prefix("/proc/self/fd/"))?
            .parse::<u16>()
            .ok()?,
    };
    // SAFETY: the path exists, so the descriptor is open, and it is borrowed only to be duplicated.
    let borrow =
        |_| unsafe { std::os::fd::BorrowedFd::borrow_raw(number.into()) }.try_clone_to_owned();
    Some(fs::metadata(path).and_then(borrow).map(File::from))
}

/// Gives a new file the old one's owner and mode. Fails if a rename would still change more than the contents.
pub(in crate::sys) fn take_place_of(file: &File, old: &File) -> io::Result<()> {
    let old = old.metadata()?;
    if old.nlink() > 1 || old.dev() != file.metadata()?.dev() {
        return Err(io::Error::other("the target has other links, or is a mount point"));
    }
    std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid()))?;
    file.set_permissions(old.permissions())
}
