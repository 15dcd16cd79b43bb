//! Pictures of solutions, as text and as SVG.

mod model;
mod svg;
mod terminal;

pub(crate) use model::{Cell, Panel, Picture, Role, Shape, Side};
