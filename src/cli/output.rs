//! The one writer of files. It knows a run's inputs and its other outputs, so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ahash::AHashSet;

use super::archive::Archiver;
use super::exit::Outcome;
use super::options::is_stdin;
use crate::api::Solver;
use crate::error::Error;
use crate::input::{Compression, display_name, names_other_archive};
use crate::parallel::Pool;
use crate::sys::{AtomicFile, FileIdentity, final_target, stdin_file, stdout_file};

/// Where a path leads, under any of its names.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    File(FileIdentity),
    /// A file that does not exist yet, by its real folder and its name.
    New(PathBuf),
    /// Standard output, where that is no regular file.
    Stdout,
}

impl Place {
    fn of_input(path: &Path) -> Option<Self> {
        let identity = if is_stdin(path) {
            FileIdentity::of_file(&stdin_file().ok()?)
        } else {
            FileIdentity::of_path(path)
        };
        identity.map(Self::File)
    }

    /// `None` for a device or a pipe, which any number of outputs may share.
    fn of_output(path: Option<&Path>) -> Option<Self> {
        let Some(path) = path else {
            let identity = stdout_file().ok().and_then(|file| FileIdentity::of_file(&file));
            return Some(identity.map_or(Self::Stdout, Self::File));
        };
        if path.exists() {
            return FileIdentity::of_path(path).map(Self::File);
        }
        let target = std::path::absolute(final_target(path)).ok()?;
        let in_real_folder =
            || Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
        Some(Self::New(in_real_folder().unwrap_or(target)))
    }
}

/// The files of one run. Every output is claimed here before anything is written.
pub(super) struct Outputs {
    inputs: AHashSet<Place>,
    claimed: AHashSet<Place>,
    /// The threads that compress.
    pool: Arc<Pool>,
}

impl Outputs {
    /// `-` among the inputs is standard input.
    pub fn beside(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().filter_map(|path| Place::of_input(path.as_ref())).collect();
        Self { inputs, claimed: AHashSet::new(), pool: Arc::clone(Pool::serial()) }
    }

    /// Compresses archives on a solver's threads, and not on the calling one.
    pub fn compressing_with(self, solver: &Solver) -> Self {
        Self { pool: Arc::clone(solver.shared_pool()), ..self }
    }

    /// Refuses an output that is an input or another output, and returns its place.
    fn check(&self, path: Option<&Path>) -> Result<Option<Place>, Error> {
        let name = || path.map_or("standard output".into(), display_name);
        if path.is_some_and(names_other_archive) {
            return Err(Error::Invalid(format!(
                "cannot write the kind of archive that {} names; end the name in .gz or .zst alone",
                name()
            )));
        }
        match Place::of_output(path) {
            Some(place) if self.inputs.contains(&place) => {
                Err(Error::Invalid(format!("{} is an input too, so it is not overwritten", name())))
            }
            Some(place) if self.claimed.contains(&place) => {
                Err(Error::Invalid(format!("{} would be written by two outputs", name())))
            }
            place => Ok(place),
        }
    }

    /// Refuses a file that must be free for this run to write or to remove.
    pub fn check_free(&self, path: &Path) -> Result<(), Error> {
        self.check(Some(path)).map(drop)
    }

    /// Reserves an output. `None` and `-` mean standard output.
    pub fn claim(&mut self, path: Option<&Path>) -> Result<Target, Error> {
        let path = path.filter(|path| !is_stdin(path));
        self.claimed.extend(self.check(path)?);
        Ok(self.target(path.map(PathBuf::from)))
    }

    /// An output whose place the caller has checked.
    pub fn target(&self, path: Option<PathBuf>) -> Target {
        Target { path, pool: Arc::clone(&self.pool) }
    }

    pub fn open(&mut self, path: Option<&Path>) -> Result<Output, Error> {
        self.claim(path)?.open()
    }

    /// Opens an output that exists only if the user names it.
    pub fn open_optional(&mut self, path: Option<&Path>) -> Result<Option<Output>, Error> {
        path.map(|path| self.open(Some(path))).transpose()
    }
}

/// An output that has been claimed, and can be opened later.
#[derive(Clone)]
pub(super) struct Target {
    path: Option<PathBuf>,
    pool: Arc<Pool>,
}

