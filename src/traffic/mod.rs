//! Traffic Jam, also known as Rush Hour: slide vehicles until the own car can drive off to the east.
//!
//! ```
//! use throughway::traffic::Board;
//!
//! let board: Board = "
//!     ....a.
//!     xx..a.
//!     ......
//!     ......
//!     ......
//!     ......".parse()?;
//! assert_eq!(board.fewest_moves(), Some(2));
//! let moves: Vec<String> = board.solution().unwrap().iter().map(ToString::to_string).collect();
//! assert_eq!(moves, ["a+2", "x+6"]);
//! # Ok::<(), throughway::Error>(())
//! ```

pub(crate) mod api;
pub(crate) mod board;
pub(crate) mod census;
pub(crate) mod explain;
pub(crate) mod formats;
pub(crate) mod generate;
pub(crate) mod judge;
pub(crate) mod large;
pub(crate) mod puzzle;
pub(crate) mod reference;
pub(crate) mod search;
#[cfg(test)]
mod tests;
pub(crate) mod traps;

pub use board::{Board, Move, Vehicle};
pub use large::board::LargeBoard;
