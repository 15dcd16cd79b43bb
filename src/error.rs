//! Why a run ended early.

use std::io;

use crate::Diagnostic;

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
}
