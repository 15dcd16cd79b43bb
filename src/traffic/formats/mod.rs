//! The text formats of boards.

pub(crate) mod bare;
pub(crate) mod flaw;
pub(crate) mod grid;
pub(crate) mod layout;
pub(crate) mod one_line;
pub(crate) mod parse;
pub(crate) mod write;
