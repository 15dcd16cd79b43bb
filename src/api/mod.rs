//! The one way in. The command line, the harness and the Python package reach the engine only through this module.

mod corpus;
mod detect;
mod from_str;
mod index;
pub mod internals;
mod judgement;
mod record;
mod registry;
mod run;
mod solver;

pub use corpus::Corpus;
pub(crate) use corpus::Selection;
pub(crate) use detect::Reading;
pub(crate) use from_str::read_all;
pub(crate) use index::{Shard, Start};
pub use judgement::Judgement;
pub use registry::{Answer, PuzzleKind, Scenario};
pub(crate) use registry::{Options, Registered, with_puzzle};
pub(crate) use run::{AnswerFormat, Run, judge_answers};
pub use solver::Solver;

pub(crate) use crate::engine::Observer;
pub use crate::engine::Summary;
pub use crate::tasks::Record;
pub(crate) use crate::tasks::{Describe, Facts, JsonLines};
