//! Opens, decodes and buffers the bytes of an input.

mod decode;
mod open;
mod source;

pub use open::Input;
pub(crate) use open::{display_name, is_plain_file};
pub(crate) use source::{Source, Text, unpadded};
