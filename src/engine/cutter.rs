//! Cuts a source into chunks. It jumps ahead by a chunk's length and looks only at the lines there.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::slots::AnyTask;
use crate::input::{Source, Text, unpadded};

use crate::puzzle::Cut;

/// The most text that may pass without a place to cut. It bounds the memory that garbage on a pipe
/// takes.
pub(crate) const MAX_SPAN: usize = 8 << 20;

pub(super) struct Chunk {
    pub text: Text,
    /// Where the chunk starts in the input's text.
    pub offset: u64,
    pub starts_inside: bool,
    pub end: End,
    /// Stored bytes used up, including this chunk's.
    pub progress: u64,
    /// Time spent on finding the cut.
    pub cutting: Duration,
}

/// What follows a chunk.
pub(super) enum End {
    Cut {
        inside: bool,
    },
    Input,
    /// [`MAX_SPAN`] bytes had no place to cut.
    Overlong,
    Failure(io::Error),
}

/// What the cutter yields.
pub(super) enum Feed {
    Chunk(Chunk),
    /// Asks that all earlier chunks be written first, because getting the next one may block.
    Barrier,
}

pub(super) struct Cutter {
    source: Source,
    task: Arc<dyn AnyTask>,
    chunk_bytes: usize,
    strict: bool,
    inside: bool,
    finished: bool,
    /// Whether a chunk has been yielded since the last barrier.
    has_chunks_in_flight: bool,
}

impl Cutter {
    pub fn new(source: Source, task: Arc<dyn AnyTask>, chunk_bytes: usize, strict: bool) -> Self {
        let chunk_bytes = chunk_bytes.clamp(1, MAX_SPAN / 2);
        Self {
            source,
            task,
            chunk_bytes,
            strict,
            inside: false,
            finished: false,
            has_chunks_in_flight: false,
        }
    }

    /// The first cut beyond a chunk's length or, if the text has none, the last one before it.
    fn find_cut(&self, text: &[u8]) -> Option<Cut> {
        let mut from = self.chunk_bytes.min(text.len()).max(1);
        if let Some(cut) = self.task.next_cut(text, from) {
            return Some(cut);
        }
        let mut step = 256;
        let mut cut = loop {
            if from == 1 {
                return None;
            }
            from = from.saturating_sub(step).max(1);
            step *= 4;
            if let Some(cut) = self.task.next_cut(text, from) {
                break cut;
            }
        };
        while let Some(later) = self.task.next_cut(&text[cut.at..], 1) {
            cut = Cut { at: cut.at + later.at, ..later };
        }
        Some(cut)
    }

    /// The length of the next chunk and what follows it, unless more text is needed to tell.
    fn measure(&mut self) -> Option<(usize, End)> {
        let window = self.source.window();
        let is_over_limit = window.len() > MAX_SPAN;
        let text = if is_over_limit { &window[..MAX_SPAN] } else { window };
        // What looks like padding may be the end of the input, so it must not be cut into.
        let text = if is_over_limit || self.strict { text } else { unpadded(text) };
        let is_last = !is_over_limit && self.source.is_exhausted() && !self.source.has_failed();
        if (!is_last || text.len() > self.chunk_bytes)
            && let Some(cut) = self.find_cut(text)
        {
            Some((cut.at, End::Cut { inside: cut.inside }))
        } else if is_last {
            Some((text.len(), End::Input))
        } else if is_over_limit {
            Some((text.len(), End::Overlong))
        } else {
            // The scenario that the failure interrupted is dropped.
            self.source.take_failure().map(|error| (0, End::Failure(error)))
        }
    }
}

impl Iterator for Cutter {
    type Item = Feed;

    fn next(&mut self) -> Option<Feed> {
        let mut cutting = Duration::ZERO;
        while !self.finished {
            let started = Instant::now();
            let measured = self.measure();
            cutting += started.elapsed();
            let Some((length, end)) = measured else {
                if self.source.may_block() && std::mem::take(&mut self.has_chunks_in_flight) {
                    return Some(Feed::Barrier);
                }
                self.source.grow(self.chunk_bytes, self.has_chunks_in_flight);
                continue;
            };
            let starts_inside =
                std::mem::replace(&mut self.inside, matches!(end, End::Cut { inside: true }));
            self.finished = !matches!(end, End::Cut { .. });
            let offset = self.source.offset();
            let text = self.source.take(length);
            self.has_chunks_in_flight = true;
            let progress = self.source.progress();
            return Some(Feed::Chunk(Chunk {
                text,
                offset,
                starts_inside,
                end,
                progress,
                cutting,
            }));
        }
        None
    }
}
