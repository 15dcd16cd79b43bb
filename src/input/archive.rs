//! Streams the text of a gzip or zstd file on the calling thread.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use zstd::stream::raw::{DParameter, Decoder as ZstdDecoder, Operation};

use super::compression::Compression;

pub(super) type Reader = Box<dyn Read + Send>;

/// A decoder loses what it has decoded in the step that meets damage. So all steps have one size,
/// and the text before the damage does not depend on how much the caller asks for.
const STEP_BYTES: usize = 64 << 10;

/// The error for a decoder's failure, with the archive named as its cause.
pub(super) fn explain(compression: Compression, error: io::Error) -> io::Error {
    let text = error.to_string();
    // Reading the file itself has failed, or this error has been explained already.
    if error.raw_os_error().is_some()
        || text.contains("truncated while")
        || text.contains("archive")
    {
        return error;
    }
    // zstd gives its causes only as text.
    let cause = if text.contains("memory") {
        "needs more memory than there is"
    } else if text.contains("Dictionary") {
        "needs a dictionary"
    } else {
        "is cut off or damaged"
    };
    let format = match compression {
        Compression::Gzip => "gzip",
        Compression::Zstd => "zstd",
    };
    io::Error::other(format!("the {format} archive {cause} ({error})"))
}

/// Passes over the NULs and line ends that tapes and editors add after a member or a frame.
/// Returns whether anything follows them.
fn skip_padding(stored: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = stored.fill_buf()?;
        let padding = buffer.iter().take_while(|byte| b"\0\r\n".contains(byte)).count();
        if padding == 0 {
            return Ok(!buffer.is_empty());
        }
        stored.consume(padding);
    }
}

/// Every member of a gzip file. It is `None` after the last.
struct GzipMembers(Option<GzDecoder<BufReader<Reader>>>);

impl Read for GzipMembers {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let count = member.read(buffer);
            if !matches!(count, Ok(0)) {
                self.0 = Some(member);
                return count;
            }
            let mut rest = member.into_inner();
            if !skip_padding(&mut rest)? {
                break;
            }
            if rest.buffer()[0] != 0x1F {
                return Err(io::Error::other("other data follows the end of the gzip archive"));
            }
            self.0 = Some(GzDecoder::new(rest));
        }
        Ok(0)
    }
}

/// Every frame of a zstd file.
struct ZstdFrames {
    stored: BufReader<Reader>,
    decoder: ZstdDecoder<'static>,
    is_inside_frame: bool,
}

impl Read for ZstdFrames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_inside_frame && !skip_padding(&mut self.stored)? {
                return Ok(0);
            }
            // Text that the decoder still holds comes first, since the next read may block.
            let mut step = self.decoder.run_on_buffers(self.stored.buffer(), buffer)?;
            if step.bytes_read == 0 && step.bytes_written == 0 {
                let stored = self.stored.fill_buf()?;
                if stored.is_empty() {
                    return Err(io::Error::other("incomplete frame"));
                }
                step = self.decoder.run_on_buffers(stored, buffer)?;
            }
            self.stored.consume(step.bytes_read);
            self.is_inside_frame = step.remaining > 0;
            if step.bytes_written > 0 {
                return Ok(step.bytes_written);
            }
        }
    }
}

struct Archive {
    compression: Compression,
    text: BufReader<Reader>,
}

impl Read for Archive {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // `BufReader::read` would pass a large buffer straight to the decoder.
        let mut text = self.text.fill_buf().map_err(|error| explain(self.compression, error))?;
        let count = text.read(buffer)?;
        self.text.consume(count);
        Ok(count)
    }
}

/// The text of an archive of any number of members or frames.
pub(super) fn streamed(compression: Compression, stored: Reader) -> io::Result<Reader> {
    let stored = BufReader::with_capacity(STEP_BYTES, stored);
    let decoder: Reader = match compression {
        Compression::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(stored)))),
        Compression::Zstd => {
            let mut decoder = ZstdDecoder::new()?;
            // `zstd --long=31` makes windows that a decoder refuses by default.
            let window_bits = if cfg!(target_pointer_width = "64") { 31 } else { 30 };
            decoder.set_parameter(DParameter::WindowLogMax(window_bits))?;
            Box::new(ZstdFrames { stored, decoder, is_inside_frame: false })
        }
    };
    Ok(Box::new(Archive { compression, text: BufReader::with_capacity(STEP_BYTES, decoder) }))
}
