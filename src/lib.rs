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
//! For one scenario, parse a [`traffic::Board`], a [`mari::Room`] or a [`maze::Maze`] and ask it.

mod bits;
#[doc(hidden)]
pub mod cli;
mod contest;
mod corpus;
mod diagnostic;
mod engine;
mod error;
mod harness;
mod input;
#[doc(hidden)]
pub mod internals;
pub mod mari;
pub mod maze;
mod picture;
mod puzzle;
mod solver;
mod sys;
mod tasks;
mod text;
pub mod traffic;

pub use diagnostic::{Diagnostic, Severity};
pub use engine::Summary;
pub use error::Error;
pub use input::Input;
pub use puzzle::PuzzleKind;
pub use solver::Solver;
