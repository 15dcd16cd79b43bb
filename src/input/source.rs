//! A window that moves over a map or a stream, so that the cutter need not tell them apart.

use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::decode::Decoded;
use crate::sys::Mapping;

/// Files up to this size are read, which is cheaper than mapping them.
pub(super) const SMALL_FILE: u64 = 32 << 10;

/// Whether reading a stream can block, and what to do about that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blocking {
    /// A regular file or bytes in memory, of this size.
    Never(u64),
    /// Earlier results are delivered before a read that may block. So a run can end without waiting
    /// for the reader, and leaves no thread behind that holds it.
    Flush,
    /// A thread reads ahead, and is abandoned if the run ends first. This suits only a process that
    /// then exits.
    ReadAhead,
}

/// What the reads of the undecoded bytes have shown.
#[derive(Default)]
pub(super) struct ReadStats {
    pub bytes: AtomicU64,
    /// Whether the last read gave fewer bytes than it asked for, so that the next may have to wait.
    pub was_short: AtomicBool,
}

/// The text without Ctrl-Z or NUL padding at its end. Anywhere else those bytes are damage.
pub(crate) fn unpadded(text: &[u8]) -> &[u8] {
    let is_padding = |byte: &u8| matches!(byte, 0 | 0x1A);
    let tail = text
        .iter()
        .rposition(|byte| !is_padding(byte) && !byte.is_ascii_whitespace())
        .map_or(0, |at| at + 1);
    &text[..text[tail..].iter().position(is_padding).map_or(text.len(), |at| tail + at)]
}

/// Decoded text that has not been handed out yet.
pub(crate) struct Source {
    store: Store,
    /// How much text has been handed out.
    taken: u64,
    /// Whether only reading to the very end shows that the text is whole.
    pub has_checksum: bool,
    pub was_utf16: bool,
}

enum Store {
    Mapped(Arc<Mapping>),
    Streamed(Stream),
}

struct Stream {
    reader: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    window: Range<usize>,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
    stats: Arc<ReadStats>,
    blocking: Blocking,
}

impl Stream {
    fn may_block(&self) -> bool {
        self.blocking == Blocking::Flush && self.stats.was_short.load(Ordering::Relaxed)
    }
}

impl Source {
    pub(super) fn mapped(mapping: Mapping) -> Self {
        Self {
            store: Store::Mapped(Arc::new(mapping)),
            taken: 0,
            has_checksum: false,
            was_utf16: false,
        }
    }

    pub(super) fn streamed(decoded: Decoded, blocking: Blocking, stats: Arc<ReadStats>) -> Self {
        // One byte to spare, so that a small file's end is seen with its first window.
        let length = if let Blocking::Never(size) = blocking {
            size.min(SMALL_FILE) as usize + 1
        } else {
            4096
        };
        let Decoded { reader, has_checksum, was_utf16, .. } = decoded;
        let stream =
            Stream { reader, buffer: vec![0; length], window: 0..0, end: None, stats, blocking };
        Self { store: Store::Streamed(stream), taken: 0, has_checksum, was_utf16 }
    }

    pub fn reads_ahead(&self) -> bool {
        matches!(self.store, Store::Streamed(Stream { blocking: Blocking::ReadAhead, .. }))
    }

    /// Whether earlier results must be delivered before the window grows.
    pub fn may_block(&self) -> bool {
        matches!(&self.store, Store::Streamed(stream) if stream.may_block())
    }

    /// The text that has been read and not yet taken.
    pub fn window(&self) -> &[u8] {
        match &self.store {
            Store::Mapped(mapping) => &mapping.bytes()[self.taken as usize..],
            Store::Streamed(stream) => &stream.buffer[stream.window.clone()],
        }
    }

    /// Whether the window can grow no more, because the input has ended or failed.
    pub fn is_exhausted(&self) -> bool {
        !matches!(self.store, Store::Streamed(Stream { end: None, .. }))
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.store, Store::Streamed(Stream { end: Some(Err(_)), .. }))
    }

    pub fn take_failure(&mut self) -> Option<io::Error> {
        match &mut self.store {
            Store::Streamed(Stream { end: Some(end), .. }) => std::mem::replace(end, Ok(())).err(),
            _ => None,
        }
    }

    /// Waits for more text. Reads grow to about `target_bytes` bytes while the input keeps up.
    /// With `avoid_blocking`, it returns early before a read that may block.
    pub fn grow(&mut self, target_bytes: usize, avoid_blocking: bool) {
        // Searching a long window again after every small read would take quadratic time.
        const SHORT_WINDOW: usize = 16 << 10;
        let Store::Streamed(stream) = &mut self.store else { return };
        let length = stream.window.len();
        let wanted = if length < SHORT_WINDOW { length + 1 } else { length + length / 2 };
        let was_full = stream.window.end == stream.buffer.len();
        stream.buffer.copy_within(stream.window.clone(), 0);
        stream.window = 0..length;
        let room =
            if was_full { (stream.buffer.len() * 4).min(target_bytes) } else { 0 }.max(2 * wanted);
        if stream.buffer.len() < room {
            stream.buffer.resize(room, 0);
        }
        let wanted = if matches!(stream.blocking, Blocking::Never(_)) {
            stream.buffer.len()
        } else {
            wanted
        };
        while stream.window.end < wanted
            && stream.end.is_none()
            && !(avoid_blocking && stream.may_block())
        {
            match stream.reader.read(&mut stream.buffer[stream.window.end..]) {
                Ok(0) => stream.end = Some(Ok(())),
                Ok(count) => stream.window.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => stream.end = Some(Err(error)),
            }
        }
    }

    /// Hands out the first `length` bytes of the window.
    pub fn take(&mut self, length: usize) -> Text {
        let start = self.taken as usize;
        self.taken += length as u64;
        match &mut self.store {
            Store::Mapped(mapping) => Text::Mapped(Arc::clone(mapping), start..start + length),
            Store::Streamed(stream) => {
                stream.window.start += length;
                Text::Owned(
                    stream.buffer[stream.window.start - length..stream.window.start].to_vec(),
                )
            }
        }
    }

    /// Where the window starts in the decoded text.
    pub fn offset(&self) -> u64 {
        self.taken
    }

    /// How many stored bytes have been used up.
    pub fn progress(&self) -> u64 {
        match &self.store {
            Store::Mapped(_) => self.taken,
            Store::Streamed(stream) => stream.stats.bytes.load(Ordering::Relaxed),
        }
    }

    pub fn mapping(&self) -> Option<Arc<Mapping>> {
        match &self.store {
            Store::Mapped(mapping) => Some(Arc::clone(mapping)),
            Store::Streamed(_) => None,
        }
    }
}

/// The bytes of one chunk. Dropping it frees its memory, also when it is part of a map.
pub(crate) enum Text {
    Mapped(Arc<Mapping>, Range<usize>),
    Owned(Vec<u8>),
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(mapping, range) => &mapping.bytes()[range.clone()],
            Self::Owned(bytes) => bytes,
        }
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        // A release interrupts every other core, so pages go in large steps. Each step covers those
        // before it too, because a slower thread may have touched them again.
        const STEP: usize = 8 << 20;
        if let Self::Mapped(mapping, range) = self
            && range.start / STEP != range.end / STEP
        {
            let end = range.end / STEP * STEP;
            mapping.release(end.saturating_sub(32 * STEP)..end);
        }
    }
}
