//! The standard streams as files.

use std::fs::File;
use std::io;

use super::files::regular_file_length;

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

pub(super) fn stderr_file() -> io::Result<File> {
    duplicate(io::stderr())
}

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
