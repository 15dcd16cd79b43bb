//! Whole states of a board, for the searches that list all of them.

pub(crate) mod plain;
pub(crate) mod space;
pub(crate) mod table;
