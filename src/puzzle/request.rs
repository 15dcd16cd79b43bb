//! The options that decide a generated corpus.

use std::ops::RangeInclusive;

use super::rng::Rng;
use crate::parallel::{Budget, Cancel, Pool};

/// The kind of scenario in a generated corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// Ordinary scenarios of all sizes
    #[default]
    Random,
    /// Boards of 30 moves and more, long thin mazes, rooms that need every instruction
    Hard,
    /// The corners of the rules
    Edge,
    /// Colliding keys, very many paths, the largest state spaces, repeated scenarios
    Adversarial,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[Self::Random, Self::Hard, Self::Edge, Self::Adversarial];

    /// Its name for `--profile`.
    pub fn name(self) -> &'static str {
        ["random", "hard", "edge", "adversarial"][self as usize]
    }
}

/// A measure of a scenario that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Size {
    /// The vehicles on a board, with the own car.
    Vehicles,
    /// The dimensions of a maze.
    Dimensions,
    /// The paths of a maze.
    Paths,
    /// The instructions of a room.
    Instructions,
    /// The fewest moves that solve a board.
    Moves,
    /// The paths on the shortest route through a maze.
    Route,
    /// The sets in a room's answer.
    Sets,
    /// The walls on a board.
    Walls,
}

impl Size {
    /// Every measure.
    pub const ALL: &[Self] = &[
        Self::Vehicles,
        Self::Dimensions,
        Self::Paths,
        Self::Instructions,
        Self::Moves,
        Self::Route,
        Self::Sets,
        Self::Walls,
    ];

    /// What it counts, in the singular.
    pub(crate) fn unit(self) -> &'static str {
        ["vehicle", "dimension", "path", "instruction", "move", "step", "set", "wall"]
            [self as usize]
    }

    /// The name of its option.
    pub fn name(self) -> &'static str {
        ["vehicles", "dimensions", "paths", "instructions", "moves", "route", "sets", "walls"]
            [self as usize]
    }

    /// The option that asks for it, as messages name it.
    pub(crate) fn option(self) -> String {
        format!("‹{}›", self.name())
    }
}

/// When one scenario repeats another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// They differ only in names or in order.
    Same,
    /// They are of one group.
    Group,
}

/// Everything that decides the scenarios of a corpus.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request<O = ()> {
    pub seed: u64,
    pub profile: Profile,
    pub sizes: Vec<(Size, RangeInclusive<usize>)>,
    pub solvable: Option<bool>,
    /// Whether rooms may have several solutions, and may depend on house rules.
    pub unrestricted: bool,
    /// Whether no two scenarios may be alike.
    pub is_distinct: bool,
    pub is_one_per_group: bool,
    /// The puzzle's own options.
    pub options: O,
    /// The switches of the caller and of the run. Once either is set, no scenario need be finished.
    pub cancel: [Cancel; 2],
}

impl<O> Request<O> {
    pub fn with_options<T>(&self, options: T) -> Request<T> {
        let &Self { seed, profile, solvable, unrestricted, is_distinct, is_one_per_group, .. } =
            self;
        Request {
            seed,
            profile,
            sizes: self.sizes.clone(),
            solvable,
            unrestricted,
            is_distinct,
            is_one_per_group,
            options,
            cancel: self.cancel.clone(),
        }
    }

    /// What counts as a repeat, if none may be made.
    pub fn likeness(&self) -> Option<Likeness> {
        if self.is_one_per_group {
            Some(Likeness::Group)
        } else {
            self.is_distinct.then_some(Likeness::Same)
        }
    }

    /// The random stream of the scenario with this index.
    pub fn rng(&self, index: u64) -> Rng {
        // Repeats catch state that a program carries from one scenario into the next.
        let stream = match (self.profile, index % 8) {
            (Profile::Adversarial, 3) => index - 1,
            (Profile::Adversarial, 7) => index - 3,
            _ => index,
        };
        Rng::new(self.seed, stream)
    }

    #[inline]
    pub fn budget(&self) -> Budget<'_> {
        Budget::new(Pool::serial(), None).cancelled_by([&self.cancel[0].0, &self.cancel[1].0])
    }

    /// Whether a scenario must be solved to tell if it meets the request.
    pub fn needs_depth(&self, measure: Size) -> bool {
        self.solvable.is_some() || self.range(measure).is_some()
    }

    pub fn accepts_depth(&self, measure: Size, depth: Option<usize>) -> bool {
        self.accepts(depth.is_some())
            && self
                .range(measure)
                .is_none_or(|range| depth.is_some_and(|depth| range.contains(&depth)))
    }

    /// The range that was asked for, or else `usual`.
    pub fn size(&self, size: Size, usual: RangeInclusive<usize>) -> RangeInclusive<usize> {
        self.range(size).unwrap_or(usual)
    }

    pub fn range(&self, size: Size) -> Option<RangeInclusive<usize>> {
        self.sizes.iter().find(|(asked, _)| *asked == size).map(|(_, range)| range.clone())
    }

    pub fn accepts(&self, is_solvable: bool) -> bool {
        self.solvable.is_none_or(|wanted| wanted == is_solvable)
    }
}
