//! The fast solvers of mazes, and the reference that they are held to.

pub(super) mod chains;
pub(super) mod components;
pub(super) mod flood;
pub(super) mod reference;
pub(super) mod route;
mod solver;
