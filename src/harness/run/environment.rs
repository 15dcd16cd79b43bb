//! The variables that a submission gets. The grader's others may hold secrets, which a submission
//! could print on to its own feedback page.

use std::path::Path;
use std::process::Command;

/// What toolchains need in order to find themselves. The manual shows this list.
#[rustfmt::skip]
pub(crate) const PASSED: &[&str] = &[
    "PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH",
    "SDKROOT", "DEVELOPER_DIR", "JAVA_HOME", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN",
    "PYENV_ROOT", "PYENV_VERSION", "VIRTUAL_ENV", "CONDA_PREFIX", "SystemRoot", "SystemDrive",
    "ComSpec", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "ProgramFiles", "INCLUDE", "LIB",
];

/// Gives a command only those variables, and a temporary folder of its own.
pub(super) fn restrict(command: &mut Command, temporary_folder: &Path) {
    command.env_clear();
    for name in PASSED {
        if let Some(value) = std::env::var_os(name) {
            command.env(name, value);
        }
    }
    for name in ["TMPDIR", "TEMP", "TMP"] {
        command.env(name, temporary_folder);
    }
}
