//! Cuts a source into chunks. It jumps ahead by a chunk's length and looks only at the lines there.

use std::io;
use std::time::{Duration, Instant};

use crate::input::{Source, Text};
use crate::puzzle::{Cut, Puzzle};

/// The most text that may pass without a place to cut. It bounds what garbage on a pipe can cost.
pub(super) const MAX_SPAN: usize = 8 << 20;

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

pub(super) struct Cutter<P: Puzzle> {
    pub source: Source,
    pub layout: P::Layout,
    pub chunk_bytes: usize,
    pub strict: bool,
    pub inside: bool,
    pub finished: bool,
}

/// The text without Ctrl-Z or NUL padding at its end. Anywhere else those bytes are damage.
pub(super) fn unpadded(text: &[u8]) -> &[u8] {
    let is_padding = |byte: &u8| matches!(byte, 0 | 0x1A);
    let tail =
        text.iter().rposition(|byte| !is_padding(byte) && !byte.is_ascii_whitespace()).map_or(0, |at| at + 1);
    &text[..text[tail..].iter().position(is_padding).map_or(text.len(), |at| tail + at)]
}

impl<P: Puzzle> Cutter<P> {
    /// The first cut beyond a chunk's length or, if the text has none, the last one before it.
    fn find_cut(&self, text: &[u8]) -> Option<Cut> {
        let mut from = self.chunk_bytes.min(text.len()).max(1);
        if let Some(cut) = P::next_cut(self.layout, text, from) {
            return Some(cut);
        }
        let mut step = 256;
        let mut cut = loop {
            if from == 1 {
                return None;
            }
            (from, step) = (from.saturating_sub(step).max(1), step * 4);
            if let Some(cut) = P::next_cut(self.layout, text, from) {
                break cut;
            }
        };
        while let Some(later) = P::next_cut(self.layout, &text[cut.at..], 1) {
            cut = Cut { at: cut.at + later.at, ..later };
        }
        Some(cut)
    }

    /// The length of the next chunk and what follows it, unless more text is needed to tell.
    fn measure(&mut self) -> Option<(usize, End)> {
        let window = self.source.window();
        let is_overfull = window.len() > MAX_SPAN;
        let text = if is_overfull { &window[..MAX_SPAN] } else { window };
        // What looks like padding may be the end of the input, so it must not be cut into.
        let text = if is_overfull || self.strict { text } else { unpadded(text) };
        let is_last = !is_overfull && self.source.is_exhausted() && !self.source.has_failed();
        if (!is_last || text.len() > self.chunk_bytes)
            && let Some(cut) = self.find_cut(text)
        {
            Some((cut.at, End::Cut { inside: cut.inside }))
        } else if is_last {
            Some((text.len(), End::Input))
        } else if is_overfull {
            Some((text.len(), End::Overlong))
        } else {
            // The scenario that the failure interrupted is dropped.
            self.source.take_failure().map(|error| (0, End::Failure(error)))
        }
    }
}

impl<P: Puzzle> Iterator for Cutter<P> {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        let mut cutting = Duration::ZERO;
        while !self.finished {
            let started = Instant::now();
            let measured = self.measure();
            cutting += started.elapsed();
            let Some((length, end)) = measured else {
                self.source.grow(self.chunk_bytes);
                continue;
            };
            let starts_inside = std::mem::replace(&mut self.inside, matches!(end, End::Cut { inside: true }));
            self.finished = !matches!(end, End::Cut { .. });
            let offset = self.source.offset();
            let text = self.source.take(length);
            return Some(Chunk {
                text,
                offset,
                starts_inside,
                end,
                progress: self.source.progress(),
                cutting,
            });
        }
        None
    }
}
