//! What the ending of a file's name says about its compression.

use std::path::{Path, PathBuf};

/// The endings of archives that we neither read nor write.
const OTHER_ARCHIVES: [&str; 15] = [
    "7z", "br", "bz", "bz2", "lz", "lz4", "lzma", "rar", "tar", "tbz2", "tgz", "txz", "xz", "z",
    "zip",
];

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Compression {
    /// What a name such as `NAME.gz` or `NAME.zst` promises.
    pub fn of_name(path: &Path) -> Option<Self> {
        match &*ending(path) {
            "gz" | "gzip" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// `NAME` for `NAME.gz` and `NAME.zst`, and any other path as it is.
pub(crate) fn without_archive_ending(path: &Path) -> PathBuf {
    if Compression::of_name(path).is_some() { path.with_extension("") } else { path.into() }
}

/// Whether a name promises an archive that we do not support, such as `NAME.xz` or `NAME.tar.gz`.
pub(crate) fn names_other_archive(path: &Path) -> bool {
    OTHER_ARCHIVES.contains(&&*ending(&without_archive_ending(path)))
}

pub(crate) fn names_any_archive(path: &Path) -> bool {
    Compression::of_name(path).is_some() || names_other_archive(path)
}
