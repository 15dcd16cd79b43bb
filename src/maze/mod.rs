//! N-Credible Mazes: do the paths of a grid of up to ten dimensions lead from a start to an end?
//!
//! ```
//! use throughway::maze::Maze;
//!
//! let maze: Maze = "2\n0 0 1 1\n0 0 0 1\n1 1 0 1\n-1\n".parse()?;
//! assert_eq!(maze.solution(&throughway::Limits::NONE)?, Some(vec![vec![0, 0], vec![0, 1], vec![1, 1]]));
//! # Ok::<(), throughway::Error>(())
//! ```

mod api;
mod formats;
mod generate;
mod links;
mod measure;
mod model;
mod play;
mod point;
pub(crate) mod puzzle;
mod select;
mod solve;
mod stress;
#[cfg(test)]
mod tests;

pub use model::Maze;
