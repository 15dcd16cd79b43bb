//! A small SAT solver: conflict-driven clause learning under assumptions, with a limit on its work.
//!
//! It is our own because the formulas are unusual. Nearly all clauses have two or three literals, and most calls end
//! within a few conflicts. So short clauses need no watches, and a call keeps the assumptions that it shares with
//! the last one. It uses no floating point and no randomness, so it does the same on every machine.

mod learn;
mod order;
mod propagate;
mod solver;
#[cfg(test)]
mod tests;

pub(super) use solver::{Answer, Sat};

/// A variable times two, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lit(u32);

impl Lit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn variable(self) -> usize {
        self.index() / 2
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
