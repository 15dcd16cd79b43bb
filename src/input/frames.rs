//! Decodes the frames of a zstd file side by side, and gives their text in order.
//!
//! A frame that is large, or that fails to decode, is streamed when its turn comes. So memory is bounded, and damage is met
//! just where a plain decoder would meet it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use crossbeam_channel::{Receiver, bounded};
use zstd::bulk::Decompressor;
use zstd::zstd_safe::{find_frame_compressed_size, get_frame_content_size};

pub(super) type Reader = Box<dyn Read + Send>;

/// The most that a frame which is decoded ahead may take in the file, and as text.
const MAX_STORED: usize = 8 << 20;
const MAX_TEXT: usize = 16 << 20;
const MAX_FRAMES_AHEAD: usize = 16;
const LEAST_READ: usize = 256 << 10;

type Job = Box<dyn FnOnce() + Send>;

/// Threads that take jobs.
#[derive(Clone)]
pub(crate) struct Workers {
    pub count: usize,
    pub spawn: Arc<dyn Fn(Job) + Send + Sync>,
}

/// A decoder of any number of frames, on the calling thread.
pub(super) fn streamed(stored: impl Read + Send + 'static) -> io::Result<Reader> {
    let mut decoder = zstd::Decoder::new(stored)?;
    // `zstd --long=31` makes windows that a decoder refuses by default.
    decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
    Ok(Box::new(decoder))
}

/// The text of a frame, or else the frame itself.
type Decoding = Result<Vec<u8>, Vec<u8>>;

fn decode_whole(frame: Vec<u8>) -> Decoding {
    thread_local! {
        static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
    }
    let length = match get_frame_content_size(&frame) {
        Ok(Some(length)) if length <= MAX_TEXT as u64 => length as usize,
        Ok(None) => MAX_TEXT,
        _ => return Err(frame),
    };
    let mut text = Vec::with_capacity(length);
    match DECOMPRESSOR.with_borrow_mut(|it| it.decompress_to_buffer(&frame, &mut text)) {
        Ok(_) => Ok(text),
        Err(_) => Err(frame),
    }
}

pub(super) struct Frames {
    /// `None` once the rest of the file is being streamed.
    file: Option<Reader>,
    /// What has been read of the frames after those ahead, from `start` on.
    stored: Vec<u8>,
    start: usize,
    ahead: VecDeque<Receiver<Decoding>>,
    current: Reader,
    workers: Workers,
}

impl Frames {
    /// Reading the file must never block.
    pub fn new(file: Reader, workers: Workers) -> Self {
        Self {
            file: Some(file),
            stored: Vec::new(),
            start: 0,
            ahead: VecDeque::new(),
            current: Box::new(io::empty()),
            workers,
        }
    }

    /// The next frame, if it is whole, small, and not the last. A failed read is met again by the streaming decoder.
    fn next_frame(&mut self) -> Option<Vec<u8>> {
        loop {
            let rest = &self.stored[self.start..];
            if let Some(length) =
                find_frame_compressed_size(rest).ok().filter(|&length| length < rest.len())
            {
                self.start += length;
                return Some(rest[..length].to_vec());
            }
            let wanted = rest.len().max(LEAST_READ).min(MAX_STORED.saturating_sub(rest.len()));
            self.stored.drain(..std::mem::take(&mut self.start));
            self.file
                .as_mut()?
                .take(wanted as u64)
                .read_to_end(&mut self.stored)
                .ok()
                .filter(|&count| count > 0)?;
        }
    }

    /// The reader of the next piece of text, or `None` at the end.
    fn next_piece(&mut self) -> io::Result<Option<Reader>> {
        while self.ahead.len() < (2 * self.workers.count + 2).min(MAX_FRAMES_AHEAD)
            && let Some(frame) = self.next_frame()
        {
            let (deliver, decoding) = bounded(1);
            (self.workers.spawn)(Box::new(move || _ = deliver.send(decode_whole(frame))));
            self.ahead.push_back(decoding);
        }
        let Some(next) = self.ahead.pop_front() else {
            let stored = self.stored.split_off(std::mem::take(&mut self.start));
            self.stored.clear();
            return self
                .file
                .take()
                .map(|file| streamed(Cursor::new(stored).chain(file)))
                .transpose();
        };
        match next.recv().map_err(io::Error::other)? {
            Ok(text) => Ok(Some(Box::new(Cursor::new(text)))),
            Err(frame) => streamed(Cursor::new(frame)).map(Some),
        }
    }
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.current.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let Some(piece) = self.next_piece()? else { return Ok(0) };
            self.current = piece;
        }
    }
}

/// The threads may be a caller's, and must do no work for a run that has ended.
impl Drop for Frames {
    fn drop(&mut self) {
        for decoding in &self.ahead {
            let _ = decoding.recv();
        }
    }
}
