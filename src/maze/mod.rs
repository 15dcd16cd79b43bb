//! N-Credible Mazes: do the paths of a grid of up to ten dimensions lead from a start to an end?
//!
//! ```
//! use throughway::maze::Maze;
//!
//! let maze: Maze = "2\n0 0 1 1\n0 0 0 1\n1 1 0 1\n-1\n".parse()?;
//! assert_eq!(maze.solution(&throughway::Limits::NONE)?, Some(vec![vec![0, 0], vec![0, 1], vec![1, 1]]));
//! # Ok::<(), throughway::Error>(())
//! ```

pub(crate) mod api;
pub(crate) mod chains;
pub(crate) mod clean;
pub(crate) mod components;
pub(crate) mod explain;
pub(crate) mod flood;
pub(crate) mod generate;
pub(crate) mod judge;
pub(crate) mod measure;
pub(crate) mod model;
mod mutation;
pub(crate) mod parse;
mod play;
pub(crate) mod point;
mod pose;
pub(crate) mod puzzle;
pub(crate) mod reference;
pub(crate) mod route;
pub(crate) mod shrink;
pub(crate) mod solver;
#[cfg(test)]
mod tests;
pub(crate) mod traps;
pub(crate) mod write;

pub use model::Maze;
