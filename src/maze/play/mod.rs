//! Moves, replays, prompts and pictures of mazes.

mod check;
mod explain;
mod picture;
mod prompt;
mod reply;
mod walk;
