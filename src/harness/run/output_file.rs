//! A file of a fixed name that a program writes in place of printing. Only what the run itself wrote may count.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::sys::OnInterrupt;

/// Keeps a name in the current folder free for one run. A file that was there is put back on drop.
pub(super) struct Reservation {
    path: PathBuf,
    earlier: Option<PathBuf>,
    _on_interrupt: OnInterrupt,
    /// Two runs in one folder would write the same file.
    _turn: MutexGuard<'static, ()>,
}

fn restore(path: &Path, earlier: Option<&Path>) {
    let _ = earlier.map_or_else(|| fs::remove_file(path), |earlier| fs::rename(earlier, path));
}

fn holds_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| !it.is_dir())
}

impl Reservation {
    pub fn new(path: &Path) -> io::Result<Self> {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = holds_file(path)
            .then(|| path.with_added_extension(format!("kept-{}", std::process::id())));
        let copies = (path.to_owned(), earlier.clone());
        let on_interrupt = OnInterrupt::new(move || restore(&copies.0, copies.1.as_deref()));
        earlier.iter().try_for_each(|earlier| fs::rename(path, earlier))?;
        Ok(Self { path: path.into(), earlier, _on_interrupt: on_interrupt, _turn: turn })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        restore(&self.path, self.earlier.as_deref());
    }
}

/// Removes a file that was handed in with a submission from its copy.
pub(super) fn clear(path: &Path) -> io::Result<()> {
    if holds_file(path) { fs::remove_file(path) } else { Ok(()) }
}
