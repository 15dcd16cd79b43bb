//! The one writer of files. It knows a run's inputs and its other outputs, so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ahash::AHashSet;

use super::exit::Outcome;
use super::options::is_stdin;
use crate::error::Error;
use crate::input::display_name;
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
            return Some(
                stdout_file().ok().as_ref().and_then(FileIdentity::of_file).map_or(Self::Stdout, Self::File),
            );
        };
        if path.exists() {
            return FileIdentity::of_path(path).map(Self::File);
        }
        let target = std::path::absolute(final_target(path)).ok()?;
        let in_real_folder = || Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
        Some(Self::New(in_real_folder().unwrap_or(target)))
    }
}

/// The files of one run. Every output is claimed here before anything is written.
pub(super) struct Outputs {
    inputs: AHashSet<Place>,
    claimed: AHashSet<Place>,
}

impl Outputs {
    /// `-` among the inputs is standard input.
    pub fn beside(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().filter_map(|path| Place::of_input(path.as_ref())).collect();
        Self { inputs, claimed: AHashSet::new() }
    }

    /// Refuses an output that is an input or another output. `None` and `-` mean standard output.
    pub fn claim(&mut self, path: Option<&Path>) -> Result<Target, Error> {
        let path = path.filter(|path| !is_stdin(path));
        let name = || path.map_or("standard output".into(), display_name);
        match Place::of_output(path) {
            Some(place) if self.inputs.contains(&place) => {
                Err(Error::Invalid(format!("{} is an input too, so it is not overwritten", name())))
            }
            Some(place) if !self.claimed.insert(place.clone()) => {
                Err(Error::Invalid(format!("{} is given for two outputs", name())))
            }
            _ => Ok(Target(path.map(PathBuf::from))),
        }
    }

    pub fn open(&mut self, path: Option<&Path>) -> Result<Output, Error> {
        self.claim(path)?.open()
    }

    /// Opens an output that exists only if the user names it.
    pub fn open_optional(&mut self, path: Option<&Path>) -> Result<Option<Output>, Error> {
        path.map(|path| self.open(Some(path))).transpose()
    }

    /// Claims a folder for files whose names we choose. `is_ours` tells such a name, as a path within the folder of at most
    /// `depth` parts. Files that have one are from an earlier run, and only `force` lets them be replaced.
    pub fn folder(
        &self,
        path: &Path,
        force: bool,
        depth: usize,
        is_ours: &dyn Fn(&str) -> bool,
    ) -> Result<Folder, Error> {
        let names = if path.is_dir() { names_in(path, depth)? } else { Vec::new() };
        let earlier: Vec<_> = names.iter().filter(|name| is_ours(name)).map(|name| path.join(name)).collect();
        let is_in_use = |place: Place| self.inputs.contains(&place) || self.claimed.contains(&place);
        if let Some(file) = earlier.iter().find(|file| Place::of_input(file).is_some_and(is_in_use)) {
            return Err(Error::Invalid(format!(
                "{} is a file of this run, so choose another folder",
                display_name(file)
            )));
        }
        if let Some(file) = earlier.first().filter(|_| !force) {
            return Err(Error::Invalid(format!(
                "{} holds files of an earlier run, such as {}; choose another folder, or replace them with --force",
                display_name(path),
                display_name(file)
            )));
        }
        Ok(Folder { path: path.into(), earlier })
    }
}

/// The paths within a folder of all that is no folder, sorted, with `/` between their parts. Links are not followed.
pub(super) fn names_in(folder: &Path, depth: usize) -> Result<Vec<String>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut names = Vec::new();
    for entry in entries.map_err(|source| Error::Read { name: display_name(folder), source })? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            names.push(name);
        } else if depth > 1 {
            names.extend(names_in(&entry.path(), depth - 1)?.iter().map(|inner| format!("{name}/{inner}")));
        }
    }
    names.sort();
    Ok(names)
}

/// An output that has been claimed, and can be opened later.
#[derive(Clone)]
pub(super) struct Target(Option<PathBuf>);

impl Target {
    pub fn open(&self) -> Result<Output, Error> {
        let (name, sink) = match &self.0 {
            Some(path) => (display_name(path), AtomicFile::create(path).map(Sink::File)),
            None => ("<stdout>".into(), stdout_file().map(Sink::Stdout)),
        };
        Ok(Output { sink: sink.map_err(|error| named(&name, error))?, name })
    }
}

/// A folder that has been claimed.
pub(super) struct Folder {
    path: PathBuf,
    /// The files of an earlier run. They go only when this run has something to write, or has ended well.
    earlier: Vec<PathBuf>,
}

impl Folder {
    pub fn open(&mut self, name: &str) -> Result<Output, Error> {
        self.clear()?;
        let path = self.path.join(name);
        create_folder(path.parent().unwrap_or(&self.path))?;
        Target(Some(path)).open()
    }

    /// Many small files would spend all their time waiting for the disk, so this does not wait.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut output = self.open(name)?;
        output.write(bytes)?;
        output.commit(false)
    }

    /// Removes the files of the earlier run.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.earlier
            .drain(..)
            .try_for_each(|path| fs::remove_file(&path).map_err(|error| named(&display_name(&path), error)))
    }
}

/// Standard output, or a file that is replaced only when its contents are complete.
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

    pub fn write_whole(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write(bytes)?;
        self.commit(true)
    }
}

pub(super) fn create_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::Invalid(format!("cannot create {}: {error}", display_name(folder))))
}

/// Saves `STEM-N.EXTENSION` for each file, under the first number that is free for all. Returns their paths.
pub(super) fn save_numbered(
    folder: &Path,
    stem: &str,
    files: &[(&str, &[u8])],
) -> Result<Vec<PathBuf>, Error> {
    let save = || {
        fs::create_dir_all(folder)?;
        let mut number = 0;
        loop {
            number += 1;
            let paths: Vec<_> = files
                .iter()
                .map(|(extension, _)| folder.join(format!("{stem}-{number}.{extension}")))
                .collect();
            if paths.iter().any(|path| path.symlink_metadata().is_ok()) {
                continue;
            }
            // Creating the first file claims the number, also against another run at the same moment.
            match paths
                .iter()
                .zip(files)
                .try_for_each(|(path, (_, bytes))| File::create_new(path)?.write_all(bytes))
            {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                saved => return saved.map(|()| paths),
            }
        }
    };
    save().map_err(|error: io::Error| {
        Error::Invalid(format!("cannot save in {}: {error}", display_name(folder)))
    })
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
    Ok(print_unless_closed(text).map(|()| code)?)
}

pub(super) fn print_unless_closed(text: &str) -> Result<(), Error> {
    match print(text) {
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Refuses to write SVG under the name of another kind of picture.
pub(super) fn refuse_other_image(path: Option<&Path>) -> Result<(), Error> {
    let has_ending = |path: &&Path| {
        let ending = path.extension().unwrap_or_default();
        ["png", "jpg", "jpeg", "gif", "webp", "pdf"].iter().any(|other| ending.eq_ignore_ascii_case(other))
    };
    path.filter(has_ending).map_or(Ok(()), |path| {
        Err(Error::Invalid(format!(
            "the picture is SVG, so give {} a name that ends in .svg",
            display_name(path)
        )))
    })
}
