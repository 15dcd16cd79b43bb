//! Opens an input, as a memory map or as a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::archive::Reader;
use super::decode::{self, Decoded, FindWorkers};
use super::source::{Blocking, ReadStats, SMALL_FILE, Source};
use crate::error::Error;
use crate::sys::{Mapping, enlarge_pipe, is_address_space_limited, regular_file_length, truncated};
use crate::text::printable;

/// Scenarios to be solved: plain text, UTF-16, gzip or zstd, recognised by content.
pub struct Input {
    pub(crate) name: String,
    origin: Origin,
    is_verbatim: bool,
}

enum Origin {
    File { file: File, map: bool, if_pipe: Blocking },
    Reader(Box<dyn Read + Send>, Blocking),
}

impl Input {
    /// Opens a file, which will be read as a stream.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_file(display_name(path.as_ref()), File::open(path), false)
    }

    /// Opens a file, which will be memory-mapped if it is large, plain text. That saves a copy.
    ///
    /// If the file shrinks during the run, a Unix system ends the process with `SIGBUS`. Use
    /// [`Input::open`] unless you can rule that out.
    pub fn open_mapped(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_file(display_name(path.as_ref()), File::open(path), true)
    }

    /// Streams from a reader. `name` stands for it in messages.
    ///
    /// The reader is dropped before the call that takes this input returns.
    pub fn from_reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self {
            name: name.into(),
            origin: Origin::Reader(Box::new(reader), Blocking::Flush),
            is_verbatim: false,
        }
    }

    /// Reads text that is already in memory. `name` stands for it in messages.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes: Vec<u8> = bytes.into();
        let blocking = Blocking::Never(bytes.len() as u64);
        Self {
            name: name.into(),
            origin: Origin::Reader(Box::new(io::Cursor::new(bytes)), blocking),
            is_verbatim: false,
        }
    }

    pub(crate) fn from_file(
        name: String,
        file: io::Result<File>,
        map: bool,
    ) -> Result<Self, Error> {
        match file {
            Ok(file) => Ok(Self {
                name,
                origin: Origin::File { file, map, if_pipe: Blocking::Flush },
                is_verbatim: false,
            }),
            Err(source) => Err(Error::Read { name, source }),
        }
    }

    /// Lets a thread read a pipe ahead of the results; see [`Blocking::ReadAhead`].
    pub(crate) fn reading_ahead(mut self) -> Self {
        if let Origin::File { if_pipe, .. } = &mut self.origin {
            *if_pipe = Blocking::ReadAhead;
        }
        self
    }

    pub(crate) fn never_mapped(mut self) -> Self {
        if let Origin::File { map, .. } = &mut self.origin {
            *map = false;
        }
        self
    }

    /// If `is_verbatim`, archives and UTF-16 are not decoded.
    pub(crate) fn verbatim(self, is_verbatim: bool) -> Self {
        Self { is_verbatim, ..self }
    }

    /// The length of the text once it is decoded. That takes a pass over a compressed or UTF-16
    /// file.
    pub(crate) fn text_length(self) -> Result<u64, Error> {
        let measure = || match self.origin {
            Origin::File { file, .. } if file.metadata()?.is_file() => {
                let length = file.metadata()?.len();
                let mut decoded = decode::decode(Box::new(file), None)?;
                if decoded.is_plain {
                    Ok(length)
                } else {
                    io::copy(&mut decoded.reader, &mut io::sink())
                }
            }
            _ => Err(io::Error::other("it must be a regular file, because its length is needed")),
        };
        measure().map_err(|source| Error::Read { name: self.name, source })
    }

    /// The decoded text as a plain reader, with the input's name.
    pub(crate) fn into_reader(self) -> Result<(String, Box<dyn Read + Send>), Error> {
        let raw = match self.origin {
            Origin::File { file, .. } => Box::new(file),
            Origin::Reader(reader, _) => reader,
        };
        match decoded(raw, self.is_verbatim, None) {
            Ok(decoded) => Ok((self.name, decoded.reader)),
            Err(source) => Err(Error::Read { name: self.name, source }),
        }
    }

    /// `workers` gives the threads that may decode an archive.
    pub(crate) fn start(self, workers: FindWorkers) -> Result<(String, Source), Error> {
        let source = match self.origin {
            Origin::File { file, map, if_pipe } => {
                file_source(file, map, if_pipe, self.is_verbatim, workers)
            }
            Origin::Reader(reader, blocking) => {
                stream_source(reader, blocking, self.is_verbatim, workers)
            }
        };
        match source {
            Ok(source) => Ok((self.name, source)),
            Err(source) => Err(Error::Read { name: self.name, source }),
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A path as it appears in messages.
pub(crate) fn display_name(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

/// Whether a regular file is neither an archive nor UTF-16.
pub(crate) fn is_plain_file(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).is_ok()
        && decode::is_plain(&start)
}

fn decoded(raw: Reader, is_verbatim: bool, read_ahead: Option<FindWorkers>) -> io::Result<Decoded> {
    if is_verbatim { Ok(Decoded::verbatim(raw)) } else { decode::decode(raw, read_ahead) }
}

fn file_source(
    mut file: File,
    map: bool,
    if_pipe: Blocking,
    is_verbatim: bool,
    workers: FindWorkers,
) -> io::Result<Source> {
    let Some(length) = regular_file_length(&file) else {
        if if_pipe == Blocking::ReadAhead {
            enlarge_pipe(&file);
        }
        return stream_source(Box::new(file), if_pipe, is_verbatim, workers);
    };
    // Inherited standard input may have been read in part already.
    if map
        && length > SMALL_FILE
        && !is_address_space_limited()
        && file.stream_position()? == 0
        && let Ok(mapping) = Mapping::new(&file)
        && decode::is_plain(mapping.bytes())
    {
        return Ok(Source::mapped(mapping));
    }
    let unread = length.saturating_sub(file.stream_position()?);
    stream_source(
        Box::new(RegularFile { file, length, unread }),
        Blocking::Never(length),
        is_verbatim,
        workers,
    )
}

/// Turns the early end of a truncated file into an error.
struct RegularFile {
    file: File,
    length: u64,
    unread: u64,
}

impl Read for RegularFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.unread = self.unread.saturating_sub(count as u64);
        // Files of `/sys` end before their stated length, which stays the same.
        if count == 0 && self.unread > 0 && self.file.metadata()?.len() != self.length {
            return Err(truncated());
        }
        Ok(count)
    }
}

fn stream_source(
    raw: Reader,
    blocking: Blocking,
    is_verbatim: bool,
    workers: FindWorkers,
) -> io::Result<Source> {
    let stats = Arc::new(ReadStats::default());
    let counted = Box::new(CountingReader { raw, stats: Arc::clone(&stats) });
    // A small input is not worth starting threads for.
    let reads_ahead = matches!(blocking, Blocking::Never(length) if length > SMALL_FILE);
    let decoded = decoded(counted, is_verbatim, reads_ahead.then_some(workers))?;
    Ok(Source::streamed(decoded, blocking, stats))
}

/// Counts undecoded bytes, because progress through an archive is measured in those.
struct CountingReader {
    raw: Reader,
    stats: Arc<ReadStats>,
}

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer)?;
        self.stats.bytes.fetch_add(count as u64, Relaxed);
        self.stats.was_short.store(count < buffer.len(), Relaxed);
        Ok(count)
    }
}
