//! An output file that appears whole or not at all, wherever the file system allows that.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::cleanup::{Cleanup, TempName};

use super::files::regular_file_length;
use super::streams::{stderr_file, stdout_file};
#[cfg(unix)]
use super::unix::files::{identity_of_file, identity_of_path, open_stream, take_place_of};
#[cfg(windows)]
use super::windows::files::{identity_of_file, identity_of_path, open_stream, take_place_of};

/// Tells one regular file from another, under any of its names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileIdentity((u64, u64));

impl FileIdentity {
    pub fn of_path(path: &Path) -> Option<Self> {
        identity_of_path(path).map(Self)
    }

    pub fn of_file(file: &File) -> Option<Self> {
        regular_file_length(file).and_then(|_| identity_of_file(file)).map(Self)
    }

    /// The files that our standard output and standard error go to.
    pub fn of_own_streams() -> Vec<Self> {
        let streams = [stdout_file(), stderr_file()].into_iter().flatten();
        streams.filter_map(|stream| Self::of_file(&stream)).collect()
    }
}

/// New contents for a file. The old ones stay until [`AtomicFile::commit`].
pub(crate) struct AtomicFile {
    file: File,
    target: PathBuf,
    staging: Staging,
}

enum Staging {
    /// A device, a pipe or an inherited descriptor, which is written as it is.
    Direct,
    /// A file with no name yet, which even a killed process cannot leave behind.
    #[cfg(target_os = "linux")]
    Unnamed,
    Named(TempName),
    /// A rename would fail, or lose the target's owner or links. So the contents are copied into
    /// this file.
    CopyInto(File),
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a chain of symbolic links ends, even if nothing is there yet.
pub(crate) fn final_target(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), next).take(MAX_LINKS).last().unwrap_or_default()
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let direct = |file| Self { file, target: path.into(), staging: Staging::Direct };
        if let Some(file) = open_stream(path) {
            return file.map(direct);
        }
        let old = match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            found => found.ok(),
        };
        // A symbolic link stays, and the file that it names is replaced.
        let mut target = path.to_path_buf();
        while let Ok(next) = fs::read_link(&target) {
            target = folder_of(&target).join(next);
            if let Some(file) = open_stream(&target) {
                return file.map(direct);
            }
        }
        if path.starts_with("/proc") || old.as_ref().is_some_and(|old| !old.is_file()) {
            return File::options().append(true).open(path).map(direct);
        }
        let folder = folder_of(&target);
        // This comes first, so that the error for a missing folder does not name a temporary file.
        fs::metadata(folder)?;
        let staged = Self::stage_unnamed(folder).map_or_else(|| Self::stage_named(folder), Ok);
        if old.is_none() {
            let (file, staging) = staged?;
            return Ok(Self { file, target, staging });
        }
        let in_place = File::options().write(true).open(&target)?;
        if let Ok((file, staging)) = staged
            && take_place_of(&file, &in_place).is_ok()
        {
            return Ok(Self { file, target, staging });
        }
        let file = tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?;
        Ok(Self { file, target, staging: Staging::CopyInto(in_place) })
    }

    #[cfg(target_os = "linux")]
    fn stage_unnamed(folder: &Path) -> Option<(File, Staging)> {
        use rustix::fs::{Mode, OFlags};
        // Naming it later goes through /proc.
        fs::metadata("/proc/self/fd").ok()?;
        let file = rustix::fs::open(
            folder,
            OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC,
            Mode::from(0o666),
        )
        .ok()?;
        Some((file.into(), Staging::Unnamed))
    }

    #[cfg(not(target_os = "linux"))]
    fn stage_unnamed(_: &Path) -> Option<(File, Staging)> {
        None
    }

    fn stage_named(folder: &Path) -> io::Result<(File, Staging)> {
        let created = TempName::create_with(|builder| {
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            builder.tempfile_in(folder)
        });
        // The full error names the temporary file, which means nothing to the user.
        let (file, name) = created.map_err(|error| io::Error::from(error.kind()))?;
        Ok((file, Staging::Named(name)))
    }

    /// Puts the new contents in place. If `durably`, they reach the disk first, so that a power cut
    /// cannot leave an empty file.
    pub fn commit(mut self, durably: bool) -> io::Result<()> {
        if durably && !matches!(self.staging, Staging::Direct | Staging::CopyInto(_)) {
            self.file.sync_data()?;
        }
        match self.staging {
            Staging::Direct => Ok(()),
            Staging::Named(name) => {
                drop(self.file);
                name.persist(&self.target)
            }
            Staging::CopyInto(mut target) => {
                let _no_interrupt = Cleanup::lock();
                overwrite(&mut target, &mut self.file)
            }
            #[cfg(target_os = "linux")]
            Staging::Unnamed => {
                use std::os::fd::AsRawFd;

                use rustix::fs::{AtFlags, CWD, linkat};
                let descriptor = format!("/proc/self/fd/{}", self.file.as_raw_fd());
                let link =
                    |name: &Path| Ok(linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                link(&self.target).or_else(|_: io::Error| {
                    // A link cannot replace a file, but a rename can. No signal may come between
                    // the two.
                    let _no_interrupt = Cleanup::lock();
                    let name = tempfile::Builder::new()
                        .prefix(".throughway-")
                        .make_in(folder_of(&self.target), link)?;
                    Ok(name.into_temp_path().persist(&self.target)?)
                })
            }
        }
    }
}

/// Copies new contents into an old file. The part past its end goes first, because only that needs
/// room on the disk. If there is none, the old contents are still whole.
fn overwrite(old: &mut File, new: &mut (impl Read + Seek)) -> io::Result<()> {
    let old_length = old.seek(SeekFrom::End(0))?;
    let new_length = new.seek(SeekFrom::End(0))?;
    if new_length > old_length {
        new.seek(SeekFrom::Start(old_length))?;
        if let Err(error) = io::copy(new, old).and_then(|_| old.sync_data()) {
            return old.set_len(old_length).and(Err(error));
        }
    }
    old.rewind()?;
    new.rewind()?;
    io::copy(&mut new.take(old_length), old)?;
    old.set_len(new_length)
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

    /// A text that fails past its first 8 bytes, as a copy to a full disk does.
    struct Failing(io::Cursor<&'static [u8]>);

    impl Read for Failing {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0.position() >= 8 {
                Err(io::ErrorKind::StorageFull.into())
            } else {
                self.0.read(&mut buffer[..1])
            }
        }
    }

    impl Seek for Failing {
        fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
            self.0.seek(place)
        }
    }

    #[test]
    fn a_copy_that_runs_out_of_room_leaves_the_old_contents() {
        let mut old = tempfile::NamedTempFile::new().unwrap();
        for text in ["a longer text", "old"] {
            overwrite(old.as_file_mut(), &mut io::Cursor::new(text)).unwrap();
            assert_eq!(fs::read_to_string(&old).unwrap(), text);
        }
        assert!(
            overwrite(old.as_file_mut(), &mut Failing(io::Cursor::new(b"far too much text")))
                .is_err()
        );
        assert_eq!(fs::read_to_string(&old).unwrap(), "old");
    }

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
