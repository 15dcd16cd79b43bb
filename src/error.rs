//! Why a run ended early.

use std::io;

use crate::plan::Undecided;
use crate::text::Diagnostic;

/// Why a run ended early. Every answer before the cause has been written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not a list of scenarios, or a scenario ran out of time.
    #[error(transparent)]
    Input(Box<Diagnostic>),
    /// The input could not be read to its end.
    #[error("cannot read {name}: {source}")]
    #[non_exhaustive]
    Read {
        /// The input's name.
        name: String,
        /// The cause.
        source: io::Error,
    },
    /// The output refused the answers.
    #[error("cannot write the output: {0}")]
    Write(#[source] io::Error),
    /// A thread could not be started, or it panicked.
    #[error("{0}")]
    Worker(String),
    /// A constructor's arguments make no legal scenario, or no corpus meets the options.
    #[error("{0}")]
    Invalid(String),
    /// A method that solves one scenario reached its time limit or another limit.
    #[error(transparent)]
    Unsolved(#[from] Undecided),
}

impl Error {
    /// What had been proved, if the error is that a solve stopped at a limit. Only boards have
    /// bounds.
    pub fn undecided(&self) -> Option<Undecided> {
        match self {
            Self::Input(fault) => {
                Some(Undecided { message: self.to_string(), ..*fault.bounds.clone()? })
            }
            Self::Unsolved(undecided) => Some(undecided.clone()),
            _ => None,
        }
    }

    /// A fault in the input with this name.
    pub(crate) fn input(name: &str, mut fault: Diagnostic) -> Self {
        fault.source = name.into();
        Self::Input(Box::new(fault))
    }
}
