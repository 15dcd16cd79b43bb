//! What the program needs from the operating system.

mod pages;

pub(crate) use pages::{Pages, prefetch};
