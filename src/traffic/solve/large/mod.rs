//! The solvers for boards of any size.

pub(crate) mod encoding;
pub(crate) mod model;
pub(crate) mod sat;
pub(crate) mod search;
pub(crate) mod solver;
