//! What replacing a file safely needs from Linux and macOS.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// The device and the number of a file.
pub(in crate::sys) fn identity_of_file(file: &File) -> Option<(u64, u64)> {
    file.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

pub(in crate::sys) fn identity_of_path(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path)
        .ok()
        .filter(fs::Metadata::is_file)
        .map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Opens a path such as `/dev/stdout`. A duplicate shares the shell's offset, which a new open
/// would not.
#[allow(unsafe_code)]
pub(in crate::sys) fn open_stream(path: &Path) -> Option<io::Result<File>> {
    let number = match path.to_str()? {
        "/dev/stdout" => 1,
        "/dev/stderr" => 2,
        other => other
            .strip_prefix("/dev/fd/")
            .or(other.strip_prefix("/proc/self/fd/"))?
            .parse::<u16>()
            .ok()?,
    };
    // SAFETY: the path exists, so the descriptor is open, and it is borrowed only to be duplicated.
    let borrow =
        |_| unsafe { std::os::fd::BorrowedFd::borrow_raw(number.into()) }.try_clone_to_owned();
    Some(fs::metadata(path).and_then(borrow).map(File::from))
}

/// Gives a new file the old one's access list, or takes away one that it got from its folder.
/// Without the list, the mode's group bits would turn from a mask into the group's own rights.
#[cfg(target_os = "linux")]
fn copy_access_list(old: &File, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
    use rustix::io::Errno;
    const NAME: &str = "system.posix_acl_access";
    const MAX_BYTES: usize = 64 << 10;
    let mut list = vec![0; MAX_BYTES];
    let copied = match fgetxattr(old, NAME, &mut list[..]) {
        Ok(length) => fsetxattr(new, NAME, &list[..length], XattrFlags::empty()),
        Err(Errno::NODATA | Errno::NOTSUP) => match fremovexattr(new, NAME) {
            Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
            removed => removed,
        },
        Err(error) => Err(error),
    };
    Ok(copied?)
}

fn copy_owner_and_rights(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    std::os::unix::fs::fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
    #[cfg(target_os = "linux")]
    copy_access_list(old, new)?;
    new.set_permissions(metadata.permissions())
}

/// Opens a new file to those who could open an old one. If we may not give it the old owner and
/// group, it is kept to ourselves, unless anyone could read the old one.
pub(crate) fn copy_access(old: &Path, new: &Path) -> io::Result<()> {
    const READABLE_BY_ALL: u32 = 0o004;
    let new = File::open(new)?;
    let copied = File::open(old).and_then(|old| copy_owner_and_rights(&old, &new));
    if copied.is_err() && old.metadata()?.mode() & READABLE_BY_ALL == 0 {
        new.set_permissions(PermissionsExt::from_mode(0o600))?;
    }
    Ok(())
}

/// Gives a new file the old one's owner and rights. Fails if a rename would still change more than
/// the contents.
pub(in crate::sys) fn take_place_of(file: &File, old: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    if metadata.nlink() > 1 || metadata.dev() != file.metadata()?.dev() {
        return Err(io::Error::other("the target has other links, or is a mount point"));
    }
    copy_owner_and_rights(old, file)
}
