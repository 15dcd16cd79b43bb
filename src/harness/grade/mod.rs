//! `grade`: many programs on many inputs.

pub(super) mod build;
mod failures;
pub(super) mod feedback;
pub(super) mod grades;
pub(super) mod language;
