//! Generates boards.

pub(crate) mod annealing;
pub(crate) mod catalogue;
mod cluster;
pub(crate) mod mutation;
pub(crate) mod planner;
pub(crate) mod profiles;
pub(crate) mod request;
pub(crate) mod sized;
mod states;
pub(crate) mod walls;
