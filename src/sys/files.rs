//! What kind of file a handle is.

use std::fs::{File, Metadata};

/// `None` for a pipe, a terminal or a device.
pub(crate) fn regular_file_length(file: &File) -> Option<u64> {
    // Windows gives a pipe the metadata of a file.
    #[cfg(windows)]
    winapi_util::file::typ(file).ok().filter(winapi_util::file::Type::is_disk)?;
    file.metadata().ok().filter(Metadata::is_file).map(|metadata| metadata.len())
}

/// A larger pipe means fewer wake-ups. Anything that is not a pipe refuses, which is fine.
#[cfg(target_os = "linux")]
pub(crate) fn enlarge_pipe(file: &impl std::os::fd::AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn enlarge_pipe<T>(_: &T) {}
