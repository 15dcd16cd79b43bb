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

mod api;
pub(crate) mod board;
pub(crate) mod census;
mod fleet;
pub(crate) mod formats;
pub(crate) mod generate;
mod measure;
mod minimal;
pub(crate) mod options;
pub(crate) mod play;
pub(crate) mod puzzle;
pub(crate) mod scenario;
mod select;
pub(crate) mod solve;
mod stress;
#[cfg(test)]
mod tests;
pub(crate) mod vehicle;

pub use crate::puzzle::{Score, Status};
pub use board::{Exit, Position};
pub use options::{Format, Metric, parse_size};
pub use vehicle::{Move, Vehicle};

pub use crate::picture::Side;
pub use crate::plan::Undecided;
