//! `stress` and `suite`: inputs that are made to expose bugs.

mod climb;
pub(super) mod examine;
pub(super) mod exchange;
pub(super) mod finds;
pub(super) mod generator;
pub(super) mod package;
pub(super) mod rounds;
pub(super) mod search;
mod shrink;
pub(super) mod slowest;
pub(super) mod suite;
pub(super) mod trial;
