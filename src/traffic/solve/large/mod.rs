//! The solvers for boards of any size.

mod bounds;
pub(crate) mod cluster;
mod cores;
mod counter;
mod encoding;
mod lanes;
mod model;
mod pairs;
mod sat;
mod search;
pub(crate) mod solver;

mod subset;
