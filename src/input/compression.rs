//! What the ending of a file's name says about its compression.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// What a name that ends in `.gz` or `.zst` promises.
    pub fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// `NAME` for `NAME.gz` and `NAME.zst`, and any other path as it is.
pub(crate) fn without_archive_ending(path: &Path) -> PathBuf {
    if Compression::of_name(path).is_some() { path.with_extension("") } else { path.into() }
}
