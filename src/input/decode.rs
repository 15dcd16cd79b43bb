//! Undoes compression and UTF-16, both recognised by their first bytes.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::frames::{Frames, Reader, Workers, streamed};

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
    Gzip,
    Zstd,
    Utf16(&'static Encoding),
    Unsupported(&'static str),
}

fn wrapping(start: &[u8]) -> Wrapping {
    match start {
        [0x1F, 0x8B, ..] => Wrapping::Gzip,
        // Parallel compressors open with a skippable frame.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Wrapping::Zstd,
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Wrapping::Unsupported("UTF-32 text"),
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => Wrapping::Utf16(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => Wrapping::Utf16(UTF_16BE),
        [b'P', b'K', 3, 4, ..] => Wrapping::Unsupported("a zip archive"),
        [0xFD, b'7', b'z', b'X', ..] => Wrapping::Unsupported("an xz archive"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Wrapping::Unsupported("a bzip2 archive"),
        _ => Wrapping::None,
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

/// `workers` is asked for threads only if the outer layer is zstd.
pub(super) fn decode(
    mut reader: Reader,
    workers: &dyn Fn() -> Option<Workers>,
) -> io::Result<Decoded> {
    for layer in 0..=MAX_LAYERS {
        let mut start = Vec::with_capacity(4);
        reader.by_ref().take(4).read_to_end(&mut start)?;
        let found = wrapping(&start);
        let whole = io::Cursor::new(start).chain(reader);
        let has_checksum = layer > 0;
        reader = match found {
            Wrapping::None => {
                return Ok(Decoded {
                    reader: Box::new(whole),
                    is_plain: layer == 0,
                    has_checksum,
                    was_utf16: false,
                });
            }
            Wrapping::Utf16(encoding) => {
                let text = DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding))
                    .strip_bom(true)
                    .build(whole);
                return Ok(Decoded {
                    reader: Box::new(text),
                    is_plain: false,
                    has_checksum,
                    was_utf16: true,
                });
            }
            Wrapping::Gzip => {
                let member =
                    flate2::bufread::GzDecoder::new(BufReader::with_capacity(64 << 10, whole));
                Box::new(Archive { format: "gzip", decoder: GzipMembers(Some(member)) })
            }
            Wrapping::Zstd => {
                let decoder = match (layer == 0).then(workers).flatten() {
                    Some(workers) => Box::new(Frames::new(Box::new(whole), workers)),
                    None => streamed(whole)?,
                };
                Box::new(Archive { format: "zstd", decoder })
            }
            Wrapping::Unsupported(what) => {
                return Err(io::Error::other(format!(
                    "found {what}; expected UTF-8 or UTF-16 text, gzip or zstd"
                )));
            }
        };
    }
    Err(io::Error::other(format!("found more than {MAX_LAYERS} archives inside one another")))
}

/// Every member of a gzip file. Unlike `MultiGzDecoder`, and like `gzip`, it allows NUL padding at the end.
struct GzipMembers<R>(Option<flate2::bufread::GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let more = !rest.fill_buf()?.is_empty();
            self.0 = self
                .0
                .take()
                .filter(|_| more)
                .map(|done| flate2::bufread::GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// Names the archive as the cause when its decoder fails.
struct Archive<R> {
    format: &'static str,
    decoder: R,
}

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            // zstd gives its causes only as text.
            let cause = match error.to_string() {
                _ if error.raw_os_error().is_some() => return error,
                text if text.contains("truncated while") => return error,
                text if text.contains("memory") => "needs more memory than there is",
                text if text.contains("Dictionary") => "needs a dictionary",
                _ => "is cut off or damaged",
            };
            io::Error::other(format!("the {} archive {cause} ({error})", self.format))
        })
    }
}
