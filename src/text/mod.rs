//! Splits text into lines and words, under any line end and spacing, and tracks positions in it.

mod block;
mod cursor;
mod diagnostic;
mod format;
mod json;
mod line;
mod line_end;
mod page;
mod warnings;

pub(crate) use block::{BlockShape, ParseError, too_few_rows};
pub(crate) use cursor::Cursor;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use diagnostic::{Fault, printable, push_escaped};
pub use format::respell_options;
pub(crate) use format::{counted, push_number, spell_number};
pub(crate) use json::{push_array, push_field, push_solvable, push_string};
pub(crate) use line::{Line, Lines, MAX_LINE, Word, quoted};
pub(crate) use line_end::{LineEnd, eight_bytes, is_usual_separator};
pub(crate) use page::{Page, hex_digits};
pub(crate) use warnings::{WarningKind, Warnings};
