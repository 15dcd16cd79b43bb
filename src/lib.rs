//! A parallel batch engine for three search puzzles: [Traffic Jam](traffic) (Rush Hour),
//! [M.A.R.I. and the crazy factory](mari), and [N-Credible Mazes](maze).
//!
//! A [`Solver`] answers a whole [`Input`], on all cores and in input order:
//!
//! ```
//! use throughway::{Input, Solver};
//!
//! let mazes = "1\n0 2\n0 1\n1 2\n-1\n1\n0 2\n0 1\n-1\n0\n";
//! let mut output = Vec::new();
//! let summary = Solver::new().solve(Input::from_bytes("mazes", mazes), &mut output)?;
//!
//! assert_eq!(output, b"Maze #1 can be travelled\nMaze #2 cannot be travelled\n");
//! assert_eq!(summary.scenarios(), 2);
//! # Ok::<(), throughway::Error>(())
//! ```
//!
//! It also gives [typed answers](Solver::for_each), [judges an output](Solver::check) and
//! [generates corpora](Solver::generate). For one scenario, parse or construct a
//! [`traffic::Position`], a [`mari::Room`] or a [`maze::Maze`].
//!
//! The library leaves its host as it is: it sets no signal handler, pins no thread, and maps a file
//! only when [asked to](Input::open_mapped). The default feature `cli` holds the command line; turn
//! it off to leave out its dependencies.

// Much of the library has no caller but the command line. The default build checks for dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

mod engine;
mod error;
#[cfg(feature = "cli")]
mod harness;
mod input;

pub mod mari;
pub mod maze;
mod parallel;

mod picture;
mod plan;
mod puzzle;

mod reply;
mod sys;
mod tasks;
mod text;
pub mod traffic;

#[doc(hidden)]
pub use api::internals;
pub use api::{Answer, Corpus, Judgement, PuzzleKind, Record, Scenario, Solver, Summary};

pub use error::Error;
pub use input::Input;
pub use parallel::{Cancel, Limits};
pub use plan::Undecided;
pub use puzzle::{Profile, Score, Size, Status};
pub use reply::after_reasoning;
pub use text::{Diagnostic, Severity, respell_options};

pub use traffic::Metric;
