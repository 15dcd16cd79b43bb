//! Compresses an output on all threads.
//!
//! The text is cut into pieces of a fixed length, so the file does not depend on the threads. In
//! zstd each piece is a frame, which lets a reader decode them in parallel. In gzip they form one
//! member, because common readers stop after the first.

use std::io::{self, Write};
use std::sync::Arc;

use flate2::Crc;
use flate2::write::DeflateEncoder;

use crate::input::Compression;
use crate::parallel::{OrderedQueue, Pool, Weighed};

const PIECE_BYTES: usize = 1 << 20;
const PIECES_PER_THREAD: usize = 2;

/// Deflate, with no name, no time and no system.
const GZIP_HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 255];
/// An empty block that is marked as the last.
const LAST_DEFLATE_BLOCK: [u8; 2] = [3, 0];
/// Higher levels search long chains of matches, which the few symbols of a maze make very slow.
const GZIP_LEVEL: u32 = 3;

struct Piece {
    stored: Vec<u8>,
    /// The checksum of its text, for gzip.
    crc: Crc,
}

fn compress(compression: Compression, text: &[u8]) -> io::Result<Piece> {
    let mut crc = Crc::new();
    let stored = match compression {
        Compression::Gzip => {
            crc.update(text);
            let mut encoder = DeflateEncoder::new(Vec::new(), flate2::Compression::new(GZIP_LEVEL));
            encoder.write_all(text)?;
            // A flush ends on a whole byte and marks no block as the last, so another piece can
            // follow.
            encoder.flush()?;
            std::mem::take(encoder.get_mut())
        }
        Compression::Zstd => {
            let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
            compressor.include_checksum(true)?;
            compressor.compress(text)?
        }
    };
    Ok(Piece { stored, crc })
}

pub(super) struct Archiver {
    compression: Compression,
    /// The text of the next piece. It is sent off only when more text follows, so even an empty
    /// output has one piece.
    text: Vec<u8>,
    pieces: OrderedQueue<io::Result<Piece>>,
    /// What must still be written before the first piece.
    header: &'static [u8],
    /// The checksum of the pieces that have been written.
    crc: Crc,
}

impl Archiver {
    pub fn new(compression: Compression, pool: &Arc<Pool>) -> Self {
        let header = match compression {
            Compression::Gzip => &GZIP_HEADER[..],
            Compression::Zstd => &[],
        };
        let pieces = OrderedQueue::new(pool, PIECES_PER_THREAD);
        Self { compression, text: Vec::new(), pieces, header, crc: Crc::new() }
    }

    pub fn write(&mut self, mut text: &[u8], file: &mut dyn Write) -> io::Result<()> {
        while self.text.len() + text.len() > PIECE_BYTES {
            let (end_of_piece, rest) = text.split_at(PIECE_BYTES - self.text.len());
            self.text.extend_from_slice(end_of_piece);
            text = rest;
            self.send_piece();
            while let Some(piece) = self.pieces.pop_until_room().map_err(io::Error::other)? {
                self.write_piece(&piece?, file)?;
            }
        }
        self.text.extend_from_slice(text);
        Ok(())
    }

    pub fn finish(mut self, file: &mut dyn Write) -> io::Result<()> {
        let last = compress(self.compression, &self.text)?;
        while let Some(piece) = self.pieces.pop().map_err(io::Error::other)? {
            self.write_piece(&piece?, file)?;
        }
        self.write_piece(&last, file)?;
        if let Compression::Gzip = self.compression {
            file.write_all(&LAST_DEFLATE_BLOCK)?;
            file.write_all(&self.crc.sum().to_le_bytes())?;
            file.write_all(&self.crc.amount().to_le_bytes())?;
        }
        Ok(())
    }

    fn send_piece(&mut self) {
        let compression = self.compression;
        let text = std::mem::replace(&mut self.text, Vec::with_capacity(PIECE_BYTES));
        self.pieces
            .push(move || Weighed { result: compress(compression, &text), bytes: PIECE_BYTES });
    }

    fn write_piece(&mut self, piece: &Piece, file: &mut dyn Write) -> io::Result<()> {
        self.crc.combine(&piece.crc);
        file.write_all(std::mem::take(&mut self.header))?;
        file.write_all(&piece.stored)
    }
}
