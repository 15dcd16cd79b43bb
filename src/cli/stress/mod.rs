//! `throughway stress`

mod arguments;
mod course;
mod report;

pub(super) use arguments::Arguments;
