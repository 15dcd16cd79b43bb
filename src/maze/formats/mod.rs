//! Reads and writes mazes in the judge's format.

mod clean;
pub(super) mod parse;
pub(super) mod write;
