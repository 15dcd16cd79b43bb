//! `throughway stress`

mod arguments;
mod driver;
mod report;

pub(super) use arguments::Arguments;
