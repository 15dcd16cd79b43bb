//! What replacing a file safely needs from Windows.

use std::fs::File;
use std::io;
use std::path::Path;

use winapi_util::file::information;

/// The volume and the number of a regular file.
pub(in crate::sys) fn identity_of_file(file: &File) -> Option<(u64, u64)> {
    information(file).ok().map(|facts| (facts.volume_serial_number(), facts.file_index()))
}

pub(in crate::sys) fn identity_of_path(path: &Path) -> Option<(u64, u64)> {
    // Opening a pipe would use it up.
    if is_device(path) || !path.is_file() {
        return None;
    }
    identity_of_file(&File::open(path).ok()?)
}

/// Whether the path is `NUL`, `CON` or a named pipe.
fn is_device(path: &Path) -> bool {
    std::path::absolute(path)
        .is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}

/// Opens a path that is written as it is, and not replaced.
pub(in crate::sys) fn open_stream(path: &Path) -> Option<io::Result<File>> {
    is_device(path).then(|| File::options().write(true).open(path))
}

/// A new file has the rights of its folder, as is usual on Windows.
pub(crate) fn copy_access(_old: &Path, _new: &Path) -> io::Result<()> {
    Ok(())
}

/// Fails if a rename would change more than the old file's contents.
pub(in crate::sys) fn take_place_of(_: &File, old: &File) -> io::Result<()> {
    if information(old)?.number_of_links() > 1 {
        Err(io::Error::other("the target has other links"))
    } else {
        Ok(())
    }
}
