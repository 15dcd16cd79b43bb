//! `grade`: many programs on many inputs.

mod failures;
pub(super) mod feedback;
pub(super) mod grades;
