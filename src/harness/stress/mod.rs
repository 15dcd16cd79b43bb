//! `stress` and `suite`: inputs that are made to expose bugs.

pub(super) mod rounds;
pub(super) mod search;
mod shrink;
pub(super) mod suite;
pub(super) mod trial;
