//! `throughway solve`

mod arguments;
mod files;

mod job;
mod stats;

pub(super) use arguments::Arguments;
