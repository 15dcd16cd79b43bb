//! Whole states of a board of any size, for listing all that it can reach.

pub(super) mod space;
pub(super) mod table;
