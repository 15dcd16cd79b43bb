//! The traits that every puzzle implements, and the types that they share.

mod chacha;
mod check;
mod digest;
mod explain;
mod generate;
mod measure;
mod pose;
mod replay;
mod request;
mod rng;
mod score;
mod select;
mod solve;
mod stress;
mod transcript;
mod trap;

pub(crate) use check::Check;
pub(crate) use digest::{stable_digest, stable_digests};
pub(crate) use explain::Explain;
pub(crate) use generate::{GenJob, GenJobs, Generate, Sink};
pub(crate) use measure::{Identity, Measure};
pub(crate) use pose::{ModelAnswer, Pose};
pub(crate) use replay::{Ending, Optimum, Replay, Wording};
pub(crate) use request::{Likeness, Request};
pub use request::{Profile, Size};
pub(crate) use rng::Rng;
#[cfg(test)]
pub(crate) use rng::sample_size;
pub use score::{Score, Status};
pub(crate) use select::Select;
pub(crate) use solve::{Cost, Cut, Item, Puzzle};
pub(crate) use stress::{OutOfScope, Problem, StressTest, halving_ranges};
pub(crate) use transcript::{Mismatch, Transcript};
pub(crate) use trap::{Feature, Trap, across_buffer_ends, samples, wrapping_input};