impl Target {
    pub fn open(&self) -> Result<Output, Error> {
        let (name, sink) = match &self.path {
            Some(path) => (display_name(path), AtomicFile::create(path).map(Sink::File)),
            None => ("<stdout>".into(), stdout_file().map(Sink::Stdout)),
        };
        let compression = self.path.as_deref().and_then(Compression::of_name);
        let archiver = compression.map(|compression| Archiver::new(compression, &self.pool));
        Ok(Output { archiver, sink: sink.map_err(|error| named(&name, error))?, name })
    }
}

/// Standard output, or a file that is replaced only when its contents are complete.
pub(super) struct Output {
    name: String,
    sink: Sink,
    /// Present if the file's name is that of an archive.
    archiver: Option<Archiver>,
}

enum Sink {
    /// Unbuffered: results come in large pieces already.
    Stdout(File),
    File(AtomicFile),
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stream) => stream,
            Self::File(file) => file,
        }
    }
}

impl Output {
    /// The same output, called `name` in messages.
    pub fn shown_as(self, name: String) -> Self {
        Self { name, ..self }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.archiver {
            Some(archiver) => archiver.write(bytes, self.sink.writer()),
            None => self.sink.writer().write_all(bytes),
        }
        .map_err(|error| named(&self.name, error))
    }

    /// Puts a file in place; see [`AtomicFile::commit`].
    pub fn commit(mut self, durably: bool) -> Result<(), Error> {
        if let Some(archiver) = self.archiver {
            archiver.finish(self.sink.writer()).map_err(|error| named(&self.name, error))?;
        }
        match self.sink {
            Sink::Stdout(_) => Ok(()),
            Sink::File(file) => file.commit(durably).map_err(|error| named(&self.name, error)),
        }
    }

    pub fn write_whole(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write(bytes)?;
        self.commit(true)
    }
}

/// A closed pipe must not change a verdict, nor keep another output from being written.
pub(super) fn unless_closed(written: Result<(), Error>) -> Result<(), Error> {
    match written {
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub(super) fn create_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::Invalid(format!("cannot create {}: {error}", display_name(folder))))
}

/// Saves `STEM-N.EXTENSION` for each file, under the first number that is free for all. Returns
/// their paths.
pub(super) fn save_numbered(
    folder: &Path,
    stem: &str,
    files: &[(&str, &[u8])],
) -> Result<Vec<PathBuf>, Error> {
    let refusal = |error: io::Error| {
        Error::Invalid(format!("cannot save in {}: {error}", display_name(folder)))
    };
    fs::create_dir_all(folder).map_err(refusal)?;
    let mut number = 0;
    loop {
        number += 1;
        let path_of = |extension: &str| folder.join(format!("{stem}-{number}.{extension}"));
        let paths: Vec<_> = files.iter().map(|(extension, _)| path_of(extension)).collect();
        if paths.iter().any(|path| path.symlink_metadata().is_ok()) {
            continue;
        }
        // Creating the first file claims the number, also against another run at the same moment.
        let saved = files.iter().try_for_each(|(extension, bytes)| {
            File::create_new(path_of(extension))?.write_all(bytes)
        });
        match saved {
            Ok(()) => return Ok(paths),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(refusal(error)),
        }
    }
}

pub(super) fn named(name: &str, error: io::Error) -> Error {
    Error::Write(io::Error::new(error.kind(), format!("{name}: {error}")))
}

/// Prints text, with its colours only where they are wanted.
pub(super) fn print(text: &str) -> Result<(), Error> {
    // Stripping colours is slow, and most long texts have none.
    let mut stdout: Box<dyn Write> = if text.contains('\x1b') {
        Box::new(anstream::stdout().lock())
    } else {
        Box::new(io::stdout().lock())
    };
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(|error| named("<stdout>", error))
}

/// Prints a verdict and returns its exit code, which a closed pipe must not turn into success.
pub(super) fn print_verdict(text: &str, code: u8) -> Outcome {
    Ok(print_unless_closed(text).map(|()| code)?)
}

pub(super) fn print_unless_closed(text: &str) -> Result<(), Error> {
    unless_closed(print(text))
}

/// Refuses to write SVG under the name of another kind of picture.
pub(super) fn refuse_other_image(path: Option<&Path>) -> Result<(), Error> {
    let Some(path) = path else { return Ok(()) };
    let ending = path.extension().unwrap_or_default();
    let others = ["png", "jpg", "jpeg", "gif", "webp", "pdf"];
    if others.iter().any(|other| ending.eq_ignore_ascii_case(other)) {
        let name = display_name(path);
        return Err(Error::Invalid(format!(
            "the picture is SVG, so give {name} a name that ends in .svg"
        )));
    }
    Ok(())
}
