//! `grade`: many programs on many inputs.

pub(super) mod grades;
