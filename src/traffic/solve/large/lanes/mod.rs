//! The lane search for boards of any size: A* over the vehicles of one axis, with those of the
//! other priced.
//!
//! It is the method of [the 6×6 lane search](crate::traffic::solve::packed::lanes). A long lane has
//! too many layouts to list, so here each crossing vehicle has only the interval of positions where
//! it may stand at no further cost. The price of an arrangement is the cost of sliding each vehicle
//! there from its interval. A node is then two bytes for each vehicle, however many layouts it
//! stands for.

mod astar;
mod crossing;
mod estimate;
mod node;
mod plan;
mod search;
mod space;
mod store;

pub(super) use search::LaneSearch;
#[cfg(test)]
pub(crate) use search::lane_search_of_all;
