//! Exit codes, and the errors that end a subcommand.

use std::io;

use super::console::say;
use crate::error::Error;

pub(super) const SUCCESS: u8 = 0;
pub(super) const NEGATIVE_VERDICT: u8 = 1;
pub(super) const ERROR: u8 = 2;

/// The code after judging. An open question is nobody's verdict, so it counts only if nothing has
/// failed.
pub(super) fn exit_code(has_failure: bool, has_open_question: bool) -> u8 {
    match (has_failure, has_open_question) {
        (true, _) => NEGATIVE_VERDICT,
        (false, true) => ERROR,
        (false, false) => SUCCESS,
    }
}

/// Why a subcommand could not do its job.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Run(#[from] Error),
    #[error(transparent)]
    System(#[from] io::Error),
    #[error("{0}")]
    Message(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl Failure {
    /// Whether the reader of an output has gone away.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Run(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Tells the user, and returns the exit code.
    pub fn report(&self) -> u8 {
        match self {
            Self::Run(Error::Input(fault)) => say(fault),
            other => say(format_args!("throughway: error: {other}")),
        }
        ERROR
    }
}

/// An exit code.
pub(super) type Outcome = Result<u8, Failure>;
