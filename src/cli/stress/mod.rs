//! `throughway stress`

mod arguments;
mod report;

pub(super) use arguments::Arguments;
