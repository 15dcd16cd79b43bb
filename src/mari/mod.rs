//! M.A.R.I. and the crazy factory: grow a set of instructions, one a turn, until it walks a robot
//! to the exit.
//!
//! ```
//! use throughway::mari::Room;
//!
//! let room: Room = " p2 p1\n1...E\n#####\n#####\n#####\n#####\n#####\n#####\n".parse()?;
//! assert_eq!(room.solution(&throughway::Limits::NONE)?.unwrap().to_string(), "p1\np1 p2\n");
//! # Ok::<(), throughway::Error>(())
//! ```

mod api;
mod formats;
mod generate;
mod measure;
mod op;
mod play;
pub(crate) mod puzzle;
mod room;
mod select;
mod solve;
mod stress;
#[cfg(test)]
mod tests;

pub use api::Tile;
pub use op::Op as Instruction;
pub use play::game::RoomInPlay;
pub use room::{Room, Solution};
