//! The traits that every puzzle implements, and the types that they share.

mod boards;
mod chacha;
mod explain;
mod generate;
mod judge;
mod request;
mod rng;
mod solve;
mod transcript;
mod trap;

pub use boards::Metric;
pub(crate) use boards::{BoardOptions, TextFormat};
pub(crate) use explain::Explain;
pub(crate) use generate::{Generate, Identity, Job, Jobs, Sink};
pub(crate) use judge::{Check, Judge, Problem, halving_ranges};
pub(crate) use request::Request;
pub use request::{Profile, Size};
pub(crate) use rng::Rng;
#[cfg(test)]
pub(crate) use rng::sample_size;
pub(crate) use solve::{Cost, Cut, Item, Puzzle};
pub(crate) use transcript::{Mismatch, Transcript};
pub(crate) use trap::{Trap, samples, wrapping_input};
