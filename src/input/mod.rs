//! Opens, decodes and buffers the bytes of an input.

mod archive;
mod compression;
mod decode;
mod frames;
mod open;
mod source;

pub(crate) use compression::{
    Compression, names_any_archive, names_other_archive, without_archive_ending,
};
pub(crate) use decode::refuse_tar;
pub(crate) use frames::Workers;
pub use open::Input;
pub(crate) use open::{display_name, is_plain_file};
pub(crate) use source::{Source, Text, unpadded};
