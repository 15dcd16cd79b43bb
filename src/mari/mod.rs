//! M.A.R.I. and the crazy factory: grow a set of instructions, one a turn, until it walks a robot to the exit.
//!
//! ```
//! use throughway::mari::Room;
//!
//! let room: Room = " p2 p1\n1...E\n#####\n#####\n#####\n#####\n#####\n#####\n".parse()?;
//! assert_eq!(room.solution(&throughway::Limits::NONE)?.unwrap().to_string(), "p1\np1 p2\n");
//! # Ok::<(), throughway::Error>(())
//! ```

pub(crate) mod api;
pub(crate) mod distance;
pub(crate) mod draft;
pub(crate) mod explain;
pub(crate) mod generate;
pub(crate) mod judge;
pub(crate) mod landings;
pub(crate) mod lines;
pub(crate) mod measure;
pub(crate) mod memo;
pub(crate) mod motion;
pub(crate) mod node;
pub(crate) mod op;
pub(crate) mod parse;
mod play;
mod pose;
pub(crate) mod preview;
pub(crate) mod program;
pub(crate) mod puzzle;
pub(crate) mod reference;
pub(crate) mod replay;
pub(crate) mod room;
pub(crate) mod search;
pub(crate) mod solver;
pub(crate) mod stride;
#[cfg(test)]
mod tests;
pub(crate) mod traps;
pub(crate) mod turn;
pub(crate) mod window;
pub(crate) mod world;

pub use api::Tile;
pub use op::Op as Instruction;
pub use play::RoomInPlay;
pub use room::{Room, Solution};
