//! Moves, replays, prompts and pictures of mazes.

mod check;
#[cfg(feature = "cli")]
mod explain;
mod picture;
mod prompt;
mod reply;
mod walk;
