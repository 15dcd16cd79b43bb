//! Opens, decodes and buffers the bytes of an input.

#[cfg(feature = "cli")]
mod compression;
mod decode;
mod frames;
mod open;
mod source;

pub(crate) use frames::Workers;
pub use open::Input;
pub(crate) use source::{Source, Text, unpadded};

#[cfg(feature = "cli")]
pub(crate) use self::{
    compression::{Compression, without_archive_ending},
    open::{display_name, is_plain_file},
};
