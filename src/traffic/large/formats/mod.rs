//! The text formats of boards of any size.

pub(crate) mod bare;
pub(crate) mod drawing;
pub(crate) mod exit_grid;
pub(crate) mod jams;
pub(crate) mod layout;
pub(crate) mod listed;
pub(crate) mod one_line;
pub(crate) mod table;
pub(crate) mod write;
