//! A file of a fixed name that a program writes in place of printing. Only what the run itself
//! wrote may count.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use crate::input::display_name;
use crate::sys::OnInterrupt;
use crate::sys::locked;

/// Holds a name in the current folder for one run. What the run writes there is removed on drop.
pub(super) struct Reservation {
    path: PathBuf,
    _on_interrupt: OnInterrupt,
    /// Two runs in one folder would write the same file.
    _turn: MutexGuard<'static, ()>,
}

impl Reservation {
    /// Refuses a name that is taken, since that file is the user's.
    pub fn new(path: &Path) -> io::Result<Self> {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = locked(&TURN);
        if path.symlink_metadata().is_ok() {
            return Err(io::Error::other(format!(
                "{} is there already, and would be taken for a run's output; move it away, or \
                 change ‹output-file›",
                display_name(path)
            )));
        }
        let written = path.to_owned();
        let on_interrupt = OnInterrupt::new(move || _ = fs::remove_file(&written));
        Ok(Self { path: path.into(), _on_interrupt: on_interrupt, _turn: turn })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Removes a file that was handed in with a submission from its copy.
pub(super) fn clear(path: &Path) -> io::Result<()> {
    let is_there = path.symlink_metadata().is_ok_and(|found| !found.is_dir());
    if is_there { fs::remove_file(path) } else { Ok(()) }
}
