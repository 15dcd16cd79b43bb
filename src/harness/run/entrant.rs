//! A program as `compare` and `grade` list it.

use std::ffi::OsString;

use super::attempt::Attempt;
use super::program::Program;

/// A program with the name that it is listed under.
#[derive(Clone)]
pub(crate) struct Entrant {
    pub name: String,
    pub command: String,
    pub program: Program,
    /// The command that builds its submission. It is empty if there is nothing to build.
    pub build: Vec<OsString>,
    /// The result on every input, if it cannot be run.
    pub failure: Option<Attempt>,
}

impl Entrant {
    /// A sentence for each entry of its folder that its runs do not get.
    pub fn omissions(&self) -> &[String] {
        self.program.submission.as_ref().map_or(&[], |submission| &submission.omissions)
    }
}
