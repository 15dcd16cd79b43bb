//! Generates 6×6 boards.

pub(crate) mod catalogue;
pub(crate) mod planner;
pub(crate) mod profiles;
pub(crate) mod request;
pub(crate) mod walls;
