//! The solvers for boards of any size.

mod bounds;
pub(crate) mod cluster;
mod cores;
mod counter;
mod encoding;
mod model;
mod pairs;
mod sat;
mod search;
pub(crate) mod solver;
mod space;
mod subset;
mod table;
