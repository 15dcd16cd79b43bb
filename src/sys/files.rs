//! Standard streams as files, and what kind of file a handle is.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsFd;

pub(crate) fn stdin_file() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

pub(crate) fn stdout_file() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// `None` for a pipe, a terminal or a device.
pub(crate) fn regular_file_length(file: &File) -> Option<u64> {
    file.metadata().ok().filter(Metadata::is_file).map(|metadata| metadata.len())
}

/// A larger pipe means fewer wake-ups. Anything that is not a pipe refuses, which is fine.
pub(crate) fn enlarge_pipe(file: &impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
    let _ = file;
}
