//! Standard streams as files, and what kind of file a handle is.

use std::fs::{File, Metadata};
use std::io;
#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

pub(crate) fn stdin_file() -> io::Result<File> {
    duplicate(io::stdin())
}

pub(crate) fn stdout_file() -> io::Result<File> {
    duplicate(io::stdout())
}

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

/// Whether standard input is a file that is not empty, or a pipe that brings text within a moment.
pub(crate) fn stdin_has_text() -> bool {
    let Ok(file) = stdin_file() else { return false };
    if let Some(length) = regular_file_length(&file) {
        return length > 0;
    }
    #[cfg(unix)]
    if !io::IsTerminal::is_terminal(&file) {
        for _ in 0..50 {
            match rustix::io::ioctl_fionread(&file) {
                Ok(0) => std::thread::sleep(std::time::Duration::from_millis(10)),
                waiting => return waiting.is_ok(),
            }
        }
    }
    false
}
