//! Where results go: standard output, or a file that is replaced only when they are complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use ahash::AHashSet;

use super::exit::{Failure, Outcome};
use super::options::is_stdin;
use crate::error::Error;
use crate::input::display_name;
use crate::sys::{AtomicFile, FileIdentity, stdin_file, stdout_file};

pub(super) struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    /// Unbuffered: results come in large pieces already.
    Stdout(File),
    File(AtomicFile),
}

impl Output {
    /// `None` and `-` mean standard output.
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let (name, sink) = match path.filter(|path| !is_stdin(path)) {
            Some(path) => (display_name(path), AtomicFile::create(path).map(Sink::File)),
            None => ("<stdout>".into(), stdout_file().map(Sink::Stdout)),
        };
        Ok(Self { sink: sink.map_err(|error| named(&name, error))?, name })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.sink {
            Sink::Stdout(stream) => stream.write_all(bytes),
            Sink::File(file) => file.write_all(bytes),
        }
        .map_err(|error| named(&self.name, error))
    }

    /// Puts a file in place; see [`AtomicFile::commit`].
    pub fn commit(self, durably: bool) -> Result<(), Error> {
        match self.sink {
            Sink::Stdout(_) => Ok(()),
            Sink::File(file) => file.commit(durably).map_err(|error| named(&self.name, error)),
        }
    }

    pub fn write_whole(path: Option<&Path>, bytes: &[u8]) -> Result<(), Error> {
        let mut output = Self::open(path)?;
        output.write(bytes)?;
        output.commit(true)
    }
}

pub(super) fn create_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::Invalid(format!("cannot create {}: {error}", display_name(folder))))
}

/// Writes one of many files in a folder. Those would spend all their time waiting for the disk, so it does not.
pub(super) fn write_in_folder(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), Error> {
    let path = folder.join(name);
    create_folder(path.parent().unwrap_or(folder))?;
    let mut output = Output::open(Some(&path))?;
    output.write(bytes)?;
    output.commit(false)
}

fn named(name: &str, error: io::Error) -> Error {
    Error::Write(io::Error::new(error.kind(), format!("{name}: {error}")))
}

/// Prints text, with its colours only where they are wanted.
pub(super) fn print(text: &str) -> Result<(), Error> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| named("<stdout>", error))
}

/// Prints a verdict and returns its exit code, which a closed pipe must not turn into success.
pub(super) fn print_verdict(text: &str, code: u8) -> Outcome {
    match print(text) {
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(code),
        other => Ok(other.map(|()| code)?),
    }
}

/// Refuses an output that is one of the inputs, under any name. `-` is standard input or output.
pub(super) fn refuse_overwriting<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let identify = |path: &Path, stream: fn() -> io::Result<File>| {
        if is_stdin(path) { FileIdentity::of_file(&stream().ok()?) } else { FileIdentity::of_path(path) }
    };
    let inputs: AHashSet<_> = inputs.into_iter().filter_map(|path| identify(path, stdin_file)).collect();
    match outputs
        .into_iter()
        .find(|path| identify(path, stdout_file).is_some_and(|output| inputs.contains(&output)))
    {
        Some(path) if is_stdin(path) => Err(Failure::Message("standard output is an input file too".into())),
        Some(path) => Err(Failure::Message(format!("the output {} is an input too", display_name(path)))),
        None => Ok(()),
    }
}

/// Refuses outputs that would be one file.
pub(super) fn refuse_sharing<'a>(outputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Failure> {
    let mut seen = ahash::AHashSet::new();
    for path in outputs.into_iter().filter(|path| path.metadata().map_or(true, |metadata| metadata.is_file()))
    {
        let absolute = std::path::absolute(path)?;
        let in_real_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
        if !seen.insert(path.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute)) {
            return Err(Failure::Message(format!("{} is given for two outputs", display_name(path))));
        }
    }
    Ok(())
}

/// Refuses to write SVG under the name of another kind of picture.
pub(super) fn refuse_other_image(path: Option<&Path>) -> Result<(), Failure> {
    let has_ending = |path: &&Path| {
        let ending = path.extension().unwrap_or_default();
        ["png", "jpg", "jpeg", "gif", "webp", "pdf"].iter().any(|other| ending.eq_ignore_ascii_case(other))
    };
    path.filter(has_ending).map_or(Ok(()), |path| {
        Err(Failure::Message(format!(
            "the picture is SVG, so give {} a name that ends in .svg",
            display_name(path)
        )))
    })
}
