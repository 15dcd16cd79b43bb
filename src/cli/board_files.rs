//! Boards in files as course programs expect them: one a file, with its size in the name.

use std::path::Path;

use super::console::say;
use crate::traffic::formats::table::size_in_name;
use crate::traffic::options::Format;
use crate::traffic::solve::packed::board::SIDE;

/// The name of a board's file. `number` is padded already.
pub(super) fn board_file_name((rows, columns): (usize, usize), number: &str, format: Format) -> String {
    format!("Rushhour{rows}x{columns}_{number}.{}", if format == Format::Csv { "csv" } else { "txt" })
}

/// Warns if a reader could not tell the size of a board that is written to `path`. Returns whether it did.
pub(super) fn warn_of_lost_size(format: Format, size: (usize, usize), path: Option<&Path>) -> bool {
    let named =
        || path.and_then(|path| size_in_name(&path.to_string_lossy())).map_or((SIDE, SIDE), |(size, _)| size);
    let is_lost = format == Format::Csv && named() != size;
    if is_lost {
        let size = format!("{}x{}", size.0, size.1);
        say(format_args!(
            "warning: a CSV does not hold its size; put {size} in the file's name, or use --out-dir"
        ));
    }
    is_lost
}
