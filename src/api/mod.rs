//! The one way in. The command line, the harness and the Python package reach the engine only through this module.
//!
//! Judging has three words, and each names one thing.
//!
//! - A [`Score`](crate::Score) says how good one answer is: a reply, or a list of moves. The puzzle plays the answer into a `Replay`,
//!   and one ladder holds that against the optimum to find its [`Status`](crate::Status).
//! - A [`Judgement`] says whether a program's whole output is right, and if not, where its first `Mismatch` is.
//! - A `Verdict`, such as AC or TLE, says how a run of a program ended. The harness gives it, from the limits and one of the above.

mod corpus;
mod detect;
mod from_str;
mod index;
pub mod internals;
mod judgement;
mod moves;
mod record;
mod registry;
mod run;
mod shard;
mod single;
mod solver;
mod subcommands;

pub use corpus::Corpus;
pub use judgement::Judgement;
pub use registry::{Answer, PuzzleKind, Scenario};
pub use solver::Solver;

pub(crate) use self::{
    corpus::Selection,
    detect::Reading,
    from_str::read_all,
    index::Start,
    judgement::{CheckError, Checking},
    moves::{ListScore, MoveLists, Question, Standard, draw_list},
    registry::{Options, Registered, with_puzzle},
    run::Run,
    shard::Shard,
    single::{depth_of, is_decided_within, judge_answers, meets, model_answer},
    subcommands::AnswerFormat,
};
pub(crate) use crate::engine::Observer;
pub use crate::engine::Summary;
pub use crate::tasks::Record;
pub(crate) use crate::tasks::{Describe, Facts, JsonLines};
pub(crate) use crate::traffic::formats::move_lists::{max_text_bytes, without_stray_lines};
