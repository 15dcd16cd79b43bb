//! `throughway stress`

mod arguments;
mod course;
mod finds;
mod report;

pub(super) use arguments::Arguments;
