//! Bytes in: a file is mapped if it can be, and anything else is streamed.

mod decode;
mod mapping;
mod source;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use mapping::{Mapping, survive_truncation};
pub(crate) use source::{Source, Text};

use crate::Error;
use crate::diagnostic::push_escaped;

/// Files up to this size are read, which is cheaper than mapping them.
const SMALL_FILE: u64 = 32 << 10;

/// Scenarios to be solved: plain text, UTF-16, gzip or zstd, recognised by content.
pub struct Input {
    name: String,
    origin: Origin,
}

enum Origin {
    File { file: File, map: bool },
    Reader(Box<dyn Read + Send>),
}

impl Input {
    /// Opens a file, which will be memory-mapped if it is large, plain text.
    ///
    /// The file must not shrink during the run: the system answers that with `SIGBUS`. If it might, use
    /// [`Input::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = display_name(path.as_ref());
        match File::open(path) {
            Ok(file) => Ok(Self { name, origin: Origin::File { file, map: true } }),
            Err(source) => Err(Error::Read { name, source }),
        }
    }

    /// Streams from a reader. `name` stands for it in messages.
    pub fn from_reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), origin: Origin::Reader(Box::new(reader)) }
    }

    /// Reads text that is already in memory. `name` stands for it in messages.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::from_reader(name, io::Cursor::new(bytes.into()))
    }

    /// Standard input, which is mapped like any file if it is one.
    pub(crate) fn stdin() -> Result<Self, Error> {
        let name = String::from("<stdin>");
        match io::stdin().as_fd().try_clone_to_owned() {
            Ok(descriptor) => Ok(Self { name, origin: Origin::File { file: descriptor.into(), map: true } }),
            Err(source) => Err(Error::Read { name, source }),
        }
    }

    pub(crate) fn never_mapped(mut self) -> Self {
        if let Origin::File { map, .. } = &mut self.origin {
            *map = false;
        }
        self
    }

    /// The length of the text once it is decoded. That takes a pass over a compressed or UTF-16 file.
    pub(crate) fn text_length(self) -> Result<u64, Error> {
        let name = self.name.clone();
        let measure = || match self.origin {
            Origin::File { file, .. } if file.metadata()?.is_file() => {
                let length = file.metadata()?.len();
                let mut decoded = decode::decode(Box::new(file))?;
                if decoded.is_plain { Ok(length) } else { io::copy(&mut decoded.reader, &mut io::sink()) }
            }
            _ => Err(io::Error::other("its length is needed, and only a regular file has one")),
        };
        measure().map_err(|source| Error::Read { name, source })
    }

    /// The decoded text as a plain reader, with the input's name.
    pub(crate) fn into_reader(self) -> Result<(String, Box<dyn Read + Send>), Error> {
        let raw = match self.origin {
            Origin::File { file, .. } => Box::new(file),
            Origin::Reader(reader) => reader,
        };
        match decode::decode(raw) {
            Ok(decoded) => Ok((self.name, decoded.reader)),
            Err(source) => Err(Error::Read { name: self.name, source }),
        }
    }

    pub(crate) fn start(self) -> Result<(String, Source), Error> {
        let source = match self.origin {
            Origin::File { file, map } => file_source(file, map),
            Origin::Reader(reader) => stream_source(reader, None),
        };
        match source {
            Ok(source) => Ok((self.name, source)),
            Err(source) => Err(Error::Read { name: self.name, source }),
        }
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A path as it appears in messages.
pub(crate) fn display_name(path: &Path) -> String {
    let mut name = String::new();
    push_escaped(&mut name, path.as_os_str().as_encoded_bytes(), usize::MAX);
    name
}

/// Whether a regular file holds its text as it is.
pub(crate) fn is_plain_file(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).is_ok() && decode::is_plain(&start)
}

fn file_source(mut file: File, map: bool) -> io::Result<Source> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        // A larger pipe means fewer wake-ups. Anything that is not a pipe refuses, which is fine.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        return stream_source(Box::new(file), None);
    }
    // Inherited standard input may have been read in part already.
    if map
        && metadata.len() > SMALL_FILE
        && file.stream_position()? == 0
        && let Ok(mapping) = Mapping::new(&file)
        && decode::is_plain(mapping.bytes())
    {
        return Ok(Source::mapped(mapping));
    }
    stream_source(Box::new(file), Some(metadata.len()))
}

fn stream_source(raw: Box<dyn Read + Send>, size: Option<u64>) -> io::Result<Source> {
    let consumed = Arc::new(AtomicU64::new(0));
    let decoded = decode::decode(Box::new(Metered { raw, consumed: Arc::clone(&consumed) }))?;
    Ok(Source::streamed(decoded, size, consumed))
}

/// Counts stored bytes, which is what progress through an archive is measured in.
struct Metered {
    raw: Box<dyn Read + Send>,
    consumed: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer)?;
        self.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
