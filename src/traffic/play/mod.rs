//! Moves, replays, prompts and pictures of boards.

pub(crate) mod best_moves;
mod check;
mod explain;
mod picture;
mod prompt;
pub(crate) mod replay;
mod reply;
mod rules;
