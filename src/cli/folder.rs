//! Writes a set of files into a folder. A set that replaces an earlier one is complete before any
//! old file goes.

use std::ffi::OsString;
use std::fs;

use std::path::{Path, PathBuf};

use ahash::{AHashMap, AHashSet};

use super::output::{Output, Outputs, create_folder, named};
use crate::error::Error;
use crate::input::display_name;
use crate::sys::{TempFolder, contents, copy_access, without_interrupt};

/// The paths within a folder of all that is no folder, sorted, with `/` between their parts. Links
/// are not followed.
pub(super) fn names_in(folder: &Path, depth: usize) -> Result<Vec<String>, Error> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut names = Vec::new();
    for entry in contents(folder).max_depth(depth) {
        let entry = entry
            .map_err(|error| Error::Read { name: display_name(folder), source: error.into() })?;
        if !entry.file_type().is_dir() {
            let parts: Vec<_> =
                entry.relative_path().iter().map(|part| part.to_string_lossy()).collect();
            names.push(parts.join("/"));
        }
    }
    names.sort();
    Ok(names)
}

/// Refuses a folder that can be neither written nor made, and changes nothing.
fn check_writable(folder: &Path) -> Result<(), Error> {
    let refusal =
        |error| Error::Invalid(format!("cannot write into {}: {error}", display_name(folder)));
    let whole = std::path::absolute(folder).map_err(refusal)?;
    let nearest = whole.ancestors().find(|path| path.symlink_metadata().is_ok());
    // The full error names the temporary file, which means nothing to the user.
    tempfile::tempfile_in(nearest.unwrap_or(&whole))
        .map(drop)
        .map_err(|error| refusal(error.kind().into()))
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
    /// `names` are those that this run is known to write or to remove. A file that has one is
    /// replaced only with `force`.
    pub fn claim(
        outputs: Outputs,
        path: &Path,
        force: bool,
        names: &[String],
    ) -> Result<Self, Error> {
        check_writable(path)?;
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
                "{} holds files of an earlier run, such as {}; choose another folder, or replace \
                 them with --force",
                display_name(&self.path),
                display_name(&path)
            ))),
        }
    }

    pub fn open(&mut self, name: &str) -> Result<Output, Error> {
        self.check(name)?;
        if self.force && self.staging.is_none() {
            create_folder(&self.path)?;
            let staging = TempFolder::create_in(&self.path);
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

    /// For each extension, the first earlier file that has it.
    fn earlier_by_extension(&self) -> AHashMap<Option<OsString>, PathBuf> {
        let mut names: Vec<_> = self.earlier.iter().collect();
        names.sort();
        let paths = names.into_iter().rev().map(|name| self.path.join(name));
        paths.map(|path| (path.extension().map(OsString::from), path)).collect()
    }

    /// Moves the new files into place, and then removes the rest of the earlier run's.
    pub fn commit(mut self) -> Result<(), Error> {
        let mut moves = Vec::new();
        if let Some(staging) = &self.staging {
            let by_extension = self.earlier_by_extension();
            for name in names_in(staging.path(), usize::MAX)? {
                let staged = staging.path().join(&name);
                let target = self.path.join(&name);
                create_folder(target.parent().unwrap_or(&self.path))?;
                // A private set stays private, also where the new one has other names.
                let like_it = by_extension.get(&target.extension().map(OsString::from));
                if let Some(old) =
                    [Some(&target), like_it].into_iter().flatten().find(|old| old.is_file())
                {
                    copy_access(old, &staged)
                        .map_err(|error| named(&display_name(&target), error))?;
                }
                moves.push((staged, target));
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
