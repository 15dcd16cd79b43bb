//! Lists every minimal 6×6 puzzle, as Michael Fogleman defined them.

pub(crate) mod candidates;
pub(crate) mod findings;
pub(crate) mod fleets;
pub(crate) mod reference;
pub(crate) mod survey;
#[cfg(test)]
mod tests;
