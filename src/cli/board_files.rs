//! The names of the files that `gen` and `filter` write into a folder.

use std::path::Path;

use super::console::say;
use crate::error::Error;
use crate::input::display_name;
use crate::traffic::formats::table::size_in_name;

/// The number in a name that `gen` or `filter` could have given: `7.in`, `7.ans` or `Rushhour9x9_7.csv`.
pub(super) fn number_in_name(name: &str) -> Option<u64> {
    let number = |text: &str| text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()));
    match name.rsplit_once('.')? {
        (stem, "in" | "ans") => number(stem),
        (stem, "csv" | "txt") => {
            let (size, index) = stem.strip_prefix("Rushhour")?.split_once('_')?;
            let (rows, columns) = size.split_once('x')?;
            number(rows).and(number(columns)).and(number(index))
        }
        _ => None,
    }
}

/// A CSV gets its size from its file's name. This refuses a name with another size, and warns of one with none.
pub(super) fn check_csv_name(
    size: (usize, usize),
    path: Option<&Path>,
    has_warned: &mut bool,
) -> Result<(), Error> {
    let (rows, columns) = size;
    match path.and_then(|path| Some((path, size_in_name(&path.to_string_lossy())?))) {
        Some((path, named)) if named != size => {
            return Err(Error::Invalid(format!(
                "a board of {rows}x{columns} would be misread from {}; use --out-dir",
                display_name(path)
            )));
        }
        None if !std::mem::replace(has_warned, true) => {
            say(format_args!(
                "warning: a CSV does not hold its size; put {rows}x{columns} in the file's name, or use --out-dir"
            ));
        }
        _ => {}
    }
    Ok(())
}
