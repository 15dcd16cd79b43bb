//! Moves, replays, prompts and pictures of rooms.

mod check;
mod explain;
pub(super) mod game;
mod picture;
mod prompt;
mod replay;
mod reply;
pub(super) mod trace;
