//! Keeps what `compare` has finished when it is interrupted, or fails.
//!
//! This runs while temporary files are being cleaned up, so it makes none.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::say;
use super::options::is_stdin;
use super::output::print_unless_closed;
use super::programs::ExportFormat;
use crate::harness::{Abscissa, Comparison};
use crate::input::{display_name, without_archive_ending};

pub(super) struct PartialResults {
    pub exports: Vec<(PathBuf, ExportFormat)>,
    pub chart: Option<(PathBuf, Option<Abscissa>)>,
    /// Whether an export takes standard output, so that the table must not.
    pub is_quiet: bool,
    pub planned_files: usize,
}

impl PartialResults {
    pub fn write(&self, comparison: &Comparison) {
        let Some(table) = comparison.mark_partial(self.planned_files) else { return };
        if !self.is_quiet {
            let _ = print_unless_closed(&table);
        }
        let exports = self.exports.iter().map(|(path, format)| (path, format(comparison)));
        let chart = self.chart.iter().map(|(path, axis)| (path, comparison.to_svg(*axis)));
        for (path, text) in exports.chain(chart) {
            match save_beside(path, &text) {
                Ok(saved) => say(format_args!("the partial results are in {saved}")),
                Err(error) => say(format_args!(
                    "cannot save the partial results beside {}: {error}",
                    display_name(path)
                )),
            }
        }
    }
}

/// Writes `NAME.partial.EXTENSION`, or the first such name with a number that is free. A stream is
/// written as it is.
fn save_beside(path: &Path, text: &str) -> io::Result<String> {
    if is_stdin(path) || path == Path::new("/dev/stdout") {
        return io::stdout().write_all(text.as_bytes()).map(|()| "the standard output".into());
    } else if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is no regular file"));
    }
    let plain = without_archive_ending(path);
    let extension =
        plain.extension().map_or(String::new(), |ending| format!(".{}", ending.display()));
    let mut label = String::from("partial");
    let mut number = 1;
    loop {
        let partial = plain.with_extension(label + &extension);
        match File::create_new(&partial) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return file?.write_all(text.as_bytes()).map(|()| display_name(&partial)),
        }
        label = format!("partial-{number}");
    }
}
