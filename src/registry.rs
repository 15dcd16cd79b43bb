//! The list of puzzles. No other file names them all.

use crate::puzzle::Puzzle;

/// Registers the puzzles: declares [`PuzzleKind`], and two macros that turn a kind into a type.
///
/// `with_puzzle!` gives the puzzle as its statement has it. `with_reader!` gives the one that reads all its formats.
macro_rules! puzzles {
    ($d:tt $($(#[$doc:meta])* $kind:ident => $puzzle:ty, read by $reader:ty,)*) => {
        /// Which puzzle an input holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum PuzzleKind {
            $($(#[$doc])* $kind,)*
        }

        impl PuzzleKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind),*];
        }

        $(impl Registered for $reader {
            fn public_answer(answer: Self::Answer) -> Answer {
                Answer::$kind(answer.into())
            }
        })*

        macro_rules! with_puzzle {
            ($d value:expr, $d alias:ident => $d body:expr) => {
                match $d value {
                    $(crate::registry::PuzzleKind::$kind => {
                        type $d alias = $puzzle;
                        $d body
                    })*
                }
            };
        }
        pub(crate) use with_puzzle;

        macro_rules! with_reader {
            ($d value:expr, $d alias:ident => $d body:expr) => {
                match $d value {
                    $(crate::registry::PuzzleKind::$kind => {
                        type $d alias = $reader;
                        $d body
                    })*
                }
            };
        }
        pub(crate) use with_reader;
    };
}

puzzles! { $
    /// Traffic Jam, also known as Rush Hour.
    Traffic => crate::traffic::puzzle::Traffic, read by crate::traffic::large::puzzle::AnyBoards,
    /// M.A.R.I. and the crazy factory.
    Mari => crate::mari::puzzle::Mari, read by crate::mari::puzzle::Mari,
    /// N-Credible Mazes.
    Maze => crate::maze::puzzle::Mazes, read by crate::maze::puzzle::Mazes,
}

/// A scenario's answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// The fewest moves or steps, or `None` if the own car is trapped.
    Traffic(Option<u32>),
    /// The solution, if the room has one.
    Mari(Option<crate::mari::Solution>),
    /// Whether the maze can be travelled.
    Maze(bool),
}

/// A puzzle of the list above.
pub(crate) trait Registered: Puzzle {
    fn public_answer(answer: Self::Answer) -> Answer;
}

impl PuzzleKind {
    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        with_puzzle!(self, P => P::NAME)
    }
}

/// Calls a macro with each public scenario type and its puzzle.
macro_rules! for_each_scenario_type {
    ($callback:ident) => {
        $callback!(
            crate::traffic::Board => crate::traffic::puzzle::Traffic,
            crate::mari::Room => crate::mari::puzzle::Mari,
            crate::maze::Maze => crate::maze::puzzle::Mazes
        );
    };
}
pub(crate) use for_each_scenario_type;
