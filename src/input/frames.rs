//! Decodes the frames of a zstd file side by side, and gives their text in order.
//!
//! Frames are decoded in groups of about the same size on any number of threads, so the text before
//! any damage is the same too. Large frames are streamed when their turn comes, which bounds the
//! memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use crossbeam_channel::{Receiver, bounded};
use zstd::zstd_safe::{self, DCtx, find_frame_compressed_size, get_frame_content_size};

use super::archive::{Reader, explain, streamed};
use super::compression::Compression;

/// Small frames are grouped until they take this much of the file, so that a job is worth its cost.
const GROUP_BYTES: usize = 64 << 10;
/// The most that a frame which is decoded ahead may take in the file.
const MAX_STORED: usize = 8 << 20;
/// The most text that a group is decoded to ahead of its turn.
const MAX_TEXT: usize = 16 << 20;
const MAX_GROUPS_AHEAD: usize = 16;
const LEAST_READ: usize = 256 << 10;

type Work = Box<dyn FnOnce() + Send>;

/// Threads that take jobs.
#[derive(Clone)]
pub(crate) struct Workers {
    pub count: usize,
    pub spawn: Arc<dyn Fn(Work) + Send + Sync>,
}

/// What has become of a group of frames.
struct DecodedGroup {
    /// The text of its first frames. Their checksums have been checked.
    text: Vec<u8>,
    /// The frames after those, which are too large to hold, or else the next frame's damage.
    rest: io::Result<Vec<u8>>,
}

/// Appends the text of one frame. Returns false if that would pass [`MAX_TEXT`].
fn decode_frame(frame: &[u8], text: &mut Vec<u8>) -> io::Result<bool> {
    thread_local! {
        static CONTEXT: RefCell<DCtx<'static>> = RefCell::default();
    }
    let room = MAX_TEXT.saturating_sub(text.len());
    let mut wanted = match get_frame_content_size(frame) {
        Ok(Some(length)) => usize::try_from(length).unwrap_or(usize::MAX),
        // A frame need not state its size. Our puzzles shrink to about a fifth.
        _ => (8 * frame.len()).min(room),
    };
    while wanted <= room {
        text.reserve(wanted);
        let start = text.len() as u64;
        let mut end_of_text = Cursor::new(&mut *text);
        end_of_text.set_position(start);
        let result = CONTEXT.with_borrow_mut(|context| context.decompress(&mut end_of_text, frame));
        match result.map_err(zstd_safe::get_error_name) {
            Ok(_) => return Ok(true),
            Err(cause) if cause.contains("too small") => wanted = 4 * wanted + 64,
            Err(cause) => return Err(io::Error::other(cause)),
        }
    }
    Ok(false)
}

/// `stored` holds whole frames.
fn decode_group(stored: &[u8]) -> DecodedGroup {
    let mut text = Vec::new();
    let mut rest = stored;
    while let Ok(length) = find_frame_compressed_size(rest) {
        match decode_frame(&rest[..length], &mut text) {
            Ok(true) => rest = &rest[length..],
            Ok(false) => break,
            Err(damage) => return DecodedGroup { text, rest: Err(damage) },
        }
    }
    DecodedGroup { text, rest: Ok(rest.to_vec()) }
}

pub(super) struct Frames {
    /// `None` once the rest of the file is being streamed.
    file: Option<Reader>,
    /// What has been read of the file, and is in no group yet.
    stored: Vec<u8>,
    ahead: VecDeque<Receiver<DecodedGroup>>,
    current: Reader,
    /// It is reported once `current` has been read.
    damage: Option<io::Error>,
    /// With none, a group is decoded when its turn comes.
    workers: Option<Workers>,
}

impl Frames {
    /// Reading the file must never block.
    pub fn new(file: Reader, workers: Option<Workers>) -> Self {
        Self {
            file: Some(file),
            stored: Vec::new(),
            ahead: VecDeque::new(),
            current: Box::new(io::empty()),
            damage: None,
            workers,
        }
    }

    /// Returns whether more was read. The streaming decoder meets a failed read again.
    fn read_more(&mut self) -> bool {
        let Some(file) = &mut self.file else { return false };
        let wanted =
            self.stored.len().max(LEAST_READ).min(MAX_STORED.saturating_sub(self.stored.len()));
        file.take(wanted as u64).read_to_end(&mut self.stored).is_ok_and(|count| count > 0)
    }

    /// The next frames, as far as they are whole and small. A file's last frame is left out, so
    /// that a file of one frame is streamed.
    fn next_group(&mut self) -> Vec<u8> {
        let mut end = 0;
        while end < GROUP_BYTES {
            match find_frame_compressed_size(&self.stored[end..]) {
                Ok(length) if end + length < self.stored.len() => end += length,
                _ if self.read_more() => {}
                _ => break,
            }
        }
        self.stored.drain(..end).collect()
    }

    fn decode_ahead(&mut self) {
        let most_ahead = match &self.workers {
            Some(workers) => (2 * workers.count + 2).min(MAX_GROUPS_AHEAD),
            None => 1,
        };
        while self.ahead.len() < most_ahead {
            let group = self.next_group();
            if group.is_empty() {
                return;
            }
            let (sender, receiver) = bounded(1);
            let job = move || _ = sender.send(decode_group(&group));
            match &self.workers {
                Some(workers) => (workers.spawn)(Box::new(job)),
                None => job(),
            }
            self.ahead.push_back(receiver);
        }
    }

    /// The reader of the next piece of text, or `None` at the end.
    fn next_piece(&mut self) -> io::Result<Option<Reader>> {
        if let Some(damage) = self.damage.take() {
            return Err(explain(Compression::Zstd, damage));
        }
        self.decode_ahead();
        let Some(next) = self.ahead.pop_front() else {
            let Some(file) = self.file.take() else { return Ok(None) };
            let rest = Cursor::new(std::mem::take(&mut self.stored)).chain(file);
            return streamed(Compression::Zstd, Box::new(rest)).map(Some);
        };
        let group = next.recv().map_err(io::Error::other)?;
        let text = Cursor::new(group.text);
        match group.rest {
            Ok(frames) if frames.is_empty() => {}
            Ok(frames) => {
                let rest = streamed(Compression::Zstd, Box::new(Cursor::new(frames)))?;
                return Ok(Some(Box::new(text.chain(rest))));
            }
            Err(damage) => self.damage = Some(damage),
        }
        Ok(Some(Box::new(text)))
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
        for group in &self.ahead {
            let _ = group.recv();
        }
    }
}
