//! A small SAT solver: conflict-driven clause learning under assumptions, with a limit on its work.
//!
//! It is our own because the formulas are unusual. Nearly all clauses have two or three literals,
//! and most calls end within a few conflicts. So short clauses need no watches, and a call keeps
//! the assumptions that it shares with the last one. It uses no floating point and no randomness,
//! so it does the same on every machine.

mod learn;
mod literal;
mod order;
mod propagate;
mod solver;
#[cfg(test)]
mod tests;

pub(super) use literal::Lit;
pub(super) use solver::{Answer, Sat};
