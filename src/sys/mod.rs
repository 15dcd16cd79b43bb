//! What the program needs from the operating system.

#[cfg(feature = "cli")]
mod atomic_file;
mod files;
#[cfg(feature = "cli")]
mod interrupt;
mod mapping;
mod memory;
#[cfg(feature = "cli")]
mod process;

#[cfg(feature = "cli")]
pub(crate) use atomic_file::{AtomicFile, FileIdentity};
pub(crate) use files::{enlarge_pipe, regular_file_length, stdin_file, stdout_file};
#[cfg(feature = "cli")]
pub(crate) use interrupt::report_oversized_files;
pub(crate) use mapping::{Mapping, survive_truncation, truncated};
pub(crate) use memory::{Pages, keep_freed_memory, out_of_memory, prefetch};
#[cfg(feature = "cli")]
pub(crate) use process::{Child, Usage};
