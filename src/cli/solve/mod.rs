//! `throughway solve`

mod arguments;
mod files;
mod index;
mod job;
mod stats;

pub(super) use arguments::Arguments;
