//! The solvers for boards of any size.

mod bounds;
mod cores;
mod counter;
mod encoding;
mod lanes;
pub(crate) mod methods;
pub(crate) mod model;
mod pairs;
mod plans;
pub(crate) mod ranges;
mod sat;
mod search;
pub(crate) mod solver;
pub(crate) mod states;
mod subset;
mod turns;

#[cfg(test)]
pub(crate) use search::lane_search_of_all;
