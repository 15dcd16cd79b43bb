//! Writes a set of files into a folder. A set that replaces an earlier one is complete before any old file goes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use ahash::AHashSet;

use super::output::{Output, Outputs, create_folder, named};
use crate::error::Error;
use crate::input::display_name;
use crate::sys::{TempFolder, without_interrupt};

/// The paths within a folder of all that is no folder, sorted, with `/` between their parts. Links are not followed.
pub(super) fn names_in(folder: &Path, depth: usize) -> Result<Vec<String>, Error> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut names = Vec::new();
    for entry in entries.map_err(|source| Error::Read { name: display_name(folder), source })? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            names.push(name);
        } else if depth > 1 {
            names.extend(
                names_in(&entry.path(), depth - 1)?.iter().map(|inner| format!("{name}/{inner}")),
            );
        }
    }
    names.sort();
    Ok(names)
}

pub(super) struct Folder {
    path: PathBuf,
    outputs: Outputs,
    force: bool,
    /// The files of an earlier run, which go when this one succeeds.
    earlier: AHashSet<String>,
    /// Where the new files wait, if they may replace any.
    staging: Option<TempFolder>,
}

impl Folder {
    /// `names` are those that this run is known to write or to remove. A file that has one is replaced only with `force`.
    pub fn claim(
        outputs: Outputs,
        path: &Path,
        force: bool,
        names: &[String],
    ) -> Result<Self, Error> {
        let mut folder =
            Self { path: path.into(), outputs, force, earlier: AHashSet::new(), staging: None };
        for name in names {
            if folder.check(name)? {
                folder.earlier.insert(name.clone());
            }
        }
        Ok(folder)
    }

    /// Refuses a name that this run may not write, and returns whether a file has it.
    fn check(&self, name: &str) -> Result<bool, Error> {
        let path = self.path.join(name);
        self.outputs
            .check_free(&path)
            .map_err(|error| Error::Invalid(format!("{error}; choose another folder")))?;
        match path.symlink_metadata() {
            Err(_) => Ok(false),
            Ok(found) if found.is_dir() => {
                Err(Error::Invalid(format!("{} is a folder", display_name(&path))))
            }
            Ok(_) if self.force => Ok(true),
            Ok(_) => Err(Error::Invalid(format!(
                "{} holds files of an earlier run, such as {}; choose another folder, or replace them with --force",
                display_name(&self.path),
                display_name(&path)
            ))),
        }
    }

    pub fn open(&mut self, name: &str) -> Result<Output, Error> {
        self.check(name)?;
        if self.force && self.staging.is_none() {
            create_folder(&self.path)?;
            let staging = TempFolder::create_in(&self.path, ".throughway-");
            self.staging = Some(staging.map_err(|error| named(&display_name(&self.path), error))?);
        }
        let path = self.staging.as_ref().map_or(&*self.path, TempFolder::path).join(name);
        create_folder(path.parent().unwrap_or(&self.path))?;
        Ok(self.outputs.target(Some(path)).open()?.shown_as(display_name(&self.path.join(name))))
    }

    /// Many small files would spend all their time waiting for the disk, so this does not wait.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut output = self.open(name)?;
        output.write(bytes)?;
        output.commit(false)
    }

    /// Moves the new files into place, and then removes the rest of the earlier run's.
    pub fn commit(mut self) -> Result<(), Error> {
        let mut moves = Vec::new();
        if let Some(staging) = &self.staging {
            for name in names_in(staging.path(), usize::MAX)? {
                let target = self.path.join(&name);
                create_folder(target.parent().unwrap_or(&self.path))?;
                moves.push((staging.path().join(&name), target));
                self.earlier.remove(&name);
            }
        }
        without_interrupt(|| {
            for (staged, target) in &moves {
                fs::rename(staged, target).map_err(|error| named(&display_name(target), error))?;
            }
            for path in self.earlier.iter().map(|name| self.path.join(name)) {
                fs::remove_file(&path).map_err(|error| named(&display_name(&path), error))?;
            }
            Ok(())
        })
    }
}
