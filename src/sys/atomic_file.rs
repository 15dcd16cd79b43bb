//! An output file that appears whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::interrupt::cleanup;

/// Tells one regular file from another, under any of its names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileIdentity(u64, u64);

impl FileIdentity {
    pub fn of(metadata: &Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self(metadata.dev(), metadata.ino()))
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        Self::of(&File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
    }
}

/// New contents for a file. Until [`AtomicFile::commit`], the old ones stay.
pub(crate) struct AtomicFile {
    file: File,
    target: PathBuf,
    staging: Staging,
}

enum Staging {
    /// A device or a pipe, which is written as it is.
    Direct,
    /// A file with no name yet, which even a killed process cannot leave behind.
    #[cfg(target_os = "linux")]
    Unnamed,
    Named(TempName),
}

/// A temporary name that goes away when it is dropped, or when a signal ends the program.
struct TempName(Option<TempPath>, PathBuf);

impl Drop for TempName {
    fn drop(&mut self) {
        let mut cleanup = cleanup();
        self.0.take();
        cleanup.files.retain(|file| *file != self.1);
    }
}

fn temporary_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".throughway-");
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            found => found.ok(),
        };
        let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
            .iter()
            .any(|special| path.starts_with(special));
        if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self {
                file: File::options().append(true).open(path)?,
                target: path.into(),
                staging: Staging::Direct,
            });
        }
        // A symbolic link stays, and the file that it names is replaced.
        let mut target = path.to_path_buf();
        while let Ok(next) = fs::read_link(&target) {
            target = folder_of(&target).join(next);
        }
        let (file, staging) = Self::stage_unnamed(folder_of(&target))
            .map_or_else(|| Self::stage_named(folder_of(&target)), Ok)?;
        if let Some(old) = old {
            rustix::fs::access(&target, rustix::fs::Access::WRITE_OK)?;
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file, target, staging })
    }

    #[cfg(target_os = "linux")]
    fn stage_unnamed(folder: &Path) -> Option<(File, Staging)> {
        use rustix::fs::{Mode, OFlags};
        // Naming it later goes through /proc.
        fs::metadata("/proc/self/fd").ok()?;
        let file =
            rustix::fs::open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666))
                .ok()?;
        Some((file.into(), Staging::Unnamed))
    }

    #[cfg(not(target_os = "linux"))]
    fn stage_unnamed(_: &Path) -> Option<(File, Staging)> {
        None
    }

    fn stage_named(folder: &Path) -> io::Result<(File, Staging)> {
        let mut cleanup = cleanup();
        let (file, name) =
            temporary_name().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?.into_parts();
        let path = name.to_path_buf();
        cleanup.files.push(path.clone());
        Ok((file, Staging::Named(TempName(Some(name), path))))
    }

    /// Puts the new contents in place. If `durably`, they reach the disk first, so that a power cut cannot
    /// leave an empty file.
    pub fn commit(mut self, durably: bool) -> io::Result<()> {
        if durably && !matches!(self.staging, Staging::Direct) {
            self.file.sync_data()?;
        }
        match &mut self.staging {
            Staging::Direct => Ok(()),
            Staging::Named(temp_name) => {
                Ok(temp_name.0.take().map_or(Ok(()), |name| name.persist(&self.target))?)
            }
            #[cfg(target_os = "linux")]
            Staging::Unnamed => {
                use std::os::fd::AsRawFd;

                use rustix::fs::{AtFlags, CWD, linkat};
                let descriptor = format!("/proc/self/fd/{}", self.file.as_raw_fd());
                let link = |name: &Path| Ok(linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                link(&self.target).or_else(|_: io::Error| {
                    // A link cannot replace a file, but a rename can. No signal may come between the two.
                    let _uninterrupted = cleanup();
                    Ok(temporary_name()
                        .make_in(folder_of(&self.target), link)?
                        .into_temp_path()
                        .persist(&self.target)?)
                })
            }
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The way taken where unnamed files do not exist, as on NFS.
    #[test]
    fn a_named_stage_replaces_on_commit_and_vanishes_otherwise() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("out");
        fs::write(&target, "old").unwrap();
        for (commit, expected) in [(false, "old"), (true, "new")] {
            let (file, staging) = AtomicFile::stage_named(folder.path()).unwrap();
            let mut atomic = AtomicFile { file, target: target.clone(), staging };
            atomic.write_all(b"new").unwrap();
            if commit {
                atomic.commit(true).unwrap();
            } else {
                drop(atomic);
            }
            assert_eq!(fs::read_to_string(&target).unwrap(), expected);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
