//! Generated corpora: what can be asked for, and the parallel stream that delivers it.

mod dice;

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

pub(crate) use dice::Dice;

use crate::Error;
use crate::contest::Generate;
use crate::engine::{Effort, JOBS_PER_THREAD, Task, Workers, map_in_order};
use crate::tasks::JudgeText;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Profile {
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
    pub fn name(self) -> &'static str {
        ["random", "hard", "edge", "adversarial"][self as usize]
    }
}

/// A measure of a scenario that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Vehicles,
    Dimensions,
    Paths,
    Instructions,
}

impl Size {
    fn flag(self) -> &'static str {
        ["--vehicles", "--dimensions", "--paths", "--instructions"][self as usize]
    }
}

/// Everything that decides the scenarios of a corpus.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub seed: u64,
    pub profile: Profile,
    pub sizes: Vec<(Size, RangeInclusive<usize>)>,
    pub solvable: Option<bool>,
    /// Whether rooms may have several solutions, and may depend on house rules.
    pub unrestricted: bool,
}

impl Request {
    /// The range that was asked for, or else `usual`.
    pub fn size(&self, size: Size, usual: RangeInclusive<usize>) -> RangeInclusive<usize> {
        self.sizes.iter().find(|(asked, _)| *asked == size).map_or(usual, |(_, range)| range.clone())
    }

    pub fn accepts(&self, is_solvable: bool) -> bool {
        self.solvable.is_none_or(|wanted| wanted == is_solvable)
    }

    /// Refuses sizes that the puzzle does not have.
    pub fn check<P: Generate>(&self) -> Result<(), String> {
        self.sizes.iter().try_for_each(|(size, range)| {
            match P::SIZES.iter().find(|(known, _)| known == size) {
                None => Err(format!("{} does not apply to {}", size.flag(), P::NAME)),
                Some((_, limits)) if limits.contains(range.start()) && limits.contains(range.end()) => Ok(()),
                Some((_, limits)) => {
                    Err(format!("{} must be from {} to {}", size.flag(), limits.start(), limits.end()))
                }
            }
        })
    }

    /// The scenario with this index, from 0. It depends on nothing else but the request.
    pub fn scenario<P: Generate>(&self, index: u64) -> Option<P::Scenario> {
        // Repeats catch state that a program carries from one scenario into the next.
        let stream = match (self.profile, index % 8) {
            (Profile::Adversarial, 3) => index - 1,
            (Profile::Adversarial, 7) => index - 3,
            _ => index,
        };
        P::generate(self, &mut Dice::new(self.seed, stream))
    }
}

/// The line that ends a batched input.
pub(crate) fn terminator<P: Generate>() -> &'static [u8] {
    if P::IS_BATCHED { b"0\n" } else { b"" }
}

/// Consecutive scenarios as text.
#[derive(Default)]
pub(crate) struct Portion {
    pub input: Vec<u8>,
    pub answers: Vec<u8>,
    /// The index at which the request could not be met.
    pub failed_at: Option<u64>,
}

impl Portion {
    /// Adds a scenario with this index, and its answer if that is wanted.
    pub fn push<P: Generate>(&mut self, mut scenario: P::Scenario, index: u64, with_answer: bool) {
        P::write_scenario(&scenario, &mut self.input);
        if with_answer {
            let answer = Effort::unlimited(|effort| P::solve(&mut scenario, effort));
            Task::<P>::emit(&JudgeText, answer, index + 1, index > 0, &mut self.answers);
        }
    }
}

/// Makes the scenarios with these indices in parallel, and gives them to `sink` in order.
pub(crate) fn stream<P: Generate, B>(
    request: Request,
    indices: Range<u64>,
    with_answers: bool,
    workers: &Arc<Workers>,
    sink: impl FnMut(Portion) -> ControlFlow<B>,
) -> Result<Option<B>, Error> {
    let (step, end) = (P::job_size(&request), indices.end);
    let make = move |first: u64| {
        let mut portion = Portion::default();
        portion.failed_at = (first..first.saturating_add(step).min(end)).find(|&index| {
            request
                .scenario::<P>(index)
                .map(|scenario| portion.push::<P>(scenario, index, with_answers))
                .is_none()
        });
        portion
    };
    // A job of one scenario may be a very large one, so few of those are held at once.
    let jobs_per_thread = if step == 1 { 2 } else { JOBS_PER_THREAD };
    map_in_order(workers, jobs_per_thread, indices.step_by(step as usize), make, sink)
}

/// The size of a property test's sample. `THROUGHWAY_TEST_SCALE` multiplies it, for a long run.
#[cfg(test)]
pub(crate) fn sample_size(quick: u64) -> u64 {
    quick * std::env::var("THROUGHWAY_TEST_SCALE").map_or(1, |scale| scale.parse().expect("a whole number"))
}
