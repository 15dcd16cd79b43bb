//! A board's moves, and what a solve that stopped early has proved. Errors carry both, so they
//! stand below the puzzles.

mod moves;
mod undecided;

pub use moves::Move;
pub(crate) use moves::{MAX_NAME, Name, letter_name, name_from};
pub use undecided::Undecided;
