//! `grade`: many programs on many inputs.

mod build;
pub(super) mod class;
mod entry;
mod failures;
pub(super) mod feedback;
pub(super) mod grades;
mod language;
pub(super) mod test_files;
mod toolchains;
