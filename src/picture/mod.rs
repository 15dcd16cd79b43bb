//! Pictures of solutions, as text and as SVG.

mod model;
mod svg;
mod terminal;

pub use model::Side;
pub(crate) use model::{Cell, Panel, Picture, Role, Shape};
