//! The one way in. The command line, the harness and the Python package reach the engine only
//! through this module.
//!
//! Judging has three words, and each names one thing.
//!
//! - A [`Score`](crate::Score) says how good one answer is: a reply, or a list of moves.
//! - A [`Judgement`] says whether a program's whole output is right. A [`Judge`] gives it.
//! - A `Verdict`, such as AC or TLE, says how a run of a program ended. The harness gives it, from
//!   the limits and the judgement.

mod batches;
mod census;
mod corpus;
mod detect;
mod from_str;
mod index;
pub mod internals;
mod judge;
mod record;
mod registry;
mod run;
mod selector;
mod shard;
mod single;
mod solver;
mod subcommands;

pub use corpus::Corpus;
pub(crate) use corpus::Selection;
pub(crate) use detect::Reading;
pub(crate) use from_str::read_all;
pub(crate) use index::Start;
pub use judge::Judgement;
pub(crate) use judge::{CheckError, Earnings, Flaw, Judge, ListStandard, ScoredList};
pub use registry::{Answer, PuzzleKind, Scenario};
pub(crate) use registry::{Options, Registered, with_puzzle};
pub(crate) use run::Run;
pub(crate) use selector::{Chosen, Selector};
pub(crate) use shard::Shard;
pub(crate) use single::{depth_of, draw_play, holds_moves, is_decided_within, meets};
pub use solver::Solver;
pub(crate) use subcommands::AnswerFormat;

pub(crate) use crate::engine::Observer;
pub use crate::engine::Summary;
pub use crate::tasks::Record;
pub(crate) use crate::tasks::{Describe, Facts, JsonLines};
