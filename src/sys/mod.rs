//! What the program needs from the operating system.

mod interrupt;
mod pages;
mod process;
mod replace;

pub(crate) use interrupt::report_oversized_files;
pub(crate) use pages::{Pages, prefetch};
pub(crate) use process::{Child, Usage};
pub(crate) use replace::{FileIdentity, Replacement};
