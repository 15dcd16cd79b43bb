//! The solvers for boards of any size.

mod bounds;
mod contender;
mod cores;
mod counter;
mod encoding;
mod lanes;
pub(crate) mod methods;
pub(crate) mod model;
mod pairs;
mod plans;
mod quota;
pub(crate) mod ranges;
mod sat;
mod shares;
pub(crate) mod solver;

mod subset;
mod turns;

#[cfg(test)]
pub(crate) use lanes::lane_search_of_all;
