//! The traits that every puzzle implements, and the types that they share.

mod chacha;
mod explain;
mod generate;
mod judge;
mod measure;
mod pose;
mod request;
mod rng;
mod score;
mod solve;
mod transcript;
mod trap;

pub(crate) use explain::Explain;
pub(crate) use generate::{Generate, Job, Jobs, Sink};
pub(crate) use judge::{Check, Problem, StressTest, halving_ranges};
pub(crate) use measure::{Identity, Measure};
pub(crate) use pose::{ModelAnswer, Pose, stable_digest};
pub(crate) use request::Request;
pub use request::{Profile, Size};
pub(crate) use rng::Rng;
#[cfg(test)]
pub(crate) use rng::sample_size;
pub(crate) use score::{Attempt, NO_ANSWER};
pub use score::{Score, Status};
pub(crate) use solve::{Cost, Cut, Item, Puzzle};
pub(crate) use transcript::{Mismatch, Transcript};
pub(crate) use trap::{Feature, Trap, samples, wrapping_input};
