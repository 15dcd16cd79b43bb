//! Boards of any size up to 16×16.

pub(crate) mod api;
pub(crate) mod board;
pub(crate) mod explain;
pub(crate) mod formats;
pub(crate) mod generate;
pub(crate) mod move_list;
pub(crate) mod puzzle;
pub(crate) mod reference;
pub(crate) mod replay;
pub(crate) mod solve;
#[cfg(test)]
mod tests;
