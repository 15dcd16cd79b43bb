//! The list of puzzles. No other file names them all.

use crate::puzzle::Puzzle;

/// Registers the puzzles: declares [`PuzzleKind`], [`Options`], and a macro that turns a kind into
/// a type.
macro_rules! puzzles {
    ($d:tt $($(#[$doc:meta])* $kind:ident, $field:ident => $puzzle:ty,)*) => {
        /// The options of every puzzle, since an input's puzzle is not known before it is opened.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Options {
            $(pub $field: <$puzzle as Puzzle>::Options,)*
        }

        /// Which puzzle an input holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum PuzzleKind {
            $($(#[$doc])* $kind,)*
        }

        impl PuzzleKind {
            /// Every puzzle.
            pub const ALL: &[Self] = &[$(Self::$kind),*];
        }

        $(impl Registered for $puzzle {
            const KIND: PuzzleKind = PuzzleKind::$kind;

            fn public_answer(answer: Self::Answer) -> Answer {
                Answer::$kind(answer.into())
            }

            fn public_scenario(scenario: Self::Scenario) -> Scenario {
                Scenario::$kind(scenario.into())
            }

            fn options(all: &Options) -> &Self::Options {
                &all.$field
            }

            fn options_mut(all: &mut Options) -> &mut Self::Options {
                &mut all.$field
            }
        })*

        macro_rules! with_puzzle {
            ($d value:expr, $d alias:ident => $d body:expr) => {
                {use crate::PuzzleKind; match $d value {
                    $(PuzzleKind::$kind => {
                        type $d alias = $puzzle;
                        $d body
                    })*
                }}
            };
        }
        pub(crate) use with_puzzle;

    };
}

puzzles! { $
    /// Traffic Jam, also known as Rush Hour.
    Traffic, traffic => crate::traffic::puzzle::Traffic,
    /// M.A.R.I. and the crazy factory.
    Mari, mari => crate::mari::puzzle::Mari,
    /// N-Credible Mazes.
    Maze, maze => crate::maze::puzzle::Mazes,
}

/// A scenario of any puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scenario {
    /// A board.
    Traffic(crate::traffic::Position),
    /// A room.
    Mari(crate::mari::Room),
    /// A maze.
    Maze(crate::maze::Maze),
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
    const KIND: PuzzleKind;

    fn public_answer(answer: Self::Answer) -> Answer;
    fn public_scenario(scenario: Self::Scenario) -> Scenario;
    fn options(all: &Options) -> &Self::Options;
    fn options_mut(all: &mut Options) -> &mut Self::Options;
}

impl PuzzleKind {
    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        with_puzzle!(self, P => P::NAME)
    }
}

impl Options {
    /// The puzzle that the options are for, if any is set that only one puzzle has, and that
    /// option.
    pub fn implied_puzzle(&self) -> Option<(PuzzleKind, &'static str)> {
        self.traffic.option_in_use().map(|option| (PuzzleKind::Traffic, option))
    }

    /// The options that still apply once the scenarios have been written as judge text.
    pub fn for_judge_text(&self) -> Self {
        Self { traffic: self.traffic.for_judge_text(), ..*self }
    }

    /// Refuses options that are for another puzzle.
    pub fn check_for(&self, kind: PuzzleKind) -> Result<(), String> {
        match self.implied_puzzle().filter(|&(implied, _)| implied != kind) {
            Some((implied, option)) => Err(format!("{option} applies only to {}", implied.name())),
            None => Ok(()),
        }
    }
}
