//! The fast solver of rooms, and the reference that it is held to.

mod distance;
mod landings;
mod lines;
mod memo;
pub(super) mod motion;
mod node;
mod preview;
pub(super) mod program;
pub(super) mod reference;
mod search;
pub(super) mod solver;
mod stride;
mod turn;
mod window;
mod world;
