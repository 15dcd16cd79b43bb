//! Compresses an output on all threads, in pieces that can be decoded on their own.
//!
//! A piece is a fixed number of bytes of text, so the file does not depend on the threads.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;

use crossbeam_channel::{Receiver, bounded};

use crate::input::Compression;
use crate::parallel::Pool;

const PIECE_BYTES: usize = 1 << 20;

/// One gzip member or one zstd frame, with a checksum.
fn compress(compression: Compression, text: &[u8]) -> io::Result<Vec<u8>> {
    match compression {
        Compression::Gzip => {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
            encoder.write_all(text)?;
            encoder.finish()
        }
        Compression::Zstd => {
            let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
            compressor.include_checksum(true)?;
            compressor.compress(text)
        }
    }
}

pub(super) struct Archiver {
    compression: Compression,
    pool: Arc<Pool>,
    /// The text of the next piece. It is sent off only when more text follows, so even an empty output has one piece.
    text: Vec<u8>,
    in_flight: VecDeque<Receiver<io::Result<Vec<u8>>>>,
}

impl Archiver {
    pub fn new(compression: Compression, pool: Arc<Pool>) -> Self {
        Self { compression, pool, text: Vec::new(), in_flight: VecDeque::new() }
    }

    pub fn write(&mut self, mut text: &[u8], file: &mut dyn Write) -> io::Result<()> {
        while let Some((end, rest @ [_, ..])) = text.split_at_checked(PIECE_BYTES - self.text.len())
        {
            self.text.extend_from_slice(end);
            text = rest;
            self.send_piece();
            self.write_pieces(2 * self.pool.threads(), file)?;
        }
        self.text.extend_from_slice(text);
        Ok(())
    }

    pub fn finish(mut self, file: &mut dyn Write) -> io::Result<()> {
        let last = compress(self.compression, &self.text)?;
        self.write_pieces(0, file)?;
        file.write_all(&last)
    }

    fn send_piece(&mut self) {
        let compression = self.compression;
        let text = std::mem::replace(&mut self.text, Vec::with_capacity(PIECE_BYTES));
        let (deliver, piece) = bounded(1);
        let job = move || _ = deliver.send(compress(compression, &text));
        match self.pool.workers() {
            Some(workers) => (workers.spawn)(Box::new(job)),
            None => job(),
        }
        self.in_flight.push_back(piece);
    }

    /// Waits for the oldest pieces and writes them, until this many are left.
    fn write_pieces(&mut self, left: usize, file: &mut dyn Write) -> io::Result<()> {
        for piece in self.in_flight.drain(..self.in_flight.len().saturating_sub(left)) {
            file.write_all(&piece.recv().map_err(io::Error::other)??)?;
        }
        Ok(())
    }
}
