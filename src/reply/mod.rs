//! Finds the final answer in a reply that a chat model or a person wrote.
//!
//! Where the answer stands is decided from the text alone, before anything is played. So a reply that offers several answers is
//! judged on one, whichever of them is right. Each step reads the text a fixed number of times.

mod json;
mod list;
mod region;
mod tokens;

pub(crate) use list::{Notation, Statement, final_answer};
pub(crate) use region::Region;
pub(crate) use tokens::Token;
