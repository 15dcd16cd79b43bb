//! The names of the files that `gen` and `filter` write into a folder.

use std::collections::BTreeSet;
use std::path::Path;

use super::console::say;
use crate::error::Error;
use crate::input::display_name;
use crate::traffic::formats::table::size_in_name;

/// The number in a name such as `7.in` or `Rushhour9x9_007.csv`, as it is spelled there.
pub(super) fn digits_in_name(name: &str) -> Option<&str> {
    let digits = name.rsplit_once('.')?.0.rsplit('_').next()?;
    digits.parse::<u64>().is_ok().then_some(digits)
}

/// The names among `listing` whose numbers run from 1 with no gap, all padded to one width.
///
/// `files_of` gives the files that make up the member with some digits, if the folder holds all of
/// them.
pub(super) fn unbroken_series(
    listing: &[String],
    files_of: impl Fn(&str) -> Option<Vec<String>>,
) -> Vec<String> {
    let firsts = listing
        .iter()
        .filter_map(|name| digits_in_name(name))
        .filter(|digits| digits.parse() == Ok(1));
    let widths: BTreeSet<_> = firsts.map(str::len).collect();
    let mut series = Vec::new();
    for width in widths {
        series
            .extend((1u64..).map_while(|number| files_of(&format!("{number:0width$}"))).flatten());
    }
    series
}

/// A CSV gets its size from its file's name. This refuses a name with another size, and warns of
/// one with none.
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
                "warning: a CSV does not hold its size; put {rows}x{columns} in the file's name, \
                 or use --out-dir"
            ));
        }
        _ => {}
    }
    Ok(())
}
