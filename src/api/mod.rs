//! The one way in. The command line, the harness and the Python package all use what is here.

mod corpus;
mod detect;
mod from_str;
pub mod internals;
mod judgement;
mod registry;
mod solver;

pub use corpus::Corpus;
pub(crate) use corpus::Selection;
pub(crate) use detect::{Detected, Reading};
pub(crate) use from_str::read_all;
pub use judgement::Judgement;
pub(crate) use judgement::{check_output, read_boards};
pub use registry::{Answer, PuzzleKind, Scenario};
pub(crate) use registry::{Options, Registered, with_puzzle};
pub use solver::Solver;
