//! Processes, files and quoting on Windows. The quoting is plain text handling, so every system
//! tests it.

#[cfg(windows)]
pub(crate) mod files;
#[cfg(windows)]
mod process;
mod quoting;
#[cfg(windows)]
pub(super) mod signals;

#[cfg(windows)]
pub(crate) use {
    process::{Child, inherited_cause, is_unrunnable, may_be_overflow, stack_bytes},
    quoting::{join_command, quote_word, shell_syntax_in, split_command},
    signals::report_oversized_files,
};

/// Windows leaves it to the program to expand `*.in`.
#[cfg(windows)]
pub(crate) fn arguments() -> Vec<std::ffi::OsString> {
    // `wild` reads a doubled quote in an older way, so it is used only where there is something to
    // expand.
    let plain: Vec<_> = std::env::args_os().collect();
    let has_wildcard = plain.iter().any(|word| word.to_string_lossy().contains(['*', '?']));
    if has_wildcard { wild::args_os().collect() } else { plain }
}

/// Most accounts may not make symbolic links, and the entry is then left out.
#[cfg(windows)]
pub(crate) fn link_to(original: &std::path::Path, link: &std::path::Path) -> std::io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let _ =
        if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) };
    Ok(())
}
