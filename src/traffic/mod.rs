//! Traffic Jam, also known as Rush Hour: slide vehicles until the own car can drive off the board.
//!
//! A [`Position`] is a board of any size, which can be played, solved, scored, written and drawn.
//!
//! ```
//! use throughway::traffic::{Position, Status};
//! use throughway::{Limits, Metric};
//!
//! let board: Position = "
//!     ....a..
//!     xx..a..
//!     .......
//!     .....#.".parse()?;
//! assert_eq!(board.distance(Metric::Moves, &Limits::NONE)?, Some(2));
//!
//! let hints = board.best_moves(Metric::Moves, &Limits::NONE)?;
//! assert_eq!(hints, ["a+2".parse()?]);
//! assert!(board.play(hints[0])?.play("x+5".parse()?)?.is_solved());
//!
//! let score = board.score("a+1 a+1 x+7", Metric::Moves, &Limits::NONE)?;
//! assert_eq!((score.status, score.cost, score.optimum), (Status::Longer, 3, Some(2)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod api;
mod best_moves;
pub(crate) mod board;
pub(crate) mod census;
pub(crate) mod explain;
pub(crate) mod formats;
pub(crate) mod generate;
pub(crate) mod judge;
pub(crate) mod measure;
pub(crate) mod minimal;
pub(crate) mod options;
pub(crate) mod play;
mod pose;
pub(crate) mod puzzle;
#[cfg(test)]
pub(crate) mod reference;
mod reply;
pub(crate) mod scenario;
pub(crate) mod score;
pub(crate) mod solve;
#[cfg(test)]
mod tests;
mod trap_search;
pub(crate) mod traps;
pub(crate) mod vehicle;

pub use crate::puzzle::{Score, Status};
pub use board::{Exit, Position};
pub use options::{Format, Metric, parse_size};
pub use vehicle::{Move, Vehicle};

pub use crate::picture::Side;
pub use crate::plan::Undecided;
