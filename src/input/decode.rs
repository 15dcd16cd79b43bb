//! Undoes compression and UTF-16, both recognised by their first bytes.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::{Reader, streamed};
use super::compression::Compression;
use super::frames::{Frames, Workers};

/// An archive may hold an archive, but not without end.
const MAX_LAYERS: usize = 4;

pub(super) struct Decoded {
    pub reader: Reader,
    /// Whether the stored bytes are the text itself.
    pub is_plain: bool,
    /// Whether only reading to the very end shows that the text is whole.
    pub has_checksum: bool,
    pub was_utf16: bool,
}

enum Wrapping {
    None,
    Archive(Compression),
    Utf16(&'static Encoding),
    Unsupported(&'static str),
}

fn wrapping(start: &[u8]) -> Wrapping {
    match start {
        [0x1F, 0x8B, ..] => Wrapping::Archive(Compression::Gzip),
        // Parallel compressors open with a skippable frame.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            Wrapping::Archive(Compression::Zstd)
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Wrapping::Unsupported("UTF-32 text"),
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => Wrapping::Utf16(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => Wrapping::Utf16(UTF_16BE),
        [b'P', b'K', 3, 4, ..] => Wrapping::Unsupported("a zip archive"),
        [0xFD, b'7', b'z', b'X', ..] => Wrapping::Unsupported("an xz archive"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Wrapping::Unsupported("a bzip2 archive"),
        _ => Wrapping::None,
    }
}

fn unsupported(what: &str) -> io::Error {
    io::Error::other(format!("found {what}; expected UTF-8 or UTF-16 text, gzip or zstd"))
}

/// A tar archive shows only at byte 257, which a pipe may not bring for a long time. So this looks
/// at text that has been read anyway.
pub(crate) fn refuse_tar(text: &[u8]) -> io::Result<()> {
    match text.get(256..262) {
        Some(b"\0ustar") => Err(unsupported("a tar archive, which must be unpacked first")),
        _ => Ok(()),
    }
}

impl Decoded {
    /// The bytes as they are, whatever they look like.
    pub fn verbatim(reader: Reader) -> Self {
        Self { reader, is_plain: true, has_checksum: false, was_utf16: false }
    }
}

pub(super) fn is_plain(start: &[u8]) -> bool {
    matches!(wrapping(start), Wrapping::None)
}

/// Gives the threads that may decode, if there are any. It is called only for zstd.
pub(super) type FindWorkers<'a> = &'a dyn Fn() -> Option<Workers>;

/// With `read_ahead`, zstd frames are read before their turn, so the reader must never block.
pub(super) fn decode(mut reader: Reader, read_ahead: Option<FindWorkers>) -> io::Result<Decoded> {
    for layer in 0..=MAX_LAYERS {
        let mut start = Vec::with_capacity(4);
        reader.by_ref().take(4).read_to_end(&mut start)?;
        let found = wrapping(&start);
        let whole = Box::new(io::Cursor::new(start).chain(reader));
        let has_checksum = layer > 0;
        reader = match (found, read_ahead) {
            (Wrapping::None, _) => {
                return Ok(Decoded {
                    reader: whole,
                    is_plain: layer == 0,
                    has_checksum,
                    was_utf16: false,
                });
            }
            (Wrapping::Utf16(encoding), _) => {
                let mut decoder = DecodeReaderBytesBuilder::new();
                let reader =
                    Box::new(decoder.encoding(Some(encoding)).strip_bom(true).build(whole));
                return Ok(Decoded { reader, is_plain: false, has_checksum, was_utf16: true });
            }
            (Wrapping::Archive(Compression::Zstd), Some(find_workers)) if layer == 0 => {
                Box::new(Frames::new(whole, find_workers()))
            }
            (Wrapping::Archive(compression), _) => streamed(compression, whole)?,
            (Wrapping::Unsupported(what), _) => return Err(unsupported(what)),
        };
    }
    Err(io::Error::other(format!("found more than {MAX_LAYERS} archives inside one another")))
}
