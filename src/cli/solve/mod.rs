//! `throughway solve`

mod arguments;
mod files;
mod request;
mod stats;

pub(super) use arguments::Arguments;
