//! Finds the final answer in a reply that a chat model or a person wrote.
//!
//! A reward must never be earned by accident, so an answer is read whole or not at all. There are
//! four rules.
//!
//! 1. `reasoning` drops what the model wrote for itself.
//! 2. `region` chooses where the answer stands, from the text alone and before anything is played.
//! 3. `list` reads the answer's moves, and fails on any character that it does not understand.
//! 4. `claim` takes an answer that is one of a few fixed phrases as the claim that nothing wins.
//!
//! Each step reads the text a fixed number of times.

mod claim;
mod json;
mod line;
mod list;
mod notation;
mod reasoning;
mod region;
mod tokens;

pub(crate) use list::final_answer;
pub(crate) use notation::{LINKS, Notation, Statement};
pub use reasoning::after_reasoning;
pub(crate) use tokens::{Arrow, Token};
