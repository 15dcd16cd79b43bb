//! Moves, replays, prompts and pictures of rooms.

mod check;
mod explain;
pub(super) mod game;
mod picture;
mod prompt;
mod reply;
pub(super) mod trace;
