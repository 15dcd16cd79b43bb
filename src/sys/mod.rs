//! What the program needs from the operating system.

mod cores;
mod interrupt;
mod pages;
mod process;
mod replace;

pub(crate) use cores::{allowed_cores, bind_to_core};
pub(crate) use interrupt::report_oversized_files;
pub(crate) use pages::{Pages, keep_freed_memory, prefetch};
pub(crate) use process::{Child, Usage};
pub(crate) use replace::{FileIdentity, Replacement};
