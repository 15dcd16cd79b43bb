//! Opens, decodes and buffers the bytes of an input.

mod compression;
mod decode;
mod frames;
mod open;
mod source;

pub(crate) use frames::Workers;
pub use open::Input;
pub(crate) use source::{Source, Text, unpadded};

pub(crate) use self::{
    compression::{Compression, without_archive_ending},
    open::{display_name, is_plain_file},
};
